"""Does harm to a throwaway installation in the middle of its work, and checks that nothing is lost.

python -m benchmarks.drills [NAME…]
"""

import argparse
import shutil
import signal
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from fnmatch import fnmatch
from pathlib import Path

import urllib3

from benchmarks.drills import disks, killing, outages, pages
from benchmarks.drills.checking import Failure, Skipped
from benchmarks.drills.home import Drill, Home

DRILLS = {
    **pages.DRILLS,
    **killing.DRILLS,
    **outages.DRILLS,
    **disks.DRILLS,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"The drills: {', '.join(DRILLS)}.")
    parser.add_argument("names", nargs="*", metavar="NAME", default=["*"], help="A drill, or a pattern: 'disk-*'.")
    patterns = parser.parse_args().names
    if unknown := [one for one in patterns if not any(fnmatch(name, one) for name in DRILLS)]:
        parser.error(f"there is no drill {unknown[0]}")
    waiting = list(dict.fromkeys(name for one in patterns for name in DRILLS if fnmatch(name, one)))
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    has_failed = False
    while waiting:  # Drills share a home, until one fails and may have left it unfit.
        folder = Path(tempfile.mkdtemp(prefix="drill-")).resolve()
        folder.chmod(0o755)
        with _home(folder, has_own_disks=any(name in disks.DRILLS for name in waiting)) as home:
            holds = True
            while waiting and holds:
                holds = _run(name := waiting.pop(0), DRILLS[name], home)
            holds = holds and _run("every page again", lambda home: home.checker.check(home.delivered), home)
        if holds:
            shutil.rmtree(folder)
        else:
            print(f"  Its files and logs are in {folder}", flush=True)
            has_failed = True
    sys.exit(int(has_failed))


@contextmanager
def _home(folder: Path, *, has_own_disks: bool) -> Iterator[Home]:
    home = Home(folder)
    with ExitStack() as stack:
        if has_own_disks:
            stack.enter_context(disks.mounted(home))
        stack.enter_context(closing(home))
        home.open()
        home.ingest(home.deliver(1)).end()
        home.checker.check(home.delivered)
        yield home


def _run(name: str, drill: Drill, home: Home) -> bool:
    started, holds = time.monotonic(), True
    try:
        result = ", ".join(filter(None, ["held", drill(home)]))
    except Skipped as reason:
        result = f"skipped, as {reason}"
    except (Failure, urllib3.exceptions.HTTPError) as failure:
        result, holds = f"FAILED: {failure}", False
    print(f"{name:34} {time.monotonic() - started:4.0f} s  {result}", flush=True)
    return holds


if __name__ == "__main__":
    main()
