"""Finds which of the described columns each column of a table is, and whether that can be trusted."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from indexer.registers import days, dittos, grids, headings
from indexer.registers.grids import Grid
from search.registers.columns import NAMING, PLACING, Column, Look, Role
from search.transcript import MASK

_NEAR = 0.03  # Of a page's width: columns drift this much from page to page.
_STRANGER, _RENUMBERING = 1.2, 0.8  # The cost of a column that the sample lacks, and of a column more or fewer.
_ENOUGH = 5  # So many values say what a column holds.
_WELL_FILLED = 0.7
_WORDS, _DATES = {"word", "words", "month"}, {"date", "number", "month"}
_EXPECTED = {
    **dict.fromkeys((*NAMING, *PLACING), _WORDS),
    **dict.fromkeys((Role.DATE, Role.BORN, Role.OTHER_DATE, Role.MONTH, Role.BORN_MONTH), _DATES),
    **dict.fromkeys((Role.DAY, Role.YEAR, Role.BORN_DAY, Role.BORN_YEAR), frozenset({"date", "number"})),
}

Targets = list[int | None]
"""For each column of a table, the described column that it is."""


class Match(NamedTuple):
    targets: Targets
    is_trusted: bool

    @property
    def is_plain(self) -> bool:
        return all(target in (column, None) for column, target in enumerate(self.targets))


class _Seen(NamedTuple):
    column: int
    look: Look
    weight: float


def looks(grid: Grid, page_width: int) -> list[Look]:
    found = {one.column: one.look for one in _seen(grid, page_width)}
    return [found.get(column, Look()) for column in range(grids.width(grid))]


def match(grid: Grid, page_width: int, columns: Sequence[Column]) -> Match:
    seen = _seen(grid, page_width)
    is_placed = _has_places([one.look for one in seen]) and _has_places([one.look for one in columns])
    path = _cheapest(seen, columns, is_placed=is_placed)
    pairs = [(one, columns[target]) for one, target in zip(seen, path, strict=True) if target < len(columns)]
    found = {one.column: target for one, target in zip(seen, path, strict=True) if target < len(columns)}
    strangers = [one for one in seen if one.column not in found and one.weight == 1]
    # An empty column follows its neighbour, to give staff a whole suggestion.
    for column in sorted(set(range(grids.width(grid))) - {one.column for one in seen}):
        beside = found.get(column - 1, -1) + 1
        if beside < len(columns) and beside not in found.values():
            found[column] = beside
    result = Match([found.get(column) for column in range(grids.width(grid))], False)
    if not all(_holds_its_own(one, column) for one, column in pairs):
        return result
    if not pairs or (strangers and lacks_its_end(result.targets, columns)):
        return result
    if is_placed:
        return result._replace(is_trusted=_lines_up(pairs, 2 * _NEAR if result.is_plain else _NEAR))
    is_short = len(grid) >= _ENOUGH and lacks_its_end(result.targets, columns)
    return result._replace(is_trusted=result.is_plain and not is_short)


def lacks_its_end(targets: Targets, columns: Sequence[Column]) -> bool:
    last = max((target for target in targets if target is not None), default=-1)
    return any(column.role and column.look.filled >= _WELL_FILLED for column in columns[last + 1 :])


def has_names(targets: Targets, columns: Sequence[Column]) -> bool:
    return any(columns[target].role in NAMING for target in targets if target is not None)


def _kind(text: str) -> str:
    """Empty for what could stand in any column."""
    if dittos.is_ditto(text) or not any(map(str.isalnum, text)) or MASK in text:
        return ""
    words = re.findall(r"[^\W\d_]{2,}", text)
    if any(map(str.isdigit, text)) and len(words) < 3:
        return "date" if days.read(text).month else "number"
    return "words" if len(words) > 1 else "month" if words and days.month_named(words[0]) else "word"


def _seen(grid: Grid, page_width: int) -> list[_Seen]:
    rows = [row for row in grid.values() if not _is_heading([slot.text for _, slot in sorted(row.items())])]
    seen = []
    for column in sorted({column for row in rows for column in row}):
        slots = [row[column] for row in rows if column in row]
        kinds = Counter(filter(None, (_kind(slot.text) for slot in slots)))
        # A ditto mark stands in the middle of its cell, and writing begins at its edge.
        written = [slot for slot in slots if not dittos.is_ditto(slot.text)] or slots
        lefts = [slot.box[0] / page_width for slot in written if slot.box]
        shares = {kind: count / kinds.total() for kind, count in kinds.items()}
        look = Look(median(lefts) if lefts else None, shares, len(slots) / len(rows))
        seen.append(_Seen(column, look, min(kinds.total() / _ENOUGH, 1)))
    return seen


def _is_heading(texts: list[str]) -> bool:
    is_time = len(texts) == 1 and headings.time_in(texts[0])
    return bool(is_time) or headings.is_sum("".join(texts)) or any(headings.heads_names(one, ()) for one in texts)


def _has_places(all_looks: list[Look]) -> bool:
    return len({look.left for look in all_looks} - {None}) > 1


def _cheapest(seen: list[_Seen], columns: Sequence[Column], *, is_placed: bool) -> list[int]:
    """Columns keep their order. A table may lie anywhere, but its columns must be spaced as the sample's are."""
    described = [column.look for column in columns] + [Look()] * len(seen)
    # By the last target: the cost, the targets, and how far the table lies from the sample there.
    best: dict[int, tuple[float, list[int], float | None]] = {-1: (0, [], None)}
    before = -1
    for one in seen:
        reached = {}
        for target, look in enumerate(described):
            left, wanted = one.look.left, look.left
            drift = left - wanted if is_placed and left is not None and wanted is not None else None
            ways = []
            for last, (cost, path, last_drift) in best.items():
                if last < target:
                    cost += _RENUMBERING * (target - last != one.column - before)
                    if drift is not None:
                        apart = abs(drift - (last_drift or 0)) / _NEAR
                        cost += min(apart, 1 if last_drift is None else 3) * max(one.weight, 0.4)
                    ways.append((cost, [*path, target], last_drift if drift is None else drift))
            if ways:
                cost, path, last_drift = min(ways, key=lambda way: way[0])
                reached[target] = cost + _unlikeness(one, look), path, last_drift
        best, before = reached, one.column
    return min(best.values(), key=lambda way: way[0])[1]


