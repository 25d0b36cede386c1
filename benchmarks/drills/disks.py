"""A full disk under the scans, PostgreSQL or OpenSearch. Each has a tmpfs of the drill's own, which is shrunk."""

import shutil
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

from benchmarks.drills import timing
from benchmarks.drills.checking import Skipped, expect, wait_for
from benchmarks.drills.home import Drill, Home

_FOLDERS = ("scans", "postgresql", "opensearch")
_ROOMY = 4 * 2**30  # A tmpfs takes only the memory that its files do.
_SLACK = 4 * 2**20


@contextmanager
def mounted(home: Home) -> Iterator[None]:
    """Where that is not allowed, the folders stay plain ones."""
    with ExitStack() as mounts:
        for folder in (home.path / name for name in _FOLDERS):
            folder.mkdir(parents=True)
            with suppress(OSError, subprocess.CalledProcessError):
                _mount("-t", "tmpfs", "-o", f"size={_ROOMY},mode=700", "drill", folder)
                mounts.callback(subprocess.check_call, ["umount", "--lazy", folder])
        yield


def _mount(*arguments: str | Path) -> None:
    subprocess.run(["mount", *arguments], check=True, capture_output=True)


@contextmanager
def _full(folder: Path) -> Iterator[None]:
    _mount("-o", f"remount,size={shutil.disk_usage(folder).used + _SLACK}", folder)
    try:
        with (folder / "filler").open("wb", buffering=0) as filler, suppress(OSError):
            while True:
                filler.write(bytes(4096))
        yield
    finally:
        _mount("-o", f"remount,size={_ROOMY}", folder)
        (folder / "filler").unlink()


def _own_disk(home: Home, name: str) -> Path:
    if not (folder := home.path / name).is_mount():
        raise Skipped("it needs the right to mount a tmpfs")
    return folder


def under_scans(home: Home) -> None:
    with _full(_own_disk(home, "scans")):
        made = home.deliver(1)
        home.ingest(made, "--wait").end(1, saying="disk is full")
        wait_for("status to tell of it", lambda: "disk is full" in str(home.status()["held_up_by"]))
        expect(not home.status()["failures"], "pages are set aside for it")
        found = home.checker.get("/api/v1/search", s=made[0].word(1)).json()
        expect(found["total"] == 1, "the text cannot be searched meanwhile")
    home.checker.check(made)


def _under(service: str, home: Home) -> None:
    folder = _own_disk(home, service)
    with ExitStack() as fullness:
        with timing.mid_ingest(home) as (ingest, made):
            fullness.enter_context(_full(folder))
        if "Loaded" in ingest.end(0, 1):  # The rest has fitted into files that were there.
            made += home.deliver(1, pages=300)
            ingest = home.ingest(made)
        ingest.end(1, saying="disk is full")
        expect(home.status()["free_bytes"][str(folder)] < 4 * _SLACK, "status does not tell of it")
        expect(home.server.is_running, "serve has ended")
    home.ingest(made).end(saying="Loaded")
    home.checker.check(made)


DRILLS: dict[str, Drill] = {
    "disk-full-scans": under_scans,
    **{f"disk-full-{name}": partial(_under, name) for name in _FOLDERS[1:]},
}
