"""Runs `serve --sample` on an empty home, for the drills that try a whole installation."""

import os
import subprocess
from collections.abc import Iterator, Sequence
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
    command = [*kildesok, "serve", "--sample", "--port", str(port)]
    with subprocess.Popen(command, cwd=folder, env=apart(folder, **settings), stdout=subprocess.PIPE) as server:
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
