"""Reads the source.toml beside a source's files, and those of the folders above it."""

import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from indexer.describing import fields, terms
from indexer.finding import names
from indexer.limits import Refusal
from indexer.readers.markup import read_bytes


@dataclass
class Described:
    fields: dict[str, str] = field(default_factory=dict)
    split: re.Pattern[str] | None = None
    dates: dict[str, str] = field(default_factory=dict)
    """Pages' own dates, by stem."""


def read(above: tuple[str, ...], own: list[str]) -> Described:
    """What a folder above says holds for all below it, save for what can be true of one source only."""
    described, audiences = Described(), []
    ranges: set[str] = set()
    for path in (*above, *own):
        try:
            given = _add(described, Path(path), is_own=path in own)
        except Refusal as refusal:
            raise Refusal(f"{path}: {refusal}") from refusal
        audiences += [given["access"]] if path in own and "access" in given else []
        ranges |= {given["restricted"]} if path in own and "restricted" in given else set()
        if len(ranges) > 1:
            raise Refusal(f"{path}: another source.toml of this source closes other pages; name them all in one")
    if audiences:  # Several folders are one source, and the most closed of them decides.
        described.fields["access"] = terms.strictest(audiences)
    return described


def split_pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise Refusal(f"the pattern “{text}” is not a regular expression: {error}") from error


def _add(described: Described, path: Path, *, is_own: bool) -> dict[str, str]:
    try:
        table = tomllib.loads(read_bytes(path).decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise Refusal("it is not saved as UTF-8, which TOML requires") from error
    except tomllib.TOMLDecodeError as error:
        advice = 'Text needs straight quotes, and so does a key with a letter such as å: "språk" = "norsk"'
        raise Refusal(f"it is not valid TOML: {error}. {advice}") from error
    for key in list(table):
        if key.lower() == "split":
            described.split = split_pattern(str(table.pop(key)))
        elif key.lower() == "dates" and isinstance(table[key], dict):
            described.dates |= {names.stem(name): _page_date(name, date) for name, date in table.pop(key).items()}
    given = fields.checked(table)
    described.fields |= {key: value for key, value in given.items() if is_own or key not in fields.ONE_SOURCE_ONLY}
    return given


def _page_date(name: str, date: object) -> str:
    if name.lower() in (*fields.FIELD_NAMED, "split"):  # A line added at the file's end lands in the table.
        raise Refusal(f"“{name}” stands under [dates], which is for pages' own dates; move it above")
    if isinstance(date, dict):
        raise Refusal(f'under [dates], a file name with a dot needs quotes: "{name}.{next(iter(date), "xml")}" = …')
    return fields.checked({"period": date}).get("period", "")
