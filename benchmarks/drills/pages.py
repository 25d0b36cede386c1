"""Pages that keep failing, two ingests of one source, and proof that the check can fail."""

import os
import signal
from contextlib import suppress
from pathlib import Path

import psutil
import urllib3

from benchmarks.drills import sources, timing
from benchmarks.drills.checking import Failure, expect, wait_for
from benchmarks.drills.home import Drill, Home, frozen, send
from benchmarks.drills.sources import CLOSED_PAGES, MASKED_PAGE, Made

_BROKEN, _HANGS, _CRASHES = 6, 7, 8
_IMPATIENT = {"KILDESOK_PAGE_SECONDS": "6"}
_MASK = """
from indexer.masking.acts import Editor
from indexer.work import draining
from search import index, indexes
from search.models import Page
Editor(Page.objects.get(source__slug="%s", number=9), "drill").hide_words("sognet")
draining.until_searchable()
indexes.note(index.alias(), expunged_at=0)  # As if an hour had passed.
"""
_OF_PAGE = "number = %s AND source_id = (SELECT id FROM search_source WHERE slug = %s)"


def two_ingests(home: Home) -> None:
    """First from the same instant, and then with the second coming upon a source that is half stored."""
    made = home.deliver()
    for ingest in [home.ingest(made), home.ingest(made)]:
        ingest.end(saying="Loaded")
    with timing.mid_ingest(home) as (first, more):
        second = home.ingest(more)
        with home.session() as ask:
            waits = (
                "SELECT count(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND application_name = 'ingest'"
            )
            wait_for("the second to meet the first", lambda: ask(waits))
    for ingest in (first, second):
        ingest.end(saying="Loaded")
    home.checker.check(made + more)


def failing_on_a_worker(home: Home) -> None:
    home.serve(**_IMPATIENT)
    with frozen(home.family("worker")):
        [source] = home.deliver(1, scans=12)
        home.ingest([source]).end()
        scans = _spoil(source)

    def are_set_aside() -> bool:
        _crash_reader_of(source.scan(_CRASHES), home.family("worker"))
        with home.session() as ask:
            return not ask(
                "SELECT count(*) FROM search_work WHERE attempts < 5 OR holder IN (SELECT pid FROM pg_stat_activity)"
            )

    wait_for("the pages to be set aside", are_set_aside, seconds=400)
    _see_reported_and_mend(home, source, scans)


def _spoil(source: Made) -> dict[Path, bytes]:
    """A named pipe with no writer hangs whoever opens it, as a file on a dead server does."""
    scans = {source.scan(number): source.scan(number).read_bytes() for number in (_BROKEN, _HANGS, _CRASHES)}
    source.scan(_BROKEN).write_bytes(b"not an image")
    for pipe in (source.scan(_HANGS), source.scan(_CRASHES)):
        pipe.unlink()
        os.mkfifo(pipe)
    return scans


def _crash_reader_of(pipe: Path, processes: list[psutil.Process]) -> None:
    def reader() -> psutil.Process | None:
        for process in processes:
            with suppress(OSError):
                if any(one.resolve() == pipe for one in Path(f"/proc/{process.pid}/fd").iterdir()):
                    return process
        return None

    # Opening it fails unless someone waits to read it.
    with suppress(OSError, Failure), open(os.open(pipe, os.O_WRONLY | os.O_NONBLOCK), "wb"):
        send([wait_for("its reader", reader, seconds=2, pause=0.01)], signal.SIGSEGV)
        wait_for("its end", lambda: not reader(), seconds=10, pause=0.01)


def _see_reported_and_mend(home: Home, source: Made, scans: dict[Path, bytes]) -> None:
    state = home.status()
    causes = {one["id"]: one["error"] for one in state["failure_list"]}
    for number, words in ((_BROKEN, source.scan(_BROKEN).name), (_HANGS, "hung"), (_CRASHES, "crashed")):
        [found] = home.checker.get("/api/v1/search", s=source.word(number), exact="1").json()["results"]
        expect(words in causes.pop(found["id"], ""), f"page {number} is not reported: {state['failure_list']}")
    expect(not causes and not state["outstanding"], f"other pages are held up: {state}")
    for path, content in scans.items():
        path.unlink()
        path.write_bytes(content)
    home.serve()
    home.checker.check([source])


