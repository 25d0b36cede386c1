"""The text that a canvas links: valid, and read back as the same transcript."""

import random
from datetime import UTC, datetime

import pytest
from lxml import etree

from iiif.text import alto, page
from indexer.geometry.placing import Canvas, place
from indexer.readers import formats
from search.tokens import tokenize
from tests import files
from tests.driving import ingest, reader
from tests.search.test_agreement import random_page


def written(transcript):
    return {"alto": alto.write(transcript, 1, "1.jpg"), "page": page.write(transcript, "1.jpg", datetime.now(UTC))}


def made_up():
    chance = random.Random(5)
    texts = [*(random_page(chance) for _ in range(60)), files.alto(""), files.alto("Ole &amp; Per")]
    return [place(files.reading(xml), Canvas(*size))[0] for xml in texts for size in ((2000, 1600), (300, 900))]


def real(shared):
    paths = [sorted(folder.rglob("*.xml")) for folder in sorted((shared / "corpus").iterdir())]
    chosen = [path for own in paths for path in own[len(own) // 2 :][:2]]
    return [place(reading, None)[0] for path in chosen for reading in formats.read(path.read_bytes())]


def test_both_are_valid(shared):
    class Local(etree.Resolver):
        def resolve(self, url, public_id, context):
            return self.resolve_filename(str(shared / "specs/alto/xlink.xsd"), context) if "xlink" in url else None

    parser = etree.XMLParser(no_network=True)
    parser.resolvers.add(Local())
    names = {"alto": "alto/alto-4-4.xsd", "page": "page/pagecontent-2019-07-15.xsd"}
    schemas = {kind: etree.XMLSchema(etree.parse(shared / "specs" / name, parser)) for kind, name in names.items()}
    for transcript in made_up() + real(shared):
        for kind, data in written(transcript).items():
            schemas[kind].assertValid(etree.fromstring(data))


@pytest.mark.parametrize("kind", ["alto", "page"])
def test_it_is_read_back_the_same(kind):
    for transcript in made_up():
        back, _ = place(formats.read(written(transcript)[kind])[0], Canvas(*transcript.canvas))
        assert back.lines == transcript.lines
        words = range(transcript.word_count)
        assert [back.box(n, n) for n in words] == [transcript.box(n, n) for n in words]
        if kind == "page":  # ALTO has no tables.
            assert tokenize(back) == tokenize(transcript)


def test_annotations_and_plain_text(archive, tmp_path):
    xml = files.page_of(
        files.region("Døbte i\nEtne") + files.table(["Ole", "", "Haugen"], ["Kari", "Olsdatter", "Vik"])
    )
    ingest(files.write(tmp_path / "bok", {"1.xml": xml}), "--language", "no")
    [canvas] = reader().get("/iiif/bok/manifest").json()["items"]
    lines, words = (reader().get(one["id"]).json()["items"] for one in canvas["annotations"][:2])
    shown = reader().get("/api/v1/sources/bok/pages/1").json()["lines"]
    for granularity, items, expected in (
        ("line", lines, shown),
        ("word", words, [w for one in shown for w in one["words"]]),
    ):
        assert [(one["textGranularity"], one["body"]["value"], one["target"]) for one in items] == [
            (granularity, one["text"], f"{canvas['id']}#xywh={','.join(map(str, one['box']))}") for one in expected
        ]
        assert len({one["id"] for one in items}) == len(items)
    assert reader().get(canvas["rendering"][0]["id"]).text == "Døbte i\nEtne\n\nOle\t\tHaugen\nKari\tOlsdatter\tVik\n"
