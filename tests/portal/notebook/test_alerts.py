from unittest import mock

import pytest
from django.contrib.auth.models import Group
from django.core.mail import EmailMessage
from django.test import Client, override_settings
from django.utils import timezone
from opensearchpy import ConnectionError, TransportError

from indexer.masking.acts import Editor
from indexer.work import draining
from portal.models import User
from portal.notebook.alerts import matching, watching
from portal.notebook.models import Hit, Notebook, Watch
from portal.notebook.tasks import alert
from search import retrieval
from tests.driving import reader, run
from tests.portal.notebook.keeping import (
    feed_entries,
    link_in,
    new_feed,
    next_digest,
    page_of,
    save,
    subscribe,
    words,
)


@pytest.fixture
def watched(kari, load, outbox):
    load("gammel", ["Ole Monsen", "Kari"])
    subscribe(kari, outbox)
    return save(kari, "s=Monsen", is_watched="on")


def test_each_new_page_is_told_once_and_no_old_one(watched, load, outbox):
    assert next_digest(outbox) == []
    load("ny", ["Per Monsen", "ingen"])
    assert next_digest(outbox) == ["Ny, page 1"]
    assert next_digest(outbox) == []
    load("ny", ["Per Monsen her", "ingen", "Anne Monsen"])
    load("gammel", ["Ole Monsen igjen", "Kari Monsen"])
    assert next_digest(outbox) == ["Gammel, page 2", "Ny, page 3"]


def test_a_hit_that_is_opened_by_its_search_is_read_and_not_mailed(watched, kari, load, outbox):
    load("ny", ["Per Monsen", "Anne Monsen", "Siri Monsen"])
    watching.check_all(60)
    for end in ("1/?s=Monsen&hit=1", "2/", "2/?s=Anne"):
        kari.get(f"/sources/ny/{end}")
    reader("member").get("/sources/ny/3/?s=Monsen")
    assert "2 new pages" in words(kari.get("/notebook/"))
    assert next_digest(outbox) == ["Ny, page 2", "Ny, page 3"]


def test_only_changed_sources_are_searched(watched, load):
    alert()
    load("ny", ["Per Monsen"])
    with mock.patch.object(matching, "pages", wraps=matching.pages) as pages:
        watching.check_all(60)
        watching.check_all(60)
    assert [call.kwargs for call in pages.call_args_list] == [{"in_sources": [page_of("ny").source_id]}]


def test_pages_that_reach_the_index_late_are_not_missed(watched, load, outbox):
    load("ny", ["Per Monsen\nhemmelig"])
    Editor(page_of("ny"), "staff").hide_words("hemmelig")  # The page is withheld until the index has it.
    assert next_digest(outbox) == []
    draining.until_searchable()
    assert next_digest(outbox) == ["Ny, page 1"]


def test_the_rights_are_those_of_now(watched, kari, load, outbox):
    load("lag", ["Per Monsen i laget"], "--access", "group Laget")
    load("lukket", ["Siri Monsen"], "--access", "staff")
    feed = new_feed(kari)
    assert next_digest(outbox) == []
    kari.user.groups.add(Group.objects.get())
    watching.check_all(60)
    [entry] = feed_entries(feed)
    assert "Lag, page 1" in entry["summary"] and "i laget" not in entry["summary"]
    kari.user.groups.clear()
    assert next_digest(outbox) == feed_entries(feed) == []
    assert "new page" not in words(kari.get("/notebook/"))
    kari.user.groups.add(Group.objects.get())
    load("lukket", ["Siri Monsen"], "--access", "public")
    assert sorted(next_digest(outbox)) == ["Lag, page 1", "Lukket, page 1"]
    User.objects.update(is_active=False)
    assert reader().get(feed).status_code == 404


def test_a_hit_that_is_masked_or_removed_is_not_told(watched, kari, load, outbox):
    load("ny", ["Per Monsen"])
    load("borte", ["Anne Monsen"])
    watching.check_all(60)
    assert "2 new pages" in words(kari.get("/notebook/"))
    Editor(page_of("ny"), "staff").hide_words("Monsen")
    assert run("remove", "borte").status == 0
    assert Hit.objects.count() == 1
    assert "new page" not in words(kari.get("/notebook/"))
    assert next_digest(outbox) == feed_entries(new_feed(kari)) == []


def test_an_outage_loses_nothing(watched, load, outbox):
    load("ny", ["Per Monsen"])
    with mock.patch.object(retrieval, "ask", side_effect=ConnectionError("N/A", "away", None)):
        assert next_digest(outbox) == []
    with mock.patch.object(retrieval, "is_partial", return_value=True):
        assert next_digest(outbox) == []
    with mock.patch.object(EmailMessage, "send", side_effect=OSError):
        assert next_digest(outbox) == []
    assert next_digest(outbox) == ["Ny, page 1"]