def file_that_hangs(home: Home) -> None:
    """In a small source, and where it is the first that is read to recognise the source by."""
    [source] = sources.make(home.folder / "small", 1, pages=9)
    home.delivered.append(source)
    os.mkfifo(pipe := home.folder / "pipe")
    (link := source.folder / "0005b.xml").symlink_to(pipe)
    home.ingest([source], **_IMPATIENT).process.wait(400)
    said = home.commands[-1].output  # With where each reader hung.
    expect(f"{link.name}: it crashes or hangs" in said and "Loaded 9 pages" in said, f"ingest said:\n{said[-2000:]}")
    home.checker.check([source])


def words_expunged(home: Home) -> None:
    """Of pages that were written moments before: first after a mask, by a worker, and then by `remove`."""

    def deleted() -> int:
        counts = urllib3.request("GET", f"{home.opensearch}/kildesok-*/_stats/docs").json()
        return int(counts["_all"]["total"]["docs"]["deleted"])

    with frozen(home.family("clock")):
        masked, removed = home.deliver(2)
        home.ingest([masked, removed], "--wait").end()
        home.start("shell", "-c", _MASK % masked.slug).end()
        expect(deleted(), "the mask left nothing to be cleared")
    wait_for("a worker to clear the masked page", lambda: not deleted(), pause=1)
    for path in removed.folder.glob("*.xml"):
        path.write_text(path.read_text().replace("sognet", "bygden"))
    home.ingest([removed], "--wait").end()
    home.start("remove", removed.slug).end()
    home.delivered.remove(removed)
    expect(not deleted(), f"{deleted()} deleted documents are left")
    for path in (home.path / "opensearch" / "data").rglob("*"):
        with suppress(OSError):
            expect(removed.word(9)[3:].encode() not in path.read_bytes(), f"{path} holds a removed word")
    home.checker.check([masked])


def check_can_fail(home: Home) -> None:
    """Harms a source behind the product's back, in each way that the check is to notice."""
    [source] = home.deliver(1)
    home.ingest([source], "--wait").end()
    with frozen(home.family("worker")), home.session() as ask:
        lost = ask(f"SELECT id FROM search_page WHERE {_OF_PAGE}", 9, source.slug)
        urllib3.request(
            "POST",
            f"{home.opensearch}/kildesok-*/_delete_by_query?refresh",
            json={"query": {"ids": {"values": [lost]}}},
        )
        ask(f"UPDATE search_page SET blackouts = NULL WHERE {_OF_PAGE}", MASKED_PAGE, source.slug)
        opening = "UPDATE search_page p SET rule_id = (SELECT rule_id FROM search_source WHERE id = p.source_id) WHERE "
        ask(opening + _OF_PAGE, CLOSED_PAGES[0], source.slug)
        work = "INSERT INTO search_work (page_id, source_id, version, stage, attempts)"
        for stage, attempts in ((2, 0), (3, 5)):
            ask(f"{work} SELECT id, source_id, version, %s, %s FROM search_page WHERE id = %s", stage, attempts, lost)
        faults = home.checker.faults([source], home.status())
    for words in ("finds nothing", "the index has", "on its scan", "is open", "outstanding", "set aside"):
        expect(any(words in fault for fault in faults), f"the check does not say “{words}”: {faults}")
    home.start("remove", source.slug).end()
    home.delivered.remove(source)
    home.checker.check([])


DRILLS: dict[str, Drill] = {
    "check-can-fail": check_can_fail,
    "two-ingests": two_ingests,
    "failing-pages": failing_on_a_worker,
    "file-that-hangs": file_that_hangs,
    "words-expunged": words_expunged,
}
