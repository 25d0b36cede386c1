import csv
import io
import json
import re

from django.apps import apps
from django.db import connection
from django.test.utils import CaptureQueriesContext
from PIL import Image

from indexer.masking.acts import Editor
from indexer.models import Correction
from portal.answers.models import Conversation, Turn
from portal.models import User
from portal.notebook.models import Entry, List
from portal.notebook.tasks import alert
from tests.driving import reader, run
from tests.portal.accounts.visiting import PASSWORD
from tests.portal.correcting import desk
from tests.portal.notebook.keeping import clip, export, page_of, save, words

FIRST_LINE = "xywh=0,40,1000,60"


def test_a_search_saved_twice_is_one_entry_with_both_notes(kari):
    save(kari, "s=Ole&periodFrom=1800&page=2&sort=date", note="En", new_list="Slekt")
    entry = save(kari, "periodFrom=1800&s=Ole", note="To", new_list="slekt")
    assert (Entry.objects.count(), entry.note, List.objects.get().name) == (1, "En\n\nTo", "Slekt")
    assert "Search saved" in words(kari.get("/?s=Ole&periodFrom=1800&sort=newest"))


def test_names_of_lists_are_compared_as_the_database_does(kari):
    for name in ("Åsen", "\N{ANGSTROM SIGN}sen", "åsen"):
        entry = save(kari, "s=Ole", new_list=name)
    assert entry.list == List.objects.get()
    assert "already have" in words(kari.post("/notebook/lists/new/", {"name": "\N{ANGSTROM SIGN}sen"}))


def test_changing_and_deleting_lead_back_to_the_same_place(kari):
    entry = save(kari, "s=Ole")
    for end in ("", "delete/"):
        address = f"/notebook/{entry.id}/{end}?find=ole"
        assert address in kari.get("/notebook/?find=ole").text
        assert kari.post(address).url == "/notebook/?find=ole"


def test_bad_input_is_explained_and_loses_nothing(kari):
    answer = kari.post("/notebook/save/?s=Ole", {"note": "x" * 10_001})
    assert "at most 10,000 characters" in words(answer) and "x" * 10_001 in answer.text
    assert "Min note" in kari.post("/notebook/save/?s=Ole", {"note": "Min note", "list": "9" * 30}).text
    for query in ("s=Ole&periodFrom=i+fjor", "name=x", "pin=x", "area=x", f"s=Ole&off={'x' * 5000}"):
        assert kari.get(f"/notebook/save/?{query}").status_code == 400
    assert [kari.get(f"/notebook/?{one}").status_code for one in ("list=²", "find=%00&page=x")] == [404, 200]
    assert not Entry.objects.exists()


def test_finding_looks_in_notes_titles_and_clipped_text(kari, load):
    load("tingbok", ["Ole Mønſen\nKari"])
    clip(kari, page_of("tingbok"), FIRST_LINE, note="<b>Oldefar</b>", new_list="Far")
    save(kari, "s=Berg", note="Oldemor")

    def count(query):
        return kari.get(f"/notebook/?{query}").text.count('class="kind"')

    assert [count(f"find={one}") for one in ("olde", "monsen+TINGBOK", "berg", "kari")] == [2, 1, 1, 0]
    assert count(f"find=olde&list={List.objects.get().id}") == count("list=none") == 1
    assert "<b>" not in kari.get("/notebook/").text


def test_no_one_else_reaches_a_notebook_not_even_a_superuser(kari):
    entry = save(kari, "s=Hemmelig", note="Hemmelig", new_list="Hemmelig", is_watched="on")
    boss = reader("staff")
    User.objects.filter(username="staff").update(is_superuser=True)
    own = [f"{entry.id}/{end}" for end in ("", "delete/", "hits/")] + [f"lists/{entry.list_id}/delete/"]
    assert {boss.post(f"/notebook/{one}").status_code for one in (*own, f"?list={entry.list_id}")} == {404}
    boss.post("/notebook/move/", {"entry": entry.id, "to": "none"})
    assert Entry.objects.get().list_id == entry.list_id
    for address in ("/notebook/", "/admin/", f"/admin/portal/user/{kari.user.id}/delete/"):
        assert (answer := boss.get(address)).status_code == 200 and "Hemmelig" not in answer.text