def test_a_search_that_fails_holds_up_no_other(watched, kari, load, outbox):
    save(kari, "s=Tungvint", is_watched="on")
    load("ny", ["Per Monsen", "Tungvint"])
    ask = retrieval.ask

    def cancelling(search, body):
        if "tungvint" in str(body):
            raise TransportError(500, "cancelled")
        return ask(search, body)

    with mock.patch.object(retrieval, "ask", cancelling):
        assert next_digest(outbox) == ["Ny, page 1"]
    assert next_digest(outbox) == ["Ny, page 2"]
    with mock.patch.object(retrieval, "ask", cancelling):
        assert "1 new page for “Monsen”" in words(kari.get("/notebook/"))


def test_mail_needs_a_confirmed_address_keeps_its_pace_and_stops_at_one_click(kari, load, outbox):
    save(kari, "s=Monsen", is_watched="on", name="Min\nslekt")
    for address in ("feil@example.org", "kari@example.org"):
        kari.post("/notebook/settings/", {"address": address, "pace": 7})
    right, wrong = (link_in(outbox.pop(), "confirm") for _ in range(2))
    assert reader().post(wrong).status_code == 404
    assert reader().get(right).status_code == 200
    load("ny", ["Per Monsen & <sønn>"])
    assert next_digest(outbox) == []
    reader().post(right)
    with override_settings(SENDS_MAIL=False):
        assert next_digest(outbox) == []
    alert()
    [mail] = outbox
    assert (mail.to, mail.subject) == (["kari@example.org"], "1 new page for “Min slekt”")
    assert "Per Monsen & <sønn>" in mail.body
    load("nyere", ["Anne Monsen"])
    alert()
    assert outbox.pop() is mail and not outbox
    kari.post("/notebook/settings/", {"address": "kari@example.org", "pace": 1})
    assert (Notebook.objects.get().digest_due - timezone.now()).days == 0

    stop = link_in(mail, "unsubscribe")
    assert mail.message()["List-Unsubscribe"].endswith(f"{stop}>")
    assert b"\nList-Unsubscribe: <http" in mail.message().as_bytes()
    program = Client(headers={"host": "127.0.0.1"}, enforce_csrf_checks=True)
    assert program.post(stop.replace(":", "0:")).status_code == 404
    assert program.post(stop, {"List-Unsubscribe": "One-Click"}).status_code == 200
    assert reader().post(right).status_code == 404
    assert next_digest(outbox) == []


def test_a_stranger_cannot_be_flooded(kari, outbox):
    answers = [kari.post("/notebook/settings/", {"address": "per@example.org", "pace": 1}) for _ in range(4)]
    assert len(outbox) == 3 and "try again in an hour" in words(answers[-1])


def test_the_feed_keeps_its_entries_and_can_be_revoked(watched, kari, load):
    feed = new_feed(kari)
    load("ny", [f"Per Monsen {n}" for n in range(12)])
    alert()
    [first] = feed_entries(feed)
    assert first["title"] == "12 new pages for “Monsen”" and "2 more pages" in first["summary"]
    load("nyere", ["Anne Monsen"])
    alert()
    assert feed_entries(feed)[1:] == [first]
    newer = new_feed(kari)
    assert (reader().get(feed).status_code, len(feed_entries(newer))) == (404, 2)
    kari.post("/notebook/settings/switch/", {"do": "stop-feed"})
    assert reader().get(newer).status_code == 404


def test_a_search_that_finds_too_much_is_saved_but_not_watched(kari, load):
    load("gammel", ["Monsen Ole", "Monsen"])
    with mock.patch.object(watching, "MOST_OLD_PAGES", 1), mock.patch.object(watching, "MOST_HITS", 1):
        answer = kari.post("/notebook/save/?s=Monsen", {"is_watched": "on", "note": "Oldefar"}, follow=True)
        assert "saved, but not watched" in words(answer) and "Oldefar" in answer.text and not Watch.objects.exists()
        save(kari, "s=Ole", is_watched="on")
        load("ny", ["Ole en", "Ole to"])
        alert()
    assert "grown too wide" in words(kari.get("/notebook/"))


def test_a_long_list_of_pages_is_read_to_its_end(watched, load, outbox):
    load("ny", [f"Monsen {n}" for n in range(5)])
    with mock.patch.object(matching, "DEEPEST_RESULT", 2):
        assert len(next_digest(outbox)) == 5