def _unlikeness(one: _Seen, look: Look) -> float:
    if not look.filled:
        return _STRANGER * max(one.weight, 0.4)
    if not look.kinds:
        return 0.5 * one.weight
    alike = sum(min(share, look.kinds.get(kind, 0)) for kind, share in one.look.kinds.items())
    return 2 * one.weight * (1 - alike) ** 2


def _holds_its_own(one: _Seen, column: Column) -> bool:
    expected = _EXPECTED.get(column.role)
    if not (expected and one.look.kinds) or (one.weight < 0.4 and column.role not in NAMING):
        return True
    # Names of several words where the sample has single ones, or the reverse, are another column's.
    is_other_length = abs(one.look.kinds.get("words", 0) - column.look.kinds.get("words", 0)) > 0.8
    if is_other_length and column.look.kinds and one.weight == 1:
        return False
    return sum(share for kind, share in one.look.kinds.items() if kind in expected) >= 0.5


def _lines_up(pairs: list[tuple[_Seen, Column]], tolerance: float) -> bool:
    """Each used column stands as far from the sample's as one of its neighbours does."""
    drifts = [
        (one.look.left - column.look.left, bool(column.role) and one.weight == 1)
        for one, column in pairs
        if one.look.left is not None and column.look.left is not None
    ]
    return all(
        any(abs(drift - other) <= tolerance for other, _ in [*drifts[max(at - 1, 0) : at], *drifts[at + 1 : at + 2]])
        for at, (drift, counts) in enumerate(drifts)
        if counts and len(drifts) > 1
    )
