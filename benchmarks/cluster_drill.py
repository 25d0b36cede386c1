"""What the cluster drill does to its nodes, and what it expects of the portals."""

import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from itertools import cycle
from pathlib import Path
from typing import Any
from urllib.parse import quote

from benchmarks.cluster_services import MANAGER, OTHER, PASSWORD, variables
from benchmarks.drills import sources
from benchmarks.drills.checking import Checker, expect, wait_for
from benchmarks.drills.home import Home, frozen
from benchmarks.drills.sources import CLOSED_PAGES, COMMON_WORD, Made

_ORDERS = ("relevance", "date", "source")


def run(folder: Path) -> None:
    with ExitStack() as stack:
        first, second, working = homes = [_home(folder, name) for name in ("first", "second", "worker")]
        for home in homes:
            stack.callback(home.close)
        first.open()
        second.serve()
        working.start("worker").wait_to_say("is running")
        token = first.checker.staff_token
        portals = [Checker(f"http://127.0.0.1:{home.port}", token, home.status) for home in (first, second)]
        _refusals(working)
        made = first.deliver(3, 30, 3)
        first.ingest(made).end()
        _wait_until_whole()
        _answers(portals[0], made)

        with _searching("a node is killed during an ingest", portals, made[0]):
            ingest, before = second.ingest(more := second.deliver(6, 30, 0)), _copies()
            wait_for("the ingest to write", lambda: _writes() > sum(before.values()) + 30, pause=0.05)
            OTHER.process.kill()
            expect(ingest.is_running, "the ingest was over before the node was killed")
            ingest.end()
            made += more
            _answers(portals[1], made)

        with _searching("it joins again during ingests", portals, made[0]):
            OTHER.launch()
            while MANAGER.ask("/_cluster/health")["number_of_nodes"] < 2 or _is_recovering():
                first.ingest(more := sources.make(folder / f"more{len(made)}", 2, 30, 0)).end()
                made += more
            _wait_until_whole()
        answers = _answers(portals[0], made)

        with _searching("it hangs for 15 s", portals, made[0]), frozen(list(filter(None, [OTHER.process.find()]))):
            time.sleep(15)
        _wait_until_whole()

        with _searching("a reindex runs", portals, made[0]):
            working.start("reindex").end(saying="is live")
        expect(len(MANAGER.ask("/kildesok-*/_alias")) == 1, "an index is left over")
        _wait_until_whole()
        for portal in portals:
            expect(_answers(portal, made) == answers, "the answers differ from one index or portal to another")
        portals[0].check(made)
        expect(not (faults := portals[1].faults(made[:3], second.status())), f"the second portal: {faults}")
        print(f"All {sum(one.pages for one in made)} pages are there once, and the lists are whole and stable.")
        _lose_shards(portals[0])
    for log in folder.rglob("*.log"):
        text = log.read_text(errors="replace")
        expect(PASSWORD not in text and quote(PASSWORD, safe="") not in text, f"the password is in {log}")


def _home(folder: Path, name: str) -> Home:
    home = Home(folder / name)
    home.path.mkdir(parents=True)
    (folder / "scans").mkdir(exist_ok=True)
    (home.path / "scans").symlink_to(folder / "scans")
    home.environment |= variables() | {"KILDESOK_SECRET_KEY": "the drill's homes share this"}
    return home


def _refusals(home: Home) -> None:
    home.start("reindex", **variables(PASSWORD + "x")).end(1, saying="401")
    home.start("reindex", KILDESOK_OPENSEARCH_CA="").end(1, saying="certificate")
    print("A wrong password and an unknown certificate are refused.", flush=True)


