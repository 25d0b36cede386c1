"""Reads a page's files into what is stored. It needs no database, so it can run in any process."""

import os
from compression import zstd
from pathlib import Path
from typing import Any

import msgspec
from xxhash import xxh3_64, xxh3_64_intdigest

from indexer.finding import names
from indexer.finding.likeness import likeness
from indexer.finding.plan import Picture, Slot
from indexer.geometry.placing import Canvas, place
from indexer.limits import FATAL, Refusal
from indexer.masking import numbers
from indexer.readers import formats, markup
from indexer.readers.assembly import assemble
from indexer.readers.draft import Draft, Reading
from indexer.report import Outcome, Report
from indexer.serving import Served, serve
from search.transcript import ESTIMATED, NO_FILE, UNREAD, Transcript

READER_VERSION = 1
"""Raise it when the same files would be read otherwise; loading them again then reads them again."""
_SAMPLED_BYTES = 2**16
_WORDS_TO_TELL, _LEAST_LIKENESS = 30, 0.15


class ScanFile(msgspec.Struct):
    """A page's scan, as far as its header and its ends tell."""

    canvas: Canvas
    digest: int
    origin: str = ""
    stamp: str = ""
    remote: dict[str, Any] | None = None


class Known(msgspec.Struct):
    """A page as it is stored."""

    id: int
    stem: str
    file_digest: int
    text_digest: int
    scan: ScanFile | None
    original_number: int | None
    period: str


class Prepared(msgspec.Struct):
    stem: str
    file_digest: int
    text_digest: int
    scan: ScanFile | None
    original_number: int | None
    period: str
    canvas: tuple[int, int] = (0, 0)
    served: Served | None = None
    """None if the stored text stands."""
    found: list[numbers.Found] = []
    """If there are any, `served` must be masked before it is stored."""
    delivered: bytes | None = None
    """Compressed. A file of many pages is kept once, with its first."""

    @property
    def has_numbers(self) -> bool:
        return bool(self.found)

    @property
    def is_unread(self) -> bool:
        return self.text_digest == UNREAD


class Preparation(msgspec.Struct):
    pages: list[Prepared] = []
    notes: list[tuple[str, str]] = []
    refusals: list[tuple[str, str]] = []

    def tell(self, report: Report, outcome: Outcome) -> None:
        for path, cause in self.refusals:
            report.refuse(path, cause)
        for remark, name in self.notes:
            outcome.note(remark, name)


def prepare_all(jobs: list[tuple[Slot, dict[str, Known]]]) -> list[Preparation]:
    return [prepare(slot, known) for slot, known in jobs]


def prepare_new(slot: Slot) -> Preparation:
    return prepare(slot, {})


def prepare(slot: Slot, stored: dict[str, Known], *, serves: bool = True) -> Preparation:
    """`stored` has the page that each of this slot's stems is. Without `serves`, only the digests are made."""
    try:
        return _prepare_scan(slot, stored.get(slot.stem)) if slot.is_scan else _prepare(slot, stored, serves)
    except Exception as error:  # noqa: BLE001 - a fault of ours on one file must not hold up the rest
        return refused(slot, f"reading it failed ({type(error).__name__}: {error})")


def refused(slot: Slot, cause: str = FATAL) -> Preparation:
    return Preparation(refusals=[(path, cause) for path in slot.files or [slot.name if slot.is_scan else slot.stem]])


def _prepare(slot: Slot, stored: dict[str, Known], serves: bool) -> Preparation:
    done = Preparation()
    contents = {}
    for path in slot.files:
        try:
            contents[path] = markup.read_bytes(Path(path))
        except Refusal as refusal:
            done.refusals.append((path, str(refusal)))
    file_digest = digest(b"".join(contents.values())) ^ READER_VERSION
    scans = {index: best_scan(pictures, done) for index, pictures in slot.pictures.items()}
    known = stored.get(slot.stem)
    # Several readings are read again, as one of them may be refused, which must be said each time.
    if known and known.file_digest == file_digest and _is_same(scans.get(0), known) and len(contents) == 1:
        number = slot.original_number or known.original_number
        scan, period = scans.get(0) or known.scan, _period(slot, known)
        done.pages.append(Prepared(slot.stem, file_digest, known.text_digest, scan, number, period))
        return done
    path, readings = _choose(contents, done)
    for index, reading in enumerate(readings):
        stem = slot.stem if len(readings) == 1 else f"{slot.stem}#{index + 1}"
        known, scan = stored.get(stem), scans.get(index)
        text_digest = digest_of_reading(reading.transcript)
        number = slot.original_number or reading.original_number
        # An export without images, or a folder whose images have been moved away, keeps the scans it had.
        shown = scan or (known.scan if known else None)
        page = Prepared(stem, file_digest, text_digest, shown, number, _period(slot, known))
        if serves and not (known and known.text_digest == text_digest and _is_same(scan, known)):
            transcript, misfit = place(reading, page.scan.canvas if page.scan else None)
            page.served, page.canvas = serve(transcript), transcript.canvas
            page.found = numbers.find(transcript)
            if misfit:
                done.notes.append((f"No hits are marked on the scan, as {misfit}", names.base_name(path)))
        if serves and not index and not (known and known.file_digest == file_digest):
            page.delivered = zstd.compress(contents[path], level=1)
        done.pages.append(page)
    return done


