import io
import json
import shutil
import stat
import tarfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.conf import settings
from django.core.files.base import ContentFile
from django.db import connection

from indexer.models import Upload
from portal.backup import file, saving, tables
from portal.services.home import SetupError
from search import database
from search.models import Installation, Page
from tests import files
from tests.driving import found, ingest, run
from tests.portal.backup.furnishing import furnish
from tests.portal.backup.looking import answers
from tests.portal.backup.test_first_formats import FIRST
from tests.portal.correcting import desk


def contents(rows, table):
    return rows(f"SELECT md5(string_agg(one::text, '' ORDER BY one::text)) FROM {table} one")


def test_everything_comes_back_as_it_was_when_the_backup_began(archive, other_home, tmp_path):
    cookie = furnish(tmp_path / "originals")
    letter, late = Page.objects.get(source__slug="brev"), desk.load(tmp_path / "originals" / "sen", "Kari", scan=True)
    upload = Upload.objects.create(name="ny bok.xml", file=ContentFile(files.alto("Ny"), "ny bok.xml"))
    scans = [f"/iiif/image/3/{page.public_id}/full/max/0/default.jpg" for page in (letter, late)]
    addresses = [scans[0], "/iiif/brev/manifest", "/iiif/collection", "/iiif/activity", "/api/v1/search?s=Slutningen"]
    before = answers(addresses, cookie=cookie)
    changing = ("search_installation", "search_work", "search_page", *tables.DERIVED)
    rows = {table: contents(database.rows, table) for table in tables.columns() if not table.startswith(changing)}
    assert (late.pyramid, {status for status, _ in before}) == ("", {200})

    def meanwhile():
        try:
            assert [run("remove", slug).status for slug in ("brev", "sen")] == [0, 0]
            ingest(files.write(tmp_path / "efter", {"1.xml": files.alto("Efter")}), "--language", "la")
        finally:
            connection.close()

    def progress(what, size):
        if what.endswith(file.MANIFEST):
            assert not backup.exists()
            with ThreadPoolExecutor() as other_session:
                other_session.submit(meanwhile).result()

    saving.save(backup := tmp_path / "backup", progress, pytest.fail, overwrites=False)
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    assert [path for path in settings.SCANS_ROOT.rglob("*") if path.is_file()] == []
    shutil.rmtree(tmp_path / "originals")

    done = other_home.run("restore", backup)
    assert done.returncode == 0, done.stderr
    assert [table for table in rows if contents(other_home.rows, table) != rows[table]] == []
    after, [(status, _)] = other_home.look({"addresses": addresses, "cookie": cookie}, {"addresses": scans[1:]})
    assert (after, status) == (before, 200)
    assert (other_home.folder / "uploads" / upload.file.name).read_text() == files.alto("Ny")
    assert other_home.rows("SELECT id FROM search_installation") != [(Installation.objects.get().id,)]
    assert (found("Efter"), found("Kari")) == ([("efter", 1)], [])


def test_a_scan_that_is_nowhere_is_named(archive, tmp_path, capsys):
    page = desk.load(tmp_path / "bok", "Ole", scan=True)
    shutil.rmtree(tmp_path / "bok")
    assert run("backup", tmp_path / "backup").status == 3
    assert page.public_id in capsys.readouterr().err
    assert "1 source and 1 page" in run("restore", "--check", tmp_path / "backup").output
    with pytest.raises(SetupError, match="not empty: it has sources"):
        run("restore", tmp_path / "backup")


def test_a_file_is_replaced_only_when_asked_and_by_a_whole_one(tmp_path):
    (path := tmp_path / "backup").write_text("old")
    with pytest.raises(SetupError, match="--overwrite"), file.writing(path, print, overwrites=False):
        pass
    with pytest.raises(KeyboardInterrupt), file.writing(path, print, overwrites=True):
        raise KeyboardInterrupt
    assert {one.name: one.read_text() for one in tmp_path.iterdir()} == {"backup": "old"}


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda whole: b"", "not a Kildesøk backup"),
        (lambda whole: b"PK\3\4" + whole, "not a Kildesøk backup"),
        (lambda whole: whole[:30], "cut short"),
        (lambda whole: whole[:-1], "cut short"),
        (lambda whole: whole[:5000] + bytes([whole[5000] ^ 1]) + whole[5001:], "damaged"),
        (lambda whole: whole.replace(b"kildesok-backup 0001", b"kildesok-backup 0099"), "newer"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, spoil, complaint):
    (path := tmp_path / "backup").write_bytes(spoil(FIRST))
    with pytest.raises(SetupError, match=complaint):
        run("restore", "--check", path)


@pytest.mark.parametrize("newer", [{"migrations": [["search", "9999_later"]]}, {"formats": {"tokens": 99}}])
def test_a_backup_of_newer_data_is_refused(tmp_path, newer):
    with (
        tarfile.open(fileobj=io.BytesIO(FIRST)) as tar,
        file.writing(tmp_path / "backup", print, overwrites=False) as backup,
    ):
        backup.add(file.MANIFEST, json.dumps(json.load(tar.extractfile(file.MANIFEST)) | newer).encode())
    with pytest.raises(SetupError, match="A newer Kildesøk"):
        run("restore", "--check", tmp_path / "backup")
