import pytest
from django.core import mail
from django.test import override_settings

from indexer.masking.acts import Editor
from portal.downloads import formats, ordering, pieces, tasks, working
from portal.downloads.models import Download
from portal.models import User
from portal.notebook.models import Notebook
from search.models import Page
from tests.driving import ingest, reader, run
from tests.portal.downloads.fetching import content, load, order, sheet_texts, work

TEXTS = ["Ole Hemmelig", "Ole to", "Ole tre"]


@pytest.fixture
def book(archive, in_turns, tmp_path):
    load(tmp_path / "bok", TEXTS, scans=False)
    return tmp_path / "bok"


def mask():
    Editor(Page.objects.get(number=1), "staff").hide_words("Hemmelig")


def test_downloads_take_turns_and_go_on_after_a_crash(book, monkeypatch):
    browser = reader()
    pdf, text = order(browser, "bok"), order(browser, "bok", "text")
    assert order(browser, "bok").url == pdf.url
    tasks.make()
    tasks.make()
    assert all("Pages done: 1 of 3" in browser.get(one.url).text for one in (pdf, text))

    def die(*_):
        raise SystemExit

    with monkeypatch.context() as patched, pytest.raises(SystemExit):
        patched.setattr(pieces, "keep", die)
        tasks.make()
    assert [one.splitlines()[1] for one in sheet_texts(content(browser, pdf))] == TEXTS


def test_one_that_keeps_failing_is_given_up_and_can_be_made_anew(book, monkeypatch):
    browser = reader()
    queued = order(browser, "bok", "text")
    with monkeypatch.context() as patched:
        patched.setattr(formats, "bind", None)
        work()
    assert "could not be made" in browser.get(queued.url).text and pieces.holders() == set()
    assert b"Ole tre" in content(browser, browser.post(f"{queued.url}again"))


def test_a_mask_that_comes_while_it_is_made_is_in_the_file(book):
    browser = reader()
    queued = order(browser, "bok", "text")
    tasks.make()
    mask()
    assert "Ole ████████" in content(browser, queued).decode()


@pytest.mark.parametrize("change", ["masked", "closed", "removed"])
def test_a_finished_file_is_withdrawn_when_a_page_in_it_changes(book, change):
    browser = reader()
    both = [order(browser, "bok", "text"), browser.post("/downloads/results/?s=Ole")]
    assert all(b"Hemmelig" in content(browser, queued) for queued in both)
    {
        "masked": mask,
        "closed": lambda: ingest(book, "--restricted", "1: staff"),
        "removed": lambda: run("remove", "bok"),
    }[change]()
    for queued in both:
        refusal = browser.get(f"{queued.url}file", follow=True)
        assert "has been withdrawn" in refusal.text and "Hemmelig" not in refusal.text
    assert pieces.holders() == set()
    if change != "removed":
        anew = content(browser, browser.post(f"{both[0].url}again"))
        assert b"Ole tre" in anew and b"Hemmelig" not in anew


def test_a_file_is_its_owners_and_only_while_they_have_access(book):
    ingest(book, "--access", "members")
    member = reader("member")
    assert b"Hemmelig" in content(member, queued := order(member, "bok", "text"))
    for stranger in (reader(), reader("other")):
        assert {stranger.get(queued.url + end).status_code for end in ("", "file")} == {404}
        assert {stranger.post(queued.url + end).status_code for end in ("cancel", "again", "mail")} == {404}
    assert queued.url in member.get("/downloads/").text
    User.objects.update(is_member=False)
    assert "no longer open to you" in member.get(f"{queued.url}file", follow=True).text


def test_files_go_when_cancelled_expired_outdated_or_ownerless(book):
    public, member = reader(), reader("member")
    cancelled = order(public, "bok")
    tasks.make()
    assert len(pieces.holders()) == 1
    public.post(f"{cancelled.url}cancel")
    assert not working.take_turn() and pieces.holders() == set()

    expired, *_ = [order(public, "bok", "text", "range", first=first) for first in (2, 1, 3)]
    order(member, "bok", "alto", "range", first=2)
    work()
    Download.objects.filter(first=2, format="text").update(expires="2000-01-01T00:00Z")
    assert public.get(f"{expired.url}file").status_code == 404
    mask()
    User.objects.all().delete()
    tasks.tidy()
    assert pieces.holders() == {Download.objects.get(first=3).id}


def test_the_limits_refuse_and_say_what_to_do(book, monkeypatch):
    browser = reader()
    answers = [order(browser, "bok", "text", "range", first=1, last=last) for last in (1, 2, 3)]
    answers.append(order(browser, "bok"))
    assert [one.status_code for one in answers] == [302, 302, 302, 429] and "Wait until one" in answers[-1].text
    assert order(reader("member"), "bok").status_code == 302
    monkeypatch.setitem(ordering.AT_ONCE, "text", 3)
    monkeypatch.setattr(ordering, "SMALL_AN_HOUR", 1)
    assert [order(browser, "bok", "text").status_code for _ in range(2)] == [200, 429]


@override_settings(
    SENDS_MAIL=True,
    REGISTRATION="open",
    MAILERS={"default": {"BACKEND": "django.core.mail.backends.locmem.EmailBackend"}},
)
def test_a_link_is_mailed_once_and_only_to_a_confirmed_address(book):
    mail.outbox = []
    browsers = [reader(), reader("unconfirmed"), reader("confirmed")]
    User.objects.update(email="stranger@example.org")
    Notebook.objects.create(owner=User.objects.get(username="confirmed"), address="own@example.org", is_confirmed=True)
    for browser in browsers:
        queued = order(browser, "bok", "text")
        browser.post(f"{queued.url}mail", {"on": "", "address": "stranger@example.org"})
    work()
    tasks.make()
    [sent] = mail.outbox
    assert (sent.to, sent.subject) == (["own@example.org"], "Your download is ready") and queued.url in sent.body
