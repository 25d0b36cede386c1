"""After each kind of change, a harvester that keeps up has what a new one would get."""

from datetime import UTC, datetime
from functools import cache

import pytest

from iiif import activity
from indexer.correcting.acts import Corrector
from indexer.correcting.models import Correction
from indexer.describing import applying
from indexer.masking.acts import Editor
from indexer.models import Mask
from indexer.work import stages
from portal.models import User
from search.models import Page, Source
from tests import files
from tests.driving import ingest, reader, run
from tests.portal.names.tagged import tagged

_public = cache(reader)  # A new client loads all the middleware again.


def get(address):
    response = _public().get(address)
    assert response.status_code == 200, address
    return response


def everything_of(address):
    manifest = get(address).json()
    linked = [one["id"] for canvas in manifest["items"] for name in ("annotations", "seeAlso") for one in canvas[name]]
    images = [one["body"]["id"] for canvas in manifest["items"] for one in canvas["items"][0]["items"]]
    return manifest, [get(one).content for one in linked + images]


class Harvester:
    """It goes by its own clock, as the specification's does."""

    def __init__(self):
        self.held, self.last_visit = {}, ""

    def visit(self):
        since, self.last_visit = self.last_visit, f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%S.%f}Z"
        seen, link = set(), get("/iiif/activity").json()["last"]
        while link:
            page = get(link["id"]).json()
            for entry in reversed(page["orderedItems"]):
                if entry["endTime"] < since:
                    return self.held
                if (address := entry["object"]["id"]) not in seen:
                    seen.add(address)
                    self.held.pop(address, None)
                    self.held |= {} if entry["type"] == "Delete" else {address: everything_of(address)}
            link = page.get("prev")
        return self.held


def by_collection(address="/iiif/collection"):
    found = {}
    for item in get(address).json()["items"]:
        found |= by_collection(item["id"]) if item["type"] == "Collection" else {item["id"]: everything_of(item["id"])}
    return found


def test_an_incremental_harvest_equals_a_full_one(archive, tmp_path, monkeypatch):
    monkeypatch.setattr(activity, "PAGE", 3)
    book, text = tmp_path / "bok", "iiiiii mm Haugen"

    def load(written, *flags):
        return lambda: ingest(files.write(book, written), "--language", "no", *flags)

    def work():
        while stages.do_some():
            pass

    def corrector():
        staff, _ = User.objects.get_or_create(username="staff", is_staff=True)
        return Corrector(Page.objects.get(source__slug="etne", number=1), staff)

    def prune():
        (book / "3.xml").unlink()
        load({}, "--prune")()

    changes = {
        "a source": load({"1.xml": files.page(text), "1.png": files.scan(text)}),
        "alignment": work,
        "another source": lambda: ingest(files.write(tmp_path / "brev", {"1.xml": files.alto("Kjære Ven")})),
        "a page": load({"3.xml": files.alto("Per")}),
        "a page in between": load({"2.xml": files.alto("Kari")}),
        "text": load({"2.xml": files.alto("Karen")}),
        "an image": load({"1.png": files.scan(text, colour="yellow")}, "--wait"),
        "a page's date": load({"source.toml": '[dates]\n"2" = "14.03.1883"'}),
        "a description": load({}, "--title", "Skifte", "--archive", "SAB"),
        "the admin's": lambda: applying.describe(Source.objects.get(slug="bok"), {"admin": {"credit": "Arkivet"}}),
        "a slug": load({}, "--slug", "etne"),
        "a tagged name": load({"2.xml": tagged("Karen i [place Bergen]")}),
        "analysis": work,
        "a mask": lambda: Editor(Page.objects.get(source__slug="etne", number=1), "staff").hide_words("Haugen"),
        "a mask lifted": lambda: Editor(Mask.objects.get().page, "staff").lift(Mask.objects.get().id),
        "a correction": lambda: corrector().correct(0, text, "iiiiii mm i Haugene"),
        "its alignment": work,
        "a correction undone": lambda: corrector().undo(Correction.objects.get()),
        "a page closed": load({}, "--restricted", "2"),
        "a page opened": load({}, "--restricted", "none"),
        "a page taken out": prune,
        "closing": load({}, "--access", "staff"),
        "opening": load({"2.xml": files.alto("Kirsten")}, "--access", "public"),
        "removal": lambda: run("remove", "etne"),
        "the same again": load({}),
    }
    keeping_up, away, before = Harvester(), Harvester(), {}
    for number, (name, change) in enumerate(changes.items()):
        change()
        full = by_collection()
        assert full != before, name
        assert keeping_up.visit() == Harvester().visit() == full, name
        assert number % 5 or away.visit() == full, name
        before = full


@pytest.mark.parametrize("was_public", [True, False])
def test_of_a_closed_source_there_is_at_most_a_delete(archive, tmp_path, was_public):
    files.write(tmp_path / "journal", {"1.xml": files.alto("Pasient")})
    for flags in (["--access", "public" if was_public else "staff"], ["--access", "staff"], ["--title", "Hemmelig"]):
        ingest(tmp_path / "journal", *flags)
    entries = get(get("/iiif/activity").json()["last"]["id"]).json()["orderedItems"]
    assert [(one["type"], sorted(one), sorted(one["object"])) for one in entries] == [
        ("Delete", ["endTime", "object", "type"], ["id", "type"])
    ] * was_public
