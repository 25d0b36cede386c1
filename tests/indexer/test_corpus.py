"""Every folder of real transcriptions loads with no flags."""

import pytest

from search import folding, hits, index
from search.engine import client
from search.hyphens import HYPHENS
from search.models import Page, Source, Text
from search.transcript import BROKEN
from tests.driving import as_typed, ingest

# Sources, pages, and pages with a scan.
CORPUS = {
    "de-clauren-1815": (1, 9, 9),
    "de-directory-1860": (1, 1, 1),
    "de-fraktur-transkribus": (1, 20, 0),
    "de-greifswald-council": (1, 1, 0),
    "de-grenzboten-1841-hocr": (1, 6, 6),
    "de-leopold-letters-steyr": (1, 29, 0),
    "de-lied-1515": (1, 1, 1),
    "dk-adresseavisen-1795": (3, 9, 0),
    "dk-ehri-reports": (1, 34, 34),
    "dk-trykkefrihed": (7, 5877, 0),
    "en-bentham": (1, 2, 0),
    "fi-migration-records": (10, 334, 0),
    "fi-pielavesi-1881-1887": (1, 28, 0),
    "fr-bronod-notary": (1, 2, 2),
    "fr-trudelle-poems": (1, 15, 15),
    "lu-union-1865": (1, 1, 0),
    "no-schjoth-1849": (1, 237, 0),
    "se-riksarkivet-handwriting": (1, 3, 3),
    "us-park-record-1935": (1, 2, 2),
}


def shown_words(transcript):
    """Each word as a reader would type it, with its number: a broken one whole."""
    words = transcript.words()
    broken = {transcript.starts[n + 1] - 1 for n, flags in enumerate(transcript.flags) if flags & BROKEN}
    number = 0
    while number < len(words):
        first, text = number, words[number]
        while number in broken:
            number += 1
            text = text.rstrip(HYPHENS) + words[number].lstrip(HYPHENS)
        number += 1
        yield from ((first, number - 1, part) for part in folding.cut(text))


def test_no_folder_is_left_out(shared):
    assert {path.name for path in (shared / "corpus").iterdir() if path.is_dir()} == CORPUS.keys()


@pytest.mark.parametrize("name", CORPUS)
def test_it_loads_and_no_shown_word_is_missing_from_the_search(archive, shared, name):
    ingest(shared / "corpus" / name)
    assert (Source.objects.count(), Page.objects.count(), Page.objects.exclude(scan_origin="").count()) == CORPUS[name]
    texts = list(Text.objects.order_by("page__source__slug", "page__number"))
    for text in texts[:: len(texts) // 120 + 1]:
        assert text.transcript.transform
        words, tokens = list(shown_words(text.transcript)), bytes(text.tokens)
        marked = {part: hits.Finder(as_typed(part)).find(tokens)[1] for part in {part for *_, part in words}}
        assert [
            part for first, last, part in words if not any(first <= match.first_word <= last for match in marked[part])
        ] == []
        for start in range(0, len(marked), 900):
            every = [{"term": {"text": part}} for part in list(marked)[start : start + 900]]
            body = {"query": {"bool": {"filter": [{"term": {"_id": text.page_id}}, *every]}}}
            assert client().count(index=index.alias(), body=body)["count"] == 1


def test_the_reports_split_by_their_file_names(archive, shared):
    ingest(shared / "corpus" / "dk-ehri-reports", "--split", r"(.*)_\d+")
    assert Source.objects.count() == 8
