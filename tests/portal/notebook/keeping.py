import io
import re
from zipfile import ZipFile

from django.utils import timezone
from django.utils.html import strip_tags
from lxml import etree

from portal.notebook.models import Entry, Notebook
from portal.notebook.tasks import alert
from search.models import Page
from tests.driving import reader


def page_of(slug, number=1):
    return Page.objects.get(source__slug=slug, number=number)


def save(browser, query, **fields):
    assert browser.post(f"/notebook/save/?{query}", fields).status_code == 302
    return Entry.objects.first()


def clip(browser, page, query="", **fields):
    assert browser.post(f"/notebook/clip/{page.public_id}?{query}", fields).status_code == 302
    return Entry.objects.first()


def words(response):
    return " ".join(strip_tags(response.text.partition("<main")[2]).split())


def link_in(mail, kind):
    return re.search(rf"/notebook/{kind}/\S+", mail.body)[0]


def subscribe(browser, outbox, **headers):
    browser.post("/notebook/settings/", {"address": "kari@example.org", "pace": 1}, headers=headers)
    assert reader().post(link_in(outbox.pop(), "confirm")).status_code == 200


def next_digest(outbox):
    """The pages that tomorrow's mail names."""
    Notebook.objects.update(digest_due=timezone.now())
    alert()
    return re.findall(r"^\* (.*)", outbox.pop().body, re.MULTILINE) if outbox else []


def new_feed(browser):
    browser.post("/notebook/settings/switch/", {"do": "new-feed"})
    return re.search(r"/notebook/feed/[\w-]+", browser.get("/notebook/settings/").text)[0]


def feed_entries(address):
    entries = etree.fromstring(reader().get(address).content).iterfind("{*}entry")
    return [{name: one.findtext(f"{{*}}{name}") for name in ("id", "title", "summary")} for one in entries]


def export(browser):
    archive = ZipFile(io.BytesIO(b"".join(browser.post("/notebook/export/", {"pictures": "on"}))))
    return {name: archive.read(name) for name in archive.namelist()}
