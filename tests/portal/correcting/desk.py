"""Corrects pages through the portal's own forms."""

from lxml import html

from indexer.correcting.models import Correction
from indexer.work import stages
from search.models import Page
from tests import files
from tests.driving import ingest, reader


def load(folder, text, *flags, make=files.alto, scan=False):
    """As Latin, which is not analysed."""
    written = {"1.xml": make(text)} | ({"1.png": files.scan(text)} if scan else {})
    ingest(files.write(folder, written), "--language", "la", *flags)
    return Page.objects.get(source__slug=folder.name, number=1)


def work(*wanted):
    while stages.do_some(*wanted):
        pass


def form_in(response):
    return dict(html.fromstring(response.content).get_element_by_id("correction").fields)


class Form:
    """The editor, opened on a line."""

    def __init__(self, page, line=0, by="staff", query=""):
        self.browser, self.address = reader(by), f"/p/{page.public_id}/correct?line={line}{query}"
        self.fields = form_in(self.browser.get(self.address))

    def save(self, text, status=302):
        response = self.browser.post(self.address, self.fields | {"text": text})
        assert response.status_code == status, response.content.decode()
        if status != 302:
            self.fields = form_in(response)
        return response


def correct(page, line, text, by="staff", status=302):
    Form(page, line, by).save(text, status)
    return Correction.objects.order_by("id").last()


def review(act, *corrections):
    given = {"act": act, "correction": [one.id for one in corrections]}
    return words_of(reader("staff").post("/review/corrections/", given, follow=True))


def undo(page, correction, by="staff"):
    return words_of(reader(by).post(f"/p/{page.public_id}/undo", {"correction": correction.id}, follow=True))


def words_of(response, status=200):
    assert response.status_code == status
    return " ".join(html.fromstring(response.content).get_element_by_id("main").text_content().split())


def lines(page):
    return Page.objects.get(id=page.id).text.transcript.lines
