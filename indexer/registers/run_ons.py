"""Makes one row of an entry whose name, or a note after it, runs on into the row below."""

from collections.abc import Iterable, Iterator

from indexer.registers import dittos, grids
from indexer.registers.grids import Row
from search.hyphens import HYPHENS


def joined(rows: Iterable[Row], name: int, used: set[int]) -> Iterator[Row]:
    """`name` is the column of names. Where in doubt they stay two, so that no one is lost."""
    upper: Row = {}
    for lower in rows:
        if text := _as_one(upper, lower, name, used):
            slot = upper[name]._replace(text=text, box=grids.around([upper[name].box, lower[name].box]))
            upper = lower | upper | {name: slot}
        else:
            yield upper
            upper = lower
    yield upper


def _as_one(upper: Row, lower: Row, name: int, used: set[int]) -> str:
    if upper.keys() & lower.keys() & used != {name} or lower[name].is_spanned:
        return ""
    start, rest = upper[name].text, lower[name].text
    words = rest.split()
    if not rest[0].islower() or dittos.is_ditto(words[0]):
        return ""
    if start[-1] in HYPHENS and start[-2:-1].isalpha():
        return start[:-1] + rest
    is_prose = len(words) > 1 and words[1][0].islower() and not any(map(dittos.is_given_name, words))
    return f"{start} {rest}" if is_prose and lower.keys() & used == {name} else ""
