"""Reads which files make up each page of a METS document, and in what order."""

import io
import os
import re
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import unquote

from indexer.finding import names, peeking
from indexer.limits import Refusal
from indexer.readers import markup
from indexer.readers.markup import Element, children, descendants

_ROOT = re.compile(rb"<(?:[\w.-]+:)?([a-zA-Z]+)[\s>/]")
_COMMENT = re.compile(rb"<!--.*?-->", re.DOTALL)


class Leaf(NamedTuple):
    """One page: its files as paths from the METS file's folder, its number and its descriptions."""

    files: list[str]
    order: int | None
    description_ids: list[str]
    ids: list[str]
    """Its own and its files', by which the rest of the document points to it."""


def head(path: str, size: int) -> bytes:
    # A link to a pipe would never open otherwise.
    with suppress(OSError), io.FileIO(path, opener=lambda name, flags: os.open(name, flags | os.O_NONBLOCK)) as file:
        return file.read(size) or b""
    return b""


def kind_of(path: str) -> str:
    """The name of a file's root element, in small letters, from its first bytes alone."""
    found = _ROOT.search(_COMMENT.sub(b"", head(path, 2048).replace(b"\0", b"")))
    return found[1].decode().lower() if found else ""


def folders_named_in(paths: list[str]) -> set[str]:
    """The subfolders in which the METS files among these have their pages."""
    named = set()
    for path in paths:
        if kind_of(path) == "mets":
            with suppress(Refusal):
                files = _files(peeking.tree(path)).values()
                named |= {file.partition("/")[0] for file in files if "/" in file}
    return named


def leaves(root: Element) -> list[Leaf]:
    files = _files(root)
    maps = list(children(root, "structMap"))
    physical = [one for one in maps if one.get("TYPE", "").lower() == "physical"]
    found = []
    for division in descendants(next(iter(physical + maps), root), "div"):
        ids = [one.get("FILEID") for pointer in children(division, "fptr") for one in pointer.iter()]
        is_page = not any(markup.first(inner, "fptr") is not None for inner in children(division, "div"))
        if is_page and (own := [files[one] for one in ids if one in files]):
            order, known_as = markup.integer(division.get("ORDER")) or None, [division.get("ID"), *ids]
            found.append(Leaf(own, order, division.get("DMDID", "").split(), [one for one in known_as if one]))
    is_ordered = len({leaf.order for leaf in found} - {None}) == len(found)
    return (
        sorted(found, key=lambda leaf: leaf.order or 0) if is_ordered else [leaf._replace(order=None) for leaf in found]
    )


def _files(root: Element) -> dict[str | None, str]:
    found = {}
    for file in descendants(root, "file"):
        for location in children(file, "FLocat"):
            address = next((value for name, value in location.items() if name.endswith("href")), "")
            path = re.sub(r"^(?:file:/*)?(?:\./)?", "", address.replace("\\", "/"))
            found[file.get("ID")] = names.readable(unquote(path))
    return found
