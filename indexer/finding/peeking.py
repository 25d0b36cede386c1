"""Looks into files in order to sort them. A reader does it, so one that crashes or hangs is only refused."""

from pathlib import Path
from typing import NoReturn

from indexer.limits import FATAL, Refusal
from indexer.loading.pool import apart
from indexer.readers import formats, markup
from indexer.readers.draft import Reading


def readings(path: str) -> list[Reading]:
    return apart(_readings, path, _refuse)


def images_and_numbers(path: str) -> list[tuple[str, int | None]]:
    """What each of its pages says of itself."""
    return apart(_images_and_numbers, path, _refuse)


def tree(path: str) -> markup.Element:
    """A tree cannot pass between processes, so it is parsed again here once a reader has survived it."""
    return markup.parse(apart(_well_formed, path, _refuse))


def _readings(path: str) -> list[Reading]:
    return formats.read(markup.read_bytes(Path(path)))


def _images_and_numbers(path: str) -> list[tuple[str, int | None]]:
    return [(one.image_name, one.original_number) for one in _readings(path)]


def _well_formed(path: str) -> bytes:
    markup.parse(data := markup.read_bytes(Path(path)))
    return data


def _refuse(path: str) -> NoReturn:
    raise Refusal(FATAL)
