"""Reads one CSV or Excel sheet that describes many sources, and finds each source's row."""

import io
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from indexer.describing import fields, tables, words
from indexer.limits import Refusal
from indexer.readers.markup import read_bytes

SUFFIXES = tables.SUFFIXES
_HEADINGS = fields.FIELD_NAMED | words.by_synonym(
    {
        "folder": "directory path mappe mappenavn mapp mappnamn katalog sti kansio",
        "from": "fra fran start startar fraar franar yearfrom periodfrom periodefra",
        "to": "til till end slutt slut sluttar slutar tilar tillar yearto periodto periodetil",
    }
)
_KEYS = ("folder", "id", "reference")


@dataclass(eq=False)
class Row:
    number: int
    keys: dict[str, str]
    fields: dict[str, str] = field(default_factory=dict)
    fault: str = ""
    is_matched: bool = False

    def __str__(self) -> str:
        return f"row {self.number} ({next(iter(self.keys.values()), self.fields.get('manifest', 'no folder'))})"


class Sheet:
    def __init__(self, path: str) -> None:
        self.path = path
        self.content = read_bytes(Path(path))
        table = tables.read(path, lambda: io.BytesIO(self.content), lambda row: len(set(_columns(row)) - {None}))[0]
        columns = _columns(table.headings)
        if not {*_KEYS, "manifest"}.intersection(columns) or len(set(columns) - {None}) < min(len(columns), 2):
            raise Refusal(
                "it needs a row of headings with folder, id, reference or manifest, and what to say of each"
                "; if it has one, save it as UTF-8"
            )
        if repeated := [
            tables.text(cell)
            for cell, name in zip(table.headings, columns, strict=True)
            if name and columns.count(name) > 1
        ]:
            raise Refusal(f"the columns {' and '.join(repeated)} mean the same; keep one")
        self.unused_columns = [
            tables.text(cell)
            for cell, name in zip(table.headings, columns, strict=True)
            if not name and tables.text(cell)
        ]
        rows = (_row(number, columns, cells) for number, cells in table.rows)
        self.rows = [row for row in rows if row]
        self._by_key: defaultdict[tuple[str, str], list[Row]] = defaultdict(list)
        for row in self.rows:
            for kind, key in row.keys.items():
                self._by_key[kind, _comparable(key)].append(row)

    def fields_for(self, location: str, name: str, described: dict[str, str]) -> dict[str, str] | None:
        """What the sheet says of a source. As with source.toml, a row for a folder above holds for it too."""
        above, said = self.rows_above(location), dict[str, str]()
        for row in above:
            said |= {key: value for key, value in row.fields.items() if key not in fields.ONE_SOURCE_ONLY}
        own = self.row_for(location, name, described)
        return said | (own.fields if own else {}) if own or above else None

    def rows_above(self, location: str) -> list[Row]:
        parts = location.split("/")
        return [row for depth in range(1, len(parts)) if (row := self._first(_folder_keys(parts[:depth])))]

    def row_for(self, location: str, name: str, described: dict[str, str]) -> Row | None:
        """The row of the source in this folder, or else with this document id or reference."""
        keys = [*_folder_keys(location.split("/")), ("folder", name)]
        keys += [
            ("id", described.get("id", "").removeprefix("transkribus:")),
            ("id", described.get("id", "")),
        ]
        keys += [("reference", described.get("reference", "")), ("id", name), ("reference", name)]
        return self._first(keys)

    def _first(self, keys: list[tuple[str, str]]) -> Row | None:
        for kind, key in keys:
            rows = self._by_key.get((kind, _comparable(key)), []) if key else []
            rows = [row for row in rows if kind != "reference" or "folder" not in row.keys]
            for row in rows:
                row.is_matched = True
            for row in rows:
                if row.fault:  # It may be the row that closes the source, so the source must wait.
                    raise Refusal(f"{self.path}, {row}: {row.fault}")
                if row.fields != rows[0].fields:
                    raise Refusal(f"{self.path}: {rows[0]} and {row} both describe it, and differ")
            if rows:
                return rows[0]
        return None


def _folder_keys(parts: list[str]) -> list[tuple[str, str]]:
    return [("folder", "/".join(parts[start:])) for start in range(len(parts))]


def _columns(headings: Sequence[object]) -> list[str | None]:
    return [_HEADINGS.get(words.plain(re.sub(r"\(.*\)", "", tables.text(heading)))) for heading in headings]


def _row(number: int, columns: list[str | None], cells: Sequence[object]) -> Row | None:
    texts = list(map(tables.text, cells))
    given = {name: text for name, text in zip(columns, texts, strict=False) if name and text}
    if _columns(list(given.values())) == list(given):  # It is empty, or only repeats headings.
        return None
    row = Row(number, {kind: given[kind] for kind in _KEYS if kind in given})
    if years := [given.pop(end) for end in ("from", "to") if end in given]:
        given.setdefault("period", "–".join(dict.fromkeys(years)))
    try:
        if any(texts[len(columns) :]):
            raise Refusal("it has more cells than there are headings; a cell with the separator in it needs quotes")
        row.fields = fields.checked({name: text for name, text in given.items() if name not in ("folder", "id")})
    except Refusal as refusal:
        row.fault = str(refusal)
    return row


def _comparable(key: str) -> str:
    """Spreadsheets drop leading zeros, and people type either slash and any case."""
    path = " ".join(key.casefold().replace("\\", "/").split()).removeprefix("./").strip("/")
    return path.lstrip("0") if path.isdigit() else re.sub(r"\.(zip|tar(\.\w+)?)(?=/|$)", "", path)
