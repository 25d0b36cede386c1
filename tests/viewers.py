"""The real Mirador and Universal Viewer, from npm, on an origin of their own."""

import hashlib
import os
import subprocess
import tarfile
import tempfile
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from portal.services import downloads, home

PACKAGES = {
    "mirador@4.0.0": "ac2423944bd52ffb5a0fc02ff280c117fe39433fac56e50c0b79f0d1ca7c57e6",
    "universalviewer@4.4.0": "5eeffe8c7ad3fc8833d1cfbc6b0b628c5f0666c7140e5b464ca1ce22f9a49671",
}
MIRADOR = """<!doctype html><meta charset="utf-8">
<div id="viewer" style="position: fixed; inset: 0"></div>
<script src="mirador@4.0.0/package/dist/mirador.min.js"></script>
<script>
  const manifestId = new URLSearchParams(location.search).get("manifest");
  window.mirador = Mirador.viewer({ id: "viewer", windows: [{ manifestId, sideBarOpen: true, sideBarPanel: "search" }] });
</script>"""
UNIVERSAL = """<!doctype html><meta charset="utf-8">
<link rel="stylesheet" href="universalviewer@4.4.0/package/dist/uv.css">
<body style="margin: 0"><div id="viewer" class="uv" style="width: 1280px; height: 860px"></div>
<script src="universalviewer@4.4.0/package/dist/umd/UV.js"></script>
<script>window.uv = UV.init("viewer", { manifest: new URLSearchParams(location.search).get("manifest") });</script>"""


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *args):
        pass


def _fetch(package, folder):
    """Each package has its viewer ready built, so its dependencies are not needed."""
    node = downloads.programs(downloads.NODE) / "bin"
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        command = [node / "npm", "pack", package, "--silent", f"--cache={home.CACHE / 'npm'}"]
        subprocess.run(command, cwd=scratch, env={**os.environ, "PATH": f"{node}:{os.defpath}"}, check=True)
        [archive] = Path(scratch).glob("*.tgz")
        assert hashlib.sha256(archive.read_bytes()).hexdigest() == PACKAGES[package]
        with tarfile.open(archive) as tar:
            tar.extraction_filter = getattr(tarfile, "data_filter", None)  # Debian 12's Python has none.
            tar.extractall(Path(scratch, "whole"))
        Path(scratch, "whole").rename(folder)


def fetched():
    root = home.CACHE / "viewers"
    root.mkdir(parents=True, exist_ok=True)
    for package in PACKAGES:
        if not (root / package).exists():
            _fetch(package, root / package)
    return root


@contextmanager
def served():
    root = fetched()
    (root / "mirador.html").write_text(MIRADOR)
    (root / "universal.html").write_text(UNIVERSAL)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=root)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
