"""A small archive with something of everything. `first.backup.gz` was made of it, and is never made again."""

from django.conf import settings

from indexer.analysis.entities import PLACE, Entity
from indexer.masking.acts import Editor
from indexer.mentions import reading
from indexer.models import Analysis
from portal.branding.models import Branding, HelpPage
from tests import files
from tests.driving import ingest, reader
from tests.portal.correcting import desk
from tests.portal.notebook import keeping
from tests.portal.registers import ledgers

LETTER = "Ole Berg f.nr. 010150 47312 i Etne\nHan reiste til Bergem\nHemmelig navn"
LONG = "\n".join([*["og saa kom han hjem til gaarden med sin hest"] * 60, "Slutningen"])


def furnish(folder):
    """Gives the cookie of a reader who has a notebook."""
    written = files.write(folder / "brev", {"1.xml": files.alto(LETTER), "1.png": files.scan("Ole")})
    ingest(written, "--language", "la", "--period", "1950", "--wait")
    letter = keeping.page_of("brev")
    Editor(letter, "staff").hide_words("Hemmelig")
    desk.correct(letter, 1, "Han reiste til Bergen")
    ingest(files.write(folder / "lukket", {"1.xml": files.page(LONG)}), "--language", "la", "--access", "members")
    rows = ["1/3 81 | Karl Berg | 1/1 50 | Voss | Oslo", '2/3 81 | Anna Berg | 2/1 52 | " | Oslo']
    ledgers.load(folder / "protokol", rows, "--period", "1881", "--language", "la")
    desk.work()
    Analysis.objects.create(page=letter, text_digest=0, entities=reading.FORMAT.pack([Entity(PLACE, 30, 34)]))
    Branding.objects.create(name="Byarkivet")
    HelpPage.objects.create(title="Lesesal", slug="lesesal", language="en-gb", text="Open on Mondays")
    kari = reader("kari")
    keeping.clip(kari, letter, "xywh=0,40,1000,60", note="Oldefar")
    return kari.cookies[settings.SESSION_COOKIE_NAME].value
