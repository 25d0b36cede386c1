"""Fills the home with generated pages, to a given number. It goes on from where it was stopped.

KILDESOK_HOME=FOLDER KILDESOK_OPENSEARCH_HEAP=2g python -m benchmarks.filling 1000000

The pages are those of benchmarks.corpus, each with two people and a farm. They are tokenized, stored and indexed by
the product's own code. Reading files and recognising names are left out, as those would take this machine hours.
"""

# ruff: noqa: E402 - the models need Django to be set up
import argparse
import multiprocessing
import os
from functools import cache
from itertools import islice, pairwise
from random import Random

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "portal.settings"
django.setup()

from django.db import connection, transaction
from msgspec.structs import replace

from benchmarks import corpus, people
from indexer.describing import applying
from indexer.geometry.placing import place
from indexer.loading import storing
from indexer.readers import formats
from indexer.serving import serve
from portal import cli
from portal.services import shared
from search import changes, database, index, naming
from search.models import Source, random_id
from search.spellings import learning
from search.transcript import Named, Transcript

PAGES_A_SOURCE = 400
_KINDS = ("church book", "probate record", "court record", "land register", "pamphlet", "letters")
PAGE_COLUMNS = {
    **dict.fromkeys(("id", "source_id", "rule_id", "file_digest", "text_digest"), "int8"),
    **dict.fromkeys(("version", "number", "width", "height"), "int4"),
    **{"rank": "float8", "scan_orientation": "int2", "stem": "text", "scan_origin": "text", "scan_stamp": "text"},
}
_MENTION_COLUMNS = {
    **dict.fromkeys(("page_id", "name", "place_id"), "int8"),
    **{**dict.fromkeys(("type", "text", "key"), "text"), "count": "int4"},
}


@cache
def _layouts() -> list[Transcript]:
    """With no word broken over lines, as the halves are replaced."""
    read = (place(formats.read(page)[0], None)[0] for page in corpus.book_pages())
    return [replace(one, flags=bytes(flags & 1 for flags in one.flags)).with_details(alternatives=[]) for one in read]


def _page(layout: Transcript, words: list[str], chance: Random) -> Transcript:
    named = []
    for at, pin in zip(
        sorted(chance.sample(range(0, len(words) - 2, 2), 3)), (None, None, people.farm(chance)), strict=True
    ):
        own, type = ((pin.name,), "place") if pin else (people.person(chance), "person")
        words[at : at + len(own)] = own
        key = naming.key(text := " ".join(own))
        named.append(
            Named(at, len(own), type, text, key, naming.name_of(type, key, pin.place_id if pin else None), pin)
        )
    lines = [" ".join(words[start:end]) for start, end in pairwise(layout.starts)]
    return replace(layout, lines=lines).with_details(named=named)


def _described(number: int, chance: Random) -> Source:
    """One in twenty is closed."""
    source, year = Source(slug=f"bind-{number}"), chance.randrange(1700, 1930)
    said = {
        "title": f"Protokoll {number}",
        "period": f"{year}-{year + chance.randrange(12)}",
        "archive": f"Arkiv {number % 12}",
        "series": f"Serie {number % 120}",
        "kind": chance.choice(_KINDS),
        "place": people.farm(chance).name,
        "language": chance.choice(("da", "no")),
        "access": "public" if number % 20 else "staff",
    }
    applying.describe(source, {"flags": said})
    return source


def _add(source: Source) -> None:
    chance = Random(source.slug)
    text, pages, texts, mentions, writes = corpus.running_text(chance), [], [], [], []
    for number, layout in enumerate(chance.choices(_layouts(), k=PAGES_A_SOURCE), 1):
        own, served = random_id(), serve(_page(layout, list(islice(text, layout.word_count)), chance))
        scan = number, 1, str(number), f"{number}.jpg", ""  # Result pages lay out its strips; no image is fetched.
        pages.append((own, source.id, source.rule_id, own, own, 1, number, *layout.canvas, *scan))
        texts.append((own, *served.stored))
        mentions += [
            (own, one.name, one.pin and one.pin.place_id, one.type, one.text, one.key, 1) for one in served.named
        ]
        placed = index.Placed(own, 1, source.rule, None, None, number, False, served.named)
        writes.append(index.put(placed, source, served.index_rows))
    with transaction.atomic():
        database.copy("search_page", PAGE_COLUMNS, pages)
        database.copy("search_text", storing.TEXT_COLUMNS, texts)
        database.copy("search_mention", _MENTION_COLUMNS, mentions)
        if errors := index.write(writes):
            raise RuntimeError(errors)
        Source.objects.filter(id=source.id).update(page_count=PAGES_A_SOURCE)
        changes.record(source)
    learning.learn(writes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=int)
    wanted = range(parser.parse_args().pages // PAGES_A_SOURCE)
    with shared.running():
        cli.prepare()
        for number in wanted[Source.objects.count() :]:
            _described(number, Random(number))
        empty = list(Source.objects.filter(page_count=0).select_related("rule").order_by("id"))
        connection.close()
        with multiprocessing.get_context("spawn").Pool() as pool:
            for done, _ in enumerate(pool.imap_unordered(_add, empty), len(wanted) - len(empty) + 1):
                print(f"{done * PAGES_A_SOURCE:,} pages", end="\r", flush=True)
        index.refresh()
        database.rows("VACUUM ANALYZE")


if __name__ == "__main__":
    main()
