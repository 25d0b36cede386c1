"""A long page is read in pieces, which must give what the whole would."""

import random

import msgspec
import pytest

from search import database, packing, rows
from tests import files
from tests.driving import hits_in, ingest, search

WORDS = ["Ole", "Olsen,", "Haugen", "Gaarden", "Thing-", "lag", "Skifte", *(f"ord{n}" for n in range(60))]


def long_text(seed):
    chance = random.Random(seed)
    lengths = [chance.choice([1, 3, 7, 9, 130]) for _ in range(90)]
    return "\n".join(" ".join(chance.choices(WORDS, k=length)) for length in lengths)


@pytest.mark.parametrize("text", ["", "Ole", long_text(0)])
def test_a_page_unpacks_to_what_was_packed(text):
    transcript = files.reading(files.alto(text)).transcript
    assert packing.unpack(packing.pack(transcript)[0]) == transcript


def test_hits_are_those_of_the_whole_page(archive, tmp_path):
    xml = files.alto(long_text(1))
    ingest(files.write(tmp_path, {"1.xml": xml}), "--language", "no")
    for typed in ["ole", "thinglag", '"ole olsen"', "haugen skifte", " ".join(f"ord{n}" for n in range(30))]:
        whole = hits_in(xml, typed)
        results = search(typed, hits=100, exact=1)["results"]
        assert [result["hit_count"] for result in results] == [len(whole)] * bool(whole)
        assert [hit for result in results for hit in result["hits"]] == msgspec.json.decode(
            msgspec.json.encode(hits_in(xml, typed, limit=100))
        )


def test_a_page_that_changes_between_its_tokens_and_its_lines_is_read_again(archive, tmp_path, monkeypatch):
    ingest(files.write(tmp_path, {"1.xml": files.alto(long_text(1) + "\nEtne")}), "--language", "no")
    changes = [{"1.xml": files.alto("i Etne Sogn\n" + long_text(1))}]
    hot_rows = database.hot_rows

    def changing(sql, *parameters):
        if sql is rows._PASSAGES and changes:
            ingest(files.write(tmp_path, changes.pop()), "--language", "no")
        return hot_rows(sql, *parameters)

    monkeypatch.setattr(database, "hot_rows", changing)
    [hit] = search("etne")["results"][0]["hits"]
    assert (hit["before"], hit["match"], changes) == ("i ", "Etne", [])
