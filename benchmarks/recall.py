"""Measures what a default search finds, through the API, beside OpenSearch's own AUTO fuzziness on the same index.

python -m benchmarks.recall [--all]

Every set and the Danish pamphlets are in one index. Each row is a page, and hits count within the set's own source.
"""

import argparse
import json
import statistics
import tempfile
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from xml.sax.saxutils import quoteattr

import urllib3

from benchmarks import recall_sets, sides
from benchmarks.recall_sets import RecallSet
from benchmarks.shared import CORPUS
from benchmarks.sides import Client
from search import folding

_MOST_QUERIES = 600
_ASKED_AGAIN = 500
_PAGE = '<alto><Layout><Page WIDTH="2000" HEIGHT="100"><TextLine><String CONTENT={}/></TextLine></Page></Layout></alto>'

Finder = Callable[[str], set[int]]


def _write(sets: list[RecallSet], folder: Path) -> None:
    for one in sets:
        (folder / one.name).mkdir()
        (folder / one.name / "source.toml").write_text(f'slug = "{one.name}"\n')
        for number, row in enumerate(one.rows):
            (folder / one.name / f"{number:05}.xml").write_text(_PAGE.format(quoteattr(row.text)), "utf-8")


def _ours(client: Client, slug: str, word: str) -> set[int]:
    rows, after = set[int](), ""
    while after is not None:
        answer = json.loads(client.get("/api/v1/search", s=word, source=slug, size=100, hits=0, after=after)[1])
        rows |= {result["page"] - 1 for result in answer["results"]}
        after = answer["after"]
    return rows


def _auto(engine: str, slug: str, word: str) -> set[int]:
    """A source's title is its slug here, and the rank of a page that was loaded once is its number."""
    fuzzy = {"fuzzy": {"text": {"value": word, "fuzziness": "AUTO", "rewrite": "constant_score"}}}
    within = {"range": {"shelf": {"gte": f"{slug} ", "lt": f"{slug}!"}}}
    body = {"query": {"bool": {"filter": [fuzzy, within]}}, "size": 10_000, "sort": "rank", "stored_fields": "_none_"}
    hits = urllib3.request("POST", f"{engine}/kildesok-*/_search", json=body).json()["hits"]["hits"]
    return {int(hit["sort"][0]) - 1 for hit in hits}


def _score(one: RecallSet, words: list[str], find: Finder) -> Counter[str]:
    counts: Counter[str] = Counter()
    for word in words:
        found, relevant = find(word), one.relevant[word]
        changed = {row for row in relevant if word not in folding.cut(one.rows[row].text)}
        others = [
            any(recall_sets.is_inflection(word, true) for true in one.rows[row].truth) for row in found - relevant
        ]
        counts.update(relevant=len(relevant), true=len(found & relevant), false=others.count(False))
        counts.update(changed=len(changed), changed_found=len(found & changed), inflections=others.count(True))
    return counts


def _share(part: int, whole: int) -> str:
    return f"{100 * part / whole:.1f}" if whole else "–"


def _time(client: Client, words: list[str]) -> None:
    """Half of the words warm up. A web process remembers a word's spellings, so the last are also asked again."""
    half = len(words) // 2
    print()
    for name, asked in (("", words[:half]), ("A new word", words[half:]), ("Asked again", words[-_ASKED_AGAIN:])):
        times: dict[int, list[float]] = {0: [], 1: []}
        for number, word in enumerate(asked):
            for exact in (0, 1)[:: 1 if number % 2 else -1]:
                times[exact].append(client.get("/api/v1/search", s=word, exact=exact)[0])
        default, exact_only = (statistics.median(times[side]) * 1e3 for side in (0, 1))
        if name:
            print(f"{name}: default {default:.2f} ms, exact {exact_only:.2f} ms ({default / exact_only:.2f} times)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", action="store_true", help="Also asks for words that the weights were learned from.")
    options, sets = parser.parse_args(), recall_sets.load()
    with sides.portal() as portal, tempfile.TemporaryDirectory() as folder:
        _write(sets, Path(folder))
        portal.pause_worker()
        portal.ingest(Path(folder))
        portal.ingest(CORPUS / "dk-trykkefrihed")
        client = Client(portal.url)
        engine = f"http://127.0.0.1:{Path(portal.environment['KILDESOK_HOME'], 'run', 'opensearch.port').read_text()}"
        _time(
            client, sorted({word for one in sets for word in one.relevant if word.isalpha()}, key=recall_sets.shuffled)
        )
        print("\n| Set | Rows | Recall | Precision | False | Changed found | Inflections | AUTO recall | AUTO false |")
        print("|" + " --- |" * 9)
        for is_long, one in ((is_long, one) for is_long in (True, False) for one in sets):
            parts = (True, False) if options.all else (True,)
            words = [word for part in parts for word in one.queries(held_out=part, is_long=is_long, most=_MOST_QUERIES)]
            if words and (is_long or one.name.startswith("names")):
                ours = _score(one, words, partial(_ours, client, one.name))
                auto = _score(one, words, partial(_auto, engine, one.name))
                cells = [one.name + ", short" * (not is_long), ours["relevant"], _share(ours["true"], ours["relevant"])]
                cells += [_share(ours["true"], ours["true"] + ours["false"]), ours["false"]]
                cells += [_share(ours["changed_found"], ours["changed"]), ours["inflections"]]
                cells += [_share(auto["true"], auto["relevant"]), auto["false"]]
                print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main()