def test_a_clipping_follows_masks_closing_and_removal_and_keeps_its_note(kari, load):
    load("tingbok", ["Ole Monsen\nKari"], scans=True)
    page = page_of("tingbok")
    entry = clip(kari, page, FIRST_LINE, note="Oldefar")

    def everything():
        texts = [kari.get(f"/notebook/{end}").text for end in ("", f"{entry.id}/", f"{entry.id}/delete/")]
        files = export(kari)
        texts += [files[name].decode() for name in ("notebook.json", "clippings.csv")]
        assert all("Oldefar" in text for text in texts)
        return "".join([*texts, *files])

    assert "Ole Monsen" in everything()
    Editor(page, "staff").hide_words("Monsen")
    assert "Monsen" not in everything()
    load("tingbok", ["Ole Monsen\nKari"], "--access", "staff", scans=True)
    clip(kari, page, FIRST_LINE, note="Skrevet imens")
    closed, as_closed = everything(), words(kari.get("/notebook/"))
    assert not any(one in closed for one in ("Ole", "Tingbok", page.public_id, ".jpg"))
    assert "Skrevet imens" in as_closed and "1 entry" not in words(kari.get("/notebook/?find=Ole"))
    assert run("remove", "tingbok").status == 0
    assert words(kari.get("/notebook/")) == as_closed


def test_the_history_costs_the_public_nothing(kari, load):
    load("tingbok", ["Ole"])
    with CaptureQueriesContext(connection) as queries:
        for address in ("/?s=Ole", "/sources/tingbok/1/", f"/p/{page_of('tingbok').public_id}/cite"):
            assert not reader().get(address).cookies
    assert [one for one in queries if "notebook_" in one["sql"]] == []


def test_the_export_holds_everything(kari, load):
    load("tingbok", ["Ole Monsen\nKari"], scans=True)
    entry = clip(kari, page_of("tingbok"), FIRST_LINE, note="=1+1\nÆrlig", new_list="Far")
    save(kari, "s=Berg&source=tingbok", is_watched="on")
    kari.get("/sources/tingbok/1/")
    files = export(kari)
    whole = json.loads(files["notebook.json"])
    assert (whole["account"]["email"], whole["lists"]) == ("kari@example.org", [{"name": "Far"}])
    assert [(one["words"], one["limits"], one["is_watched"]) for one in whole["searches"]] == [
        ("Berg", "Tingbok", True)
    ]
    assert [one["source"] for one in whole["opened"]] == ["Tingbok"]
    [row] = csv.DictReader(io.StringIO(files["clippings.csv"].decode("utf-8-sig")))
    assert (row["Note"], row["Text"], row["Reference"]) == ("'=1+1\nÆrlig", "Ole Monsen", "Tingbok, page 1, detail")
    assert Image.open(io.BytesIO(files[f"clippings/{entry.id}.jpg"])).size == (1000, 60)
    assert kari.user.password.encode() not in b"".join(files.values())


def test_deleting_the_account_takes_the_password_and_leaves_nothing(kari, load):
    save(kari, "s=Ole", is_watched="on", new_list="Far")
    load("tingbok", ["Ole"])
    kari.get("/sources/tingbok/1/")
    alert()
    own = [model for model in apps.get_app_config("notebook").get_models() if model.__name__ != "Sighting"]
    assert "not your password" in words(kari.post("/account/delete/", {"password": "feil"}))
    User.objects.update(is_superuser=True, is_staff=True)
    assert "the only account" in words(kari.post("/account/delete/", {"password": PASSWORD}))
    assert all(model.objects.exists() for model in own)
    User.objects.create_superuser("per")
    assert "is deleted" in words(kari.post("/account/delete/", {"password": PASSWORD}))
    assert User.objects.get().username == "per" and not any(model.objects.exists() for model in own)


def test_a_readers_own_questions_are_exported(kari):
    for owner, question in ((User.objects.get(username="kari"), "Når brant det?"), (None, "Hvem spør?")):
        Turn.objects.create(
            conversation=Conversation.objects.create(user=owner), number=1, question=question, rating="good"
        )
    files = export(kari)
    assert [one["question"] for one in json.loads(files["notebook.json"])["questions"]] == ["Når brant det?"]
    assert "Helpful" in files["questions.csv"].decode()


def test_published_corrections_are_exported_and_outlive_their_author(kari, tmp_path):
    page = desk.load(tmp_path / "tingbok", "Ole Monsn\nKari Bergg")
    desk.review("approve", desk.correct(page, 0, "Ole Monsen", by="kari"))
    desk.correct(page, 1, "Kari Berg", by="kari")
    files = export(kari)
    assert re.search(r"Waiting for staff,[\d-]{10}\r\n", files["corrections.csv"].decode())
    exported = json.loads(files["notebook.json"])["corrections"]
    assert [(one["after"], one["state"]) for one in exported] == [("Ole Monsen", "published"), ("Kari Berg", "pending")]
    kari.post("/account/delete/", {"password": PASSWORD})
    assert list(Correction.objects.values_list("after", "author")) == [("Ole Monsen", None)]
    assert desk.lines(page) == ["Ole Monsen", "Kari Bergg"]
    assert desk.correct(page, 1, "Kari Berg").state == "published"


def test_the_password_cannot_be_guessed_at(kari):
    tries = [*["feil"] * 5, PASSWORD]
    assert [kari.post("/account/delete/", {"password": one}).status_code for one in tries] == [200] * 5 + [429]
