"""Orders downloads as a reader does, and does a worker's part."""

import csv
import io

import pypdfium2

from portal.downloads import tasks
from portal.downloads.models import Download
from tests import files
from tests.driving import ingest


def load(folder, texts, *flags, scans=True):
    pages = {f"{n:02}.xml": files.alto(text) for n, text in enumerate(texts, 1)}
    pages |= {f"{n:02}.png": files.scan(text) for n, text in enumerate(texts, 1) if scans}
    ingest(files.write(folder, pages), *flags)


def order(browser, slug, format="pdf", extent="all", **more):
    return browser.post(f"/downloads/sources/{slug}/", {"format": format, "extent": extent, **more})


def work():
    while Download.objects.filter(state="making").exists():
        Download.objects.update(due="2000-01-01T00:00Z")
        tasks.make()


def content(browser, response):
    """The file, whether it came at once or was queued."""
    if response.status_code == 302:
        work()
        response = browser.get(f"{response.url}file")
    assert response.status_code == 200
    return response.getvalue()


def sheet_texts(pdf):
    return [sheet.get_textpage().get_text_range().replace("\r\n", "\n") for sheet in pypdfium2.PdfDocument(pdf)]


def table(written, delimiter=","):
    return list(csv.reader(io.StringIO(written.decode("utf-8-sig"), newline=""), delimiter=delimiter))
