"""Runs `serve` in a home of its own, for the drills that try a whole installation."""

import os
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import Timer

from benchmarks.drills.checking import expect

_START_SECONDS = 900


def apart(folder: Path, **settings: str) -> dict[str, str]:
    """Variables that lead to no installation or code of the caller's. Downloaded programs are still shared."""
    others = ("KILDESOK_", "DATABASE_URL", "OPENSEARCH_URL", "CELERY_", "DJANGO_", "PYTHONPATH")
    kept = {name: one for name, one in os.environ.items() if name == "KILDESOK_CACHE" or not name.startswith(others)}
    return kept | {"KILDESOK_HOME": str(folder / "home"), "KILDESOK_MAP_TILES": "none", **settings}


@contextmanager
def sample_served(kildesok: Sequence[str | Path], folder: Path, port: int, **settings: str) -> Iterator[None]:
    folder.chmod(0o755)  # Under root, the services run as another user.
    with served([*kildesok, "serve", "--sample", "--port", str(port)], apart(folder, **settings), cwd=folder):
        yield


@contextmanager
def served(command: Sequence[str | Path], variables: Mapping[str, str], cwd: Path | None = None) -> Iterator[None]:
    """From when the portal answers."""
    with subprocess.Popen(command, cwd=cwd, env=variables, stdout=subprocess.PIPE) as server:
        patience = Timer(_START_SECONDS, server.terminate)
        patience.start()
        try:
            expect(any(b"is running at" in line for line in server.stdout or ()), "serve did not start")
            patience.cancel()
            yield
        finally:
            patience.cancel()
            server.terminate()
            server.communicate()
