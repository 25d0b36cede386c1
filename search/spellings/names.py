"""Given names that are one name in different forms or languages, and words that are. The lists are model-labelled."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from search.spellings import keys, patronymics


class Kin(NamedTuple):
    close: tuple[str, ...] = ()
    distant: tuple[str, ...] = ()
    """The full names that a short one may stand for."""


def of_name(plain_key: str) -> Kin:
    """Empty, if it is not a known name."""
    return _names(as_fathers=False).get(plain_key, Kin())


def of_father(plain_genitive: str) -> Kin:
    """Likewise for the first half of a patronymic."""
    return _names(as_fathers=True).get(plain_genitive, Kin())


def of_word(form: str) -> list[str]:
    return _words().get(form, [])


@cache
def _names(*, as_fathers: bool) -> dict[str, Kin]:
    found: defaultdict[str, Kin] = defaultdict(Kin)
    for line in _lines("given_names.txt", until="# Women" if as_fathers else None):
        listed = line.replace("-", "") if as_fathers else re.sub(r"\w+-", "", line)
        full, *shorts = (tuple(part.split()) for part in listed.split("|"))
        for group, kin in ((full, Kin(sum(shorts, full))), *((short, Kin(short, full)) for short in shorts)):
            for key in set(keys.plain_of_forms(map(patronymics.genitive, group) if as_fathers else group)):
                found[key] = Kin(found[key].close + kin.close, found[key].distant + kin.distant)
    return dict(found)


@cache
def _words() -> dict[str, list[str]]:
    return {word: line.split() for line in _lines("old_words.txt") for word in line.split()}


def _lines(name: str, until: str | None = None) -> Iterator[str]:
    for line in Path(__file__).with_name(name).read_text("utf-8").splitlines():
        if line == until:
            return
        if not line.startswith("#"):
            yield line
