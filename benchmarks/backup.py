"""Backs up during a load, breaks off restores, and moves an archive to PostgreSQL 15 and back.

python -m benchmarks.backup
"""

import resource
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psycopg

from benchmarks.drills import sources
from benchmarks.drills.checking import expect, wait_for
from benchmarks.homes import Home, drill, passed

_OLD_POSTGRESQL = ("postgresql 15.*",)


def steps(folder: Path) -> None:
    [first] = sources.make(folder / "first", sources=1, pages=20, scans=20)
    loading = sources.make(folder / "loading", sources=100, pages=10, scans=1)
    (original := Home(folder / "original")).ingest(first.folder)
    token, backup = original.new_token(), folder / "during.backup"
    with original.start("ingest", folder / "loading", "--language", "la") as load:
        wait_for("the load", lambda: len(original.rows("SELECT 1 FROM search_source")) > 1)
        print(original.run("backup", backup), end="")
        load.communicate()
    shutil.rmtree(first.folder)
    shutil.rmtree(folder / "loading")
    expect("No backup was written" in original.run("backup", folder / "no", status=1, preexec_fn=_fill_disk), "full")
    expect(not list(folder.glob("*no")) + list(folder.glob(".no*")), "a failed backup left a file")
    passed("a backup that cannot be written leaves no file")
    _restore(folder, backup, token, first, loading)


def _restore(folder: Path, backup: Path, token: str, first: sources.Made, loading: list[sources.Made]) -> None:
    with _old_postgresql(folder / "old") as server:
        old = Home(folder / "on-15", postgresql=server)
        old.run("status")  # A new home has files of its own to write.
        expect("Nothing was restored" in old.run("restore", backup, status=1, preexec_fn=_fill_disk), "full")
        expect(not old.rows("SELECT 1 FROM search_source") and not _files(old), "a failed restore left something")
        passed("a restore that cannot write leaves nothing")
        with old.start("restore", backup) as restore:
            wait_for("the first pyramid", lambda: any(old.folder.glob("scans/*/*/*.tif")), pause=0.005)
            restore.kill()
        expect(not old.rows("SELECT 1 FROM search_source"), "the restore ended before it was killed")
        with old.start("restore", backup) as restore:
            expect(any("Building the index" in line for line in restore.stdout or ()), "the second restore failed")
            restore.kill()
        old.run("restore", backup)
        expect("not empty" in old.run("restore", backup, status=1), "a full home is restored to")
        counts = dict(old.rows("SELECT slug, page_count FROM search_source"))
        whole = [first, *[one for one in loading if counts.get(one.slug) == one.pages][-2:]]
        with old.serving(token) as portal:
            portal.check(whole)
        passed("killed among the files and again at the index, a restore to PostgreSQL 15 ends when run again")
        old.run("backup", folder / "old.backup")
    (new := Home(folder / "back")).run("restore", folder / "old.backup")
    with new.showing(token) as portal:
        portal.check(whole)
    passed("a backup from PostgreSQL 15 is restored to the local one")


def _fill_disk() -> None:
    resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))


def _files(home: Home) -> list[Path]:
    return [path for path in (home.folder / "scans").rglob("*") if path.is_file()]


@contextmanager
def _old_postgresql(folder: Path) -> Iterator[str]:
    from portal.services import account, downloads

    programs, url = downloads.programs(_OLD_POSTGRESQL) / "bin", f"postgresql:///postgres?user=drill&host={folder}"
    account.private_folder(folder)

    def run(program: str, *arguments: str) -> None:
        command = account.unprivileged([str(programs / program), "-D", f"{folder}/data", *arguments])
        subprocess.run(**command, cwd="/", stdout=subprocess.DEVNULL, check=True)

    run("initdb", "-U", "drill", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8")
    run("pg_ctl", "start", "-l", f"{folder}/log", "-o", f"-k {folder} -h ''")
    try:
        with psycopg.connect(url) as session:
            expect(session.info.server_version // 10_000 == 15, "the old PostgreSQL is not 15")
        yield url
    finally:
        run("pg_ctl", "stop", "-m", "immediate")


if __name__ == "__main__":
    drill(steps)
