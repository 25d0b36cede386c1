"""kill -9 of each process, in the middle of an ingest and in the middle of a reindex."""

import signal
from collections.abc import Callable
from functools import partial

import psutil

from benchmarks.drills import timing
from benchmarks.drills.checking import expect, wait_for
from benchmarks.drills.home import Command, Drill, Home, send
from benchmarks.drills.sources import Made

Blow = Callable[[Home], None]
_PAGES_FOR_A_POOL = 2100


def _parent(name: str, home: Home) -> None:
    """Its children are left as orphans."""
    home.process(name).kill()


def _children(name: str, home: Home) -> None:
    children = home.family(name)[1:]
    expect(children, f"{name} has no children")
    send(children, signal.SIGKILL)


def _serve(home: Home) -> None:
    home.server.process.kill()


_BLOWS: dict[str, Blow] = {
    "worker": partial(_parent, "worker"),
    "worker-children": partial(_children, "worker"),
    "clock": partial(_parent, "clock"),
    "web": partial(_parent, "portal"),
    "web-children": partial(_children, "portal"),
    "serve": _serve,
    "postgresql": partial(_parent, "postgresql"),
    "postgresql-children": partial(_children, "postgresql"),
    "opensearch": partial(_parent, "opensearch"),
    "valkey": partial(_parent, "valkey"),
}


def _during_ingest(blow: Blow, home: Home) -> None:
    with timing.mid_ingest(home) as (ingest, made):
        blow(home)
    if blow is _serve:
        home.serve()
    ingest.end(saying="Loaded")
    home.checker.check(made)


def _during_reindex(blow: Blow | None, home: Home) -> None:
    """An ingest is under way too, as its changes must reach the new index. With no other blow, reindex is killed."""
    before = home.indexes()
    with timing.mid_reindex(home) as reindex, timing.mid_ingest(home) as (ingest, made):
        blow(home) if blow else reindex.process.kill()
    if blow is _serve:
        home.serve()
    ingest.end(saying="Loaded")
    if blow and "The new index is live" not in reindex.end(0, 1):
        reindex.end(1, saying="Nothing is lost")
    _see_switched(home, before, made)


def pool_of_reindex(home: Home) -> None:
    if (lacking := _PAGES_FOR_A_POOL - sum(source.pages for source in home.delivered)) > 0:
        home.ingest(home.deliver(1, max(lacking, 30))).end()
    before, reindex = home.indexes(), home.start("reindex")
    wait_for("a process of the pool", lambda: _reader_of(reindex), pause=0.01).kill()
    reindex.end(saying="The new index is live")
    _see_switched(home, before, home.delivered[-1:])


def _see_switched(home: Home, before: set[str], made: list[Made]) -> None:
    """A worker finishes a reindex that was cut short."""
    wait_for("the new index to be the only one", lambda: len(now := home.indexes()) == 1 and now != before, pause=1)
    home.checker.check([home.delivered[0], *made])


def ingest_itself(home: Home) -> None:
    with timing.mid_ingest(home) as (ingest, made):
        pool = ingest.process.children()
        ingest.process.kill()
    acknowledged = [source for source in made if f"{source.slug}: " in ingest.output]
    expect(0 < len(acknowledged) < len(made), f"ingest was not killed in the middle:\n{ingest.output}")
    wait_for("its pool to end", lambda: not any(map(_lives, pool)), seconds=30)
    home.checker.check(acknowledged)
    for source in made:
        expect(not (leaks := list(home.checker.leaks(source))), f"half loaded: {leaks}")
    expect(home.status()["unfinished_loads"], "status does not tell of the load that was cut short")
    home.ingest(made).end(saying="Loaded")
    home.checker.check(made)


def pool_of_ingest(home: Home) -> None:
    ingest = home.ingest(made := home.deliver())
    # A process is started for a batch, and takes far longer to start than this takes to find it.
    reader = wait_for("a process of the pool", lambda: _reader_of(ingest), pause=0.01)
    reader.kill()
    ingest.end(saying="Loaded")
    home.checker.check(made)


def _reader_of(ingest: Command) -> psutil.Process | None:
    return next((one for one in ingest.process.children() if "spawn_main" in " ".join(one.cmdline())), None)


def _lives(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


DRILLS: dict[str, Drill] = {
    "ingest-kill-ingest": ingest_itself,
    "ingest-kill-pool": pool_of_ingest,
    **{f"ingest-kill-{name}": partial(_during_ingest, blow) for name, blow in _BLOWS.items()},
    "reindex-kill-reindex": partial(_during_reindex, None),
    **{f"reindex-kill-{name}": partial(_during_reindex, blow) for name, blow in _BLOWS.items()},
    "reindex-kill-pool": pool_of_reindex,
}
