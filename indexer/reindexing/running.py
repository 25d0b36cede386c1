"""Builds the index again beside the live one: when asked to, when it is lost, and when it is of another edition."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress

from opensearchpy import OpenSearchException

from indexer.reindexing import steps
from search import database, index, indexes
from search.models import Page, Rebuild

logger = logging.getLogger(__name__)
Show = Callable[[str, int, int], None]
"""Is told the step, and how much of how much of it is done."""
_TURN_SECONDS = 10
_SMALL_ARCHIVE = 2000  # pages
_PATIENCE_SECONDS = 60


def reindex(show: Show = lambda step, done, total: None, *, afresh: bool = False) -> None:
    """Returns when a new index is live and the old one gone. It goes on with one that was begun, unless `afresh`."""
    with database.locked(database.Lock.INDEX, waits=False) as is_free:
        if not is_free:
            show("Waiting for another reindex", 0, 0)
    with database.locked(database.Lock.INDEX):
        _finish(None if afresh else _under_way(), show)


def replace_if_lost() -> None:
    if not index.exists():
        with database.locked(database.Lock.INDEX):
            if not index.exists():
                _finish(_under_way(), lambda step, done, total: None)


def take_turn(*, checks_edition: bool = False) -> bool:
    """Does some seconds of what is called for, unless another process is at it. True if there is more to do.

    Only a program that starts checks the edition. One that still runs from before an upgrade would undo it.
    """
    if not (checks_edition or Rebuild.objects.exists() or not index.exists()):
        return False
    with database.locked(database.Lock.INDEX, waits=False) as is_ours:
        if not is_ours or (not checks_edition and Rebuild.objects.exclude(edition=indexes.edition()).exists()):
            return False
        live, was_begun, rebuild = indexes.live(), Rebuild.objects.exists(), _under_way()
        is_outdated = live and checks_edition and indexes.edition_of(live) != indexes.edition()
        if live and is_outdated:
            indexes.make_do(live)
            is_outdated = not indexes.refusal_to_replace(live)  # Only `reindex` tries that again.
        if not (was_begun or is_outdated or not live):
            if len(indexes.every()) > 1:  # Made by a process that died before it could say so.
                steps.forget()
            return False
        try:
            rebuild = rebuild or steps.begin()
            if checks_edition and Page.objects.all()[_SMALL_ARCHIVE:].exists():
                return True  # The command has its own work to do.
            deadline = time.monotonic() + _TURN_SECONDS
            return any(time.monotonic() > deadline and not checks_edition for _ in steps.go_on(rebuild, is_alone=True))
        except steps.Refused as refusal:
            logger.error("%s", refusal)
            return False


def _under_way() -> Rebuild | None:
    """Unless its index is lost, or is not what this program makes."""
    rebuild = Rebuild.objects.first()
    return rebuild if rebuild and indexes.edition_of(steps.name_of(rebuild)) == indexes.edition() else None


def _finish(rebuild: Rebuild | None, show: Show) -> None:
    """Waits out a short absence of OpenSearch, as when a node fails."""
    rebuild, deadline = rebuild or steps.begin(), None
    while True:
        try:
            show(Rebuild.Step(rebuild.step).label, rebuild.done, rebuild.total)
            for _ in steps.go_on(rebuild, is_alone=False):
                show(Rebuild.Step(rebuild.step).label, rebuild.done, rebuild.total)
                deadline = deadline if rebuild.step >= Rebuild.Step.SWITCH else None
            return
        except OpenSearchException:
            deadline = deadline or time.monotonic() + _PATIENCE_SECONDS
            if time.monotonic() > deadline:
                raise
            time.sleep(1)
            with suppress(OpenSearchException):
                rebuild = _under_way() or steps.begin()
