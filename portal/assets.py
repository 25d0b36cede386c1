"""Gathers our static files and the fetched libraries and fonts into the home."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.staticfiles import finders
from django.core.files.storage import FileSystemStorage
from django.core.management import call_command

from portal.services import downloads, home

_LIBRARY_FILES = (
    "openseadragon/build/openseadragon/openseadragon.min.js",
    "openseadragon/build/openseadragon/openseadragon.min.js.map",
    "@fontsource/cardo/files/cardo-latin-400-normal.woff2",
    "@fontsource/cardo/files/cardo-latin-700-normal.woff2",
    "@expo-google-fonts/cardo/400Regular/Cardo_400Regular.ttf",
    *(f"leaflet/dist/{name}" for name in ("leaflet.js", "leaflet.js.map", "leaflet.css")),
    *(f"leaflet/dist/images/{name}.png" for name in ("layers", "layers-2x", "marker-icon")),  # Its style names these.
    "topojson-client/dist/topojson-client.min.js",
    "world-atlas/countries-50m.json",
)


class LibraryFinder(finders.BaseFinder):
    """Offers only the files that pages use, under vendor/."""

    def check(self, **kwargs: Any) -> list[Any]:
        return []

    def find(self, path: str, find_all: bool = False, **kwargs: Any) -> Any:
        found = [storage.path(name) for name, storage in self.list(None) if path == f"vendor/{name}"]
        return found if find_all else next(iter(found), [])

    def list(self, ignore_patterns: Any) -> Iterator[tuple[str, FileSystemStorage]]:
        for name in _LIBRARY_FILES:
            inner = name.partition("/dist/")[2] or Path(name).name
            storage = FileSystemStorage(downloads.NODE_MODULES / name.removesuffix(inner))
            storage.prefix = "vendor"  # type: ignore[attr-defined]
            yield inner, storage


def collect() -> None:
    downloads.frontend()
    files = sorted(storage.path(name) for finder in finders.get_finders() for name, storage in finder.list([]))
    state = home.digest(repr([(path, Path(path).stat().st_mtime_ns) for path in files]).encode())
    stamp = home.RUN / "static.stamp"
    if not (stamp.exists() and stamp.read_text() == state and Path(settings.STATIC_ROOT).exists()):
        call_command("collectstatic", interactive=False, verbosity=0)
        stamp.write_text(state)
