import pytest

from search.models import Page
from tests import files
from tests.driving import ingest

TEXT = "Skifte efter Ole Haugen\nEnken Gjertrud Larsdatter\nf.nr. 01015047312 boer her"


@pytest.fixture
def book(archive, tmp_path):
    """The first page of three. The second is for staff, and the third is a table with no scan."""
    pages = {
        "1.xml": files.alto(TEXT),
        "1.png": files.scan(TEXT),
        "2.xml": files.alto("kanarifugl"),
        "2.png": files.scan("kanarifugl"),
        "3.xml": files.page_of(files.table(["Ole", "", "Etne"], ["Kari", "1850", "Voss"])),
    }
    described = ["--title", "Skifteprotokoll", "--archive", "Statsarkivet", "--series", "Sorenskriveren"]
    described += ["--reference", "SAB/A-1", "--period", "1950", "--restricted", "2: staff"]
    ingest(files.write(tmp_path / "bok", pages), *described)
    return Page.objects.get(number=1)
