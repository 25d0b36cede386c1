"""Installs Kildesøk outside the checkout, and checks that `kildesok serve --sample` does the main job.

python -m benchmarks.installing          from a wheel and from a git URL, each with all that it depends on
python -m benchmarks.installing quick    from a wheel, borrowing the checkout's libraries; `.ci/run` does this
"""

import argparse
import ast
import io
import subprocess
import sys
import sysconfig
import tempfile
import time
import venv
import zipfile
from collections.abc import Iterable
from email import message_from_bytes
from importlib import metadata
from pathlib import Path

import lxml.html
import urllib3
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from PIL import Image

from benchmarks.drills.checking import Failure, expect
from benchmarks.ports import free_port
from benchmarks.serving import apart, sample_served
from benchmarks.shared import ROOT

_PACKAGES = ("search", "iiif", "indexer", "portal")
_OF_THE_EXTRAS = {
    "torch",
    "transformers",
    "huggingface_hub",
    "fasttext",
    "onnx",
    "onnxruntime",
    "safetensors",
    "tokenizers",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("way", nargs="?", choices=["quick", "wheel", "git"])
    for way in [given] if (given := parser.parse_args().way) else ["wheel", "git"]:
        started = time.monotonic()
        with tempfile.TemporaryDirectory(prefix="kildesok-installed-") as folder:
            try:
                with sample_served([_install(way, Path(folder))], Path(folder), port := free_port()):
                    _check_the_main_job(f"http://127.0.0.1:{port}")
            except Failure as failure:
                sys.exit(f"{way}: {failure}")
        print(f"{way}: the installed portal works ({time.monotonic() - started:.0f} s)", flush=True)


def _install(way: str, folder: Path) -> Path:
    venv.create(place := folder / "venv", symlinks=True)
    python = place / "bin" / "python"
    pip = [sys.executable, "-m", "pip", "--python", str(python), "install", "--quiet", "--disable-pip-version-check"]
    if way == "git":
        commit = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=ROOT, text=True).strip()
        subprocess.check_call([*pip, "--no-compile", f"git+{ROOT.as_uri()}@{commit}"])
    else:
        subprocess.check_call([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT)
        [wheel] = folder.glob("*.whl")
        _check_the_dependencies(wheel)
        subprocess.check_call([*pip, "--no-compile", *["--no-deps"] * (way == "quick"), wheel])
    if way == "quick":
        [libraries] = place.glob("lib/*/site-packages")
        (libraries / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    script = f"import importlib; print(*(importlib.import_module(one).__file__ for one in {_PACKAGES}), sep='\\n')"
    found = subprocess.check_output([python, "-c", script], cwd=folder, env=apart(folder), text=True).splitlines()
    expect(all(Path(one).resolve().is_relative_to(place.resolve()) for one in found), f"the code runs from {found}")
    return place / "bin" / "kildesok"


def _check_the_dependencies(wheel: Path) -> None:
    """The checkout's libraries include those for development, which would hide one that is not declared."""
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
        imported = {module for name in names if name.endswith(".py") for module in _imports(archive.read(name))}
        about = message_from_bytes(archive.read(next(name for name in names if name.endswith("/METADATA"))))
    brought = {name for name, _ in _brought_by(about.get_all("Requires-Dist", []), "", set())}
    makers = metadata.packages_distributions()
    needed = imported - sys.stdlib_module_names - {*_PACKAGES, *_OF_THE_EXTRAS}
    missing = [one for one in sorted(needed) if brought.isdisjoint(map(canonicalize_name, makers.get(one, ())))]
    expect(not missing, f"no declared dependency brings {', '.join(missing)}")


def _imports(source: bytes) -> Iterable[str]:
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (one.name.partition(".")[0] for one in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.partition(".")[0]


def _brought_by(requirements: Iterable[str], extra: str, found: set[tuple[str, str]]) -> set[tuple[str, str]]:
    for one in map(Requirement, requirements):
        if not one.marker or one.marker.evaluate({"extra": extra}):
            for name, part in {(canonicalize_name(one.name), part) for part in ("", *one.extras)} - found:
                found.add((name, part))
                _brought_by(metadata.requires(name) or (), part, found)
    return found


def _check_the_main_job(portal: str) -> None:
    def get(address: str) -> urllib3.BaseHTTPResponse:
        whole = portal + address.removeprefix(portal)
        answer = urllib3.request("GET", whole, headers={"Accept-Language": "nb"}, timeout=120)
        expect(answer.status == 200 and answer.data, f"{address} gives {answer.status}")
        return answer

    expect(results := get("/api/v1/search?s=stueuhr").json()["results"], "the sample's word is not found")
    expect(results[0]["hits"][0]["boxes"], "the hit has no box")
    page = lxml.html.fromstring(get(results[0]["url"]).data)
    expect("stueuhr" in page.xpath("string(//mark)").lower(), "the hit is not marked in the text")
    expect(page.xpath("//rect[contains(@class, 'hit')]"), "the hit is not marked on the scan")
    expect("Kilder" in page.xpath("string(//nav)"), "the page is not in Norwegian")
    tile = get(f"/iiif/image/3/{results[0]['id']}/0,0,512,512/512,512/0/default.jpg")
    expect(Image.open(io.BytesIO(tile.data)).size == (512, 512), "the tile has the wrong size")
    files = " ".join(page.xpath("//@*[starts-with(., '/static/')]")).split()
    expect(len(files) > 5, "the page names too few static files")
    for address in (*files, "/admin/", "/healthz", f"/iiif/{results[0]['source']}/manifest"):
        get(address)


if __name__ == "__main__":
    main()
