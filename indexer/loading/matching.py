"""Decides which stored page each delivered one is, so that a permanent id stays with its page."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Hashable, Iterable

from indexer.finding.plan import Slot
from indexer.loading.preparing import Known, Preparation, best_scan, prepare

Job = tuple[Slot, dict[str, Known]]
"""A slot, and the stored page for each stem in it."""
_NO_TEXT = -1  # Like no stored text, so that a scan is known by its image or its name.


def by_stem(slots: list[Slot], known: list[Known]) -> list[Job]:
    """A first guess, which spares reading the files that have not changed."""
    stems, stored = {slot.stem for slot in slots}, defaultdict[str, dict[str, Known]](dict)
    for page in known:
        stored[page.stem if page.stem in stems else page.stem.rpartition("#")[0]][page.stem] = page
    return [(slot, stored.get(slot.stem, {})) for slot in slots]


def digests(jobs: list[Job]) -> list[dict[str, int]]:
    """For each job, the digest of each of its pages' text."""
    return [{slot.stem: _NO_TEXT} if slot.is_scan else _digests(slot, stored) for slot, stored in jobs]


def _digests(slot: Slot, stored: dict[str, Known]) -> dict[str, int]:
    return {page.stem: page.text_digest for page in prepare(Slot(slot.stem, slot.files), stored, serves=False).pages}


def by_content(jobs: list[Job], delivered: Iterable[dict[str, int]], known: list[Known]) -> list[Job]:
    """By stem, unless the same text or scan has another: files are renumbered when a page is put in."""
    pages = list(delivered)
    waiting = {stem: digest for own in pages for stem, digest in own.items()}
    times_known, times_delivered = Counter(page.text_digest for page in known), Counter(waiting.values())
    free, matched = {page.id: page for page in known}, dict[str, Known]()

    def match(key: Callable[[str, int], Hashable | None]) -> None:
        stored = {key(page.stem, page.text_digest): page for page in reversed(free.values())}
        for stem, digest in list(waiting.items()):
            if (wanted := key(stem, digest)) is not None and (page := stored.pop(wanted, None)):
                matched[stem] = free.pop(page.id)
                del waiting[stem]

    match(lambda stem, digest: (stem, digest))
    match(lambda _, digest: digest if times_known[digest] == times_delivered[digest] == 1 else None)
    scanned = defaultdict(list)
    for page in free.values():
        if page.scan:
            scanned[page.scan.digest].append(page)
    for digest, stems in _by_scan(jobs, waiting).items() if scanned else ():
        if len(stems) == len(scanned[digest]) == 1:
            matched[stems[0]] = free.pop(scanned[digest][0].id)
            del waiting[stems[0]]
    match(lambda stem, _: stem)
    # A file that cannot be read now keeps the pages that it gave before.
    return [
        (slot, {stem: matched[stem] for stem in own if stem in matched} if own else _still_free(guess, free))
        for (slot, guess), own in zip(jobs, pages, strict=True)
    ]


def _by_scan(jobs: list[Job], stems: Container[str]) -> dict[int, list[str]]:
    """These stems, by the digests of their scans."""
    found = defaultdict(list)
    for slot, _ in jobs:
        for index, pictures in slot.pictures.items():
            stem = slot.stem if not index and slot.stem in stems else f"{slot.stem}#{index + 1}"
            if stem in stems and (scan := best_scan(pictures, Preparation())):
                found[scan.digest].append(stem)
    return found


def _still_free(guess: dict[str, Known], free: dict[int, Known]) -> dict[str, Known]:
    return {stem: page for stem, page in guess.items() if page.id in free}