@contextmanager
def _searching(title: str, portals: list[Checker], source: Made) -> Iterator[None]:
    """Both portals are searched all the while. Every answer must be whole and right."""
    stop, seconds = threading.Event(), []

    def search(portal: Checker) -> None:
        for number in cycle(range(1, source.pages + 1)):
            began = time.monotonic()
            answer = _search(portal, source.word(number))
            seconds.append(time.monotonic() - began)
            found = answer["total"], answer["partial"]
            expect(found == (int(number not in CLOSED_PAGES), False), f"{title}: page {number} gives {answer}")
            if stop.wait(0.1):
                return

    with ThreadPoolExecutor() as threads:
        searchers = [threads.submit(search, portal) for portal in portals]
        try:
            yield
        finally:
            stop.set()
    for searcher in searchers:
        searcher.result()
    print(f"While {title}: {len(seconds)} searches, all right; the slowest took {max(seconds):.1f} s.", flush=True)


def _search(portal: Checker, word: str, **more: str) -> Any:
    answer = portal.get("/api/v1/search", is_staff=False, s=word, exact="1", **more)
    expect(answer.status == 200, f"a search gives {answer.status}: {answer.data[:200]!r}")
    return answer.json()


def _answers(portal: Checker, made: list[Made]) -> list[Any]:
    """The whole list in each order, its groups and its facets, each held to what was loaded."""
    pages = [(one.slug, n) for one in made for n in range(1, one.pages + 1) if n not in CLOSED_PAGES]
    answers: list[Any] = []
    for order in _ORDERS:
        listed, after = [], ""
        while after is not None:
            answer = _search(portal, COMMON_WORD, sort=order, size="23", after=after)
            listed += [(one["source"], one["page"]) for one in answer["results"]]
            after = answer["after"]
        expect(sorted(listed) == sorted(pages), f"the list by {order} has {len(listed)} pages, not {len(pages)}")
        in_one = [page for slug, page in listed if slug == made[0].slug]
        expect(order == "relevance" or in_one == sorted(in_one), f"the list by {order} is out of order")
        answers.append(listed)
    grouped = _search(portal, COMMON_WORD, group="source", size="100", facets="1")
    counts = sorted((one["source"], one["source_pages"]) for one in grouped["results"])
    expect(counts == sorted((one.slug, one.pages - len(CLOSED_PAGES)) for one in made), f"the groups are {counts}")
    for facet in ("decade", "language"):
        expect([one["pages"] for one in grouped["facets"][facet]] == [len(pages)], f"the {facet} facet miscounts")
    return [*answers, grouped["facets"]]


def _copies() -> dict[tuple[str, str], int]:
    """The number of pages in each copy of each shard."""
    MANAGER.ask("/kildesok-*/_refresh", "POST")
    shards = MANAGER.ask("/_cat/shards/kildesok-*?format=json")
    return {(one["shard"], one["prirep"]): int(one["docs"] or 0) for one in shards}


def _writes() -> int:
    return int(MANAGER.ask("/kildesok-*/_stats/indexing")["_all"]["total"]["indexing"]["index_total"])


def _is_recovering() -> bool:
    health = MANAGER.ask("/_cluster/health")
    return bool(health["active_shards"] < 8 or health["status"] != "green")


def _wait_until_whole() -> None:
    def is_whole() -> bool:
        copies = {} if _is_recovering() else _copies()
        return len(copies) == 8 and all(count == copies[shard, "p"] for (shard, _), count in copies.items())

    wait_for("each shard to have two equal copies", is_whole, pause=1)


def _lose_shards(portal: Checker) -> None:
    def is_spread() -> bool:
        shards = MANAGER.ask("/_cat/shards/kildesok-*?format=json")
        return len(shards) == 4 and {one["node"] for one in shards} == {MANAGER.process.name, OTHER.process.name}

    MANAGER.ask("/kildesok-*/_settings", "PUT", {"auto_expand_replicas": False, "number_of_replicas": 0})
    wait_for("the shards to lie on both nodes, with no replicas", is_spread)
    OTHER.process.kill()
    wait_for("the node to be missed", lambda: MANAGER.ask("/_cluster/health")["status"] == "red")
    expect(_search(portal, COMMON_WORD)["partial"], "an answer that lacks shards is not marked as partial")
    print("With shards gone, answers are marked as partial.")