def _prepare_scan(slot: Slot, known: Known | None) -> Preparation:
    """Its text is a PDF's own, or is left for a worker to read."""
    from indexer.readers import pdf

    done = Preparation()
    if not (scan := best_scan(slot.pictures[0], done)):
        return done
    if known and known.file_digest != NO_FILE:
        done.notes.append(("Not read by machine, as the page has a delivered transcription", slot.name))
        done.pages.append(as_it_is(known))
        return done
    page = Prepared(slot.stem, NO_FILE, UNREAD, scan, slot.original_number, _period(slot, known))
    if known and _is_same(scan, known):
        page.text_digest = known.text_digest
    else:
        own = pdf.read(Path(scan.origin))
        transcript, _ = place(own.reading if own else assemble(Draft([], (None, None))), scan.canvas)
        page.text_digest = digest_of_reading(transcript) if own and own.is_whole else UNREAD
        page.served, page.canvas, page.found = serve(transcript), transcript.canvas, numbers.find(transcript)
    done.pages.append(page)
    return done


def as_it_is(known: Known) -> Prepared:
    return Prepared(known.stem, known.file_digest, known.text_digest, known.scan, known.original_number, known.period)


def digest_of_reading(transcript: Transcript) -> int:
    return digest(msgspec.msgpack.encode(transcript))


def digest(data: bytes) -> int:
    return xxh3_64_intdigest(data) >> 1


def stamp(path: str) -> str:
    """Changes whenever the file may have. A leaf has that of the file that it is in."""
    try:
        found = os.stat(path)
    except NotADirectoryError:
        return stamp(os.path.dirname(path))
    except OSError:
        return ""
    return f"{found.st_size} {found.st_mtime_ns} {found.st_ctime_ns}"


def _period(slot: Slot, known: Known | None) -> str:
    return slot.period if slot.period is not None else known.period if known else ""


def _is_same(scan: ScanFile | None, known: Known) -> bool:
    return scan is None or (known.scan is not None and scan.digest == known.scan.digest)


def _choose(contents: dict[str, bytes], done: Preparation) -> tuple[str, list[Reading]]:
    """Of several readings, the one with word boxes is shown, or else the newest."""
    candidates = {}
    for path, data in contents.items():
        try:
            if readings := formats.read(data):
                candidates[path] = readings
            elif len(contents) == 1:
                done.notes.append(("Passed over, as they are not ALTO, PAGE or hOCR", names.base_name(path)))
        except Refusal as refusal:
            done.refusals.append((path, str(refusal)))
    if len(candidates) < 2:
        return next(iter(candidates.items()), ("", []))

    firsts = [readings[0] for readings in candidates.values()]
    is_dated = all(first.changed for first in firsts)
    is_one_text = all(first.transcript.lines == firsts[0].transcript.lines for first in firsts)

    def merits(path: str) -> tuple[bool, bool, int, str, float]:
        first = candidates[path][0]
        flags, details = first.transcript.flags, first.transcript.details
        has_boxes = 2 * sum(not line & ESTIMATED for line in flags) > len(flags)
        # One text exported twice: only the PAGE of it keeps tags and tables.
        extras = len(details.mentions) + len(details.alternatives) + len(details.cells) if is_one_text else 0
        return bool(flags), has_boxes, extras, first.changed if is_dated else "", os.path.getmtime(path)

    best, second, *_ = sorted(candidates, key=merits, reverse=True)
    reasons = ("it has text", "it has word boxes", "it has tags or tables", "it is the newest", "it is the newest")
    reason = next(
        (why for why, a, b in zip(reasons, merits(best), merits(second), strict=True) if a != b),
        "it comes first",
    )
    for path in candidates.keys() - {best}:
        texts = candidates[best][0].transcript, candidates[path][0].transcript
        if min(text.word_count for text in texts) >= _WORDS_TO_TELL and likeness(*texts) < _LEAST_LIKENESS:
            done.refusals.append((path, f"it has the name of {best} but other text; load its folder by itself"))
    shown = names.readable(os.path.relpath(best, os.path.commonpath(list(candidates))))
    done.notes.append((f"Of several readings, this one is shown, as {reason}", shown))
    return best, candidates[best]


def best_scan(pictures: list[Picture], done: Preparation) -> ScanFile | None:
    scans = []
    for picture in pictures:
        if picture.remote:
            identity = digest(msgspec.json.encode([picture.remote, picture.canvas]))
            return ScanFile(Canvas(*picture.canvas), identity, remote=picture.remote)
        try:
            scans.append(_scan_file(picture.path, picture.digest))
        except Refusal as refusal:
            done.refusals.append((picture.path, str(refusal)))
    best = max(scans, key=lambda scan: scan.canvas.width * scan.canvas.height, default=None)
    if best and len(scans) > 1:
        done.notes.append(
            ("Of several images with the page's name, the largest is shown", names.base_name(best.origin))
        )
    return best


def _scan_file(path: str, digest_of_leaf: int | None) -> ScanFile:
    from iiif import originals  # libvips is loaded only where there are images.

    try:
        path.encode()
        canvas = Canvas(*originals.describe(Path(path)))
        if digest_of_leaf is not None:
            return ScanFile(canvas, digest_of_leaf, path, stamp(path))
        with open(path, "rb") as file:
            ends = xxh3_64(file.read(_SAMPLED_BYTES))
            size = file.seek(0, os.SEEK_END)
            file.seek(max(size - _SAMPLED_BYTES, 0))
            ends.update(file.read() + str(size).encode())
        return ScanFile(canvas, ends.intdigest() >> 1, path, stamp(path))
    except UnicodeEncodeError as error:
        raise Refusal("its name is not in UTF-8; rename it") from error
    except (originals.ImageError, OSError) as error:
        raise Refusal(str(error)) from error
