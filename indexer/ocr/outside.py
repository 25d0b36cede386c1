"""Has the operator's own command read a scan, as kraken or HTRflow reads handwriting."""

import os
import shlex
import signal
import subprocess
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from PIL import Image

from indexer.analysis.entities import ModelUnavailable
from indexer.limits import Refusal
from indexer.ocr.printed import Read
from indexer.readers import formats, markup

NOT_SET = "Handwriting is read by the command in KILDESOK_OCR_COMMAND, which is not set."


def read(scan: Image.Image, language: str) -> Read:
    if not settings.OCR_COMMAND:
        raise ModelUnavailable(NOT_SET)
    with TemporaryDirectory() as name:
        folder = Path(name)
        scan.save(folder / "page.png", compress_level=1)
        # A source's language is free text, and must not become an option.
        code = language if language.isalpha() else ""
        given = {"{image}": f"{name}/page.png", "{output}": f"{name}/page.xml", "{folder}": name, "{language}": code}
        command = shlex.split(settings.OCR_COMMAND)
        for mark, value in given.items():
            command = [word.replace(mark, value) for word in command]
        try:
            _run(command, folder)
            for path in [*sorted(folder.rglob("*.xml")), folder / "output"]:
                if path.stat().st_size and (readings := formats.read(markup.read_bytes(path))):
                    return Read(readings[0], os.path.basename(command[0]))
            raise Refusal("it wrote no ALTO or PAGE")
        except Refusal as refusal:
            raise ModelUnavailable(f"KILDESOK_OCR_COMMAND gave no text: {refusal}") from refusal


def _run(command: list[str], folder: Path) -> None:
    with (folder / "output").open("wb") as output, (folder / "errors").open("w+b") as errors:
        try:
            process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=output, stderr=errors, cwd=folder, process_group=0
            )
        except OSError as error:
            raise Refusal(f"{command[0]} cannot be started ({error.strerror})") from error
        try:
            status = process.wait(settings.PAGE_SECONDS)
        except subprocess.TimeoutExpired:
            raise Refusal(f"it took more than KILDESOK_PAGE_SECONDS, {settings.PAGE_SECONDS}") from None
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        if status:
            errors.seek(max(errors.tell() - 400, 0))
            raise Refusal(f"it ended with status {status}. {' '.join(errors.read().decode(errors='replace').split())}")
