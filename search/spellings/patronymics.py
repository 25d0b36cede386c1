"""Names made from a father's: Monsdatter, Monsdtr., Monssøn, Matinpoika."""

import re
from typing import NamedTuple

JOINER = "_"
"""Stands for the space in a patronymic that is written as two words."""

_DAUGHTER = "d[aoåó]h?tt?[eiæ]?r|dt+e?r|dr|d[ao]tt"
_SON = "s[oöø]h?nn?|sen"
# The father, in the genitive; then the daughter's ending or the son's; then the whole name's own genitive.
_ENDING = re.compile(
    rf"(?<=\w\w)(?:(?P<daughter>s?_?(?:{_DAUGHTER})|s_?d[at]?t?|n_?(?:tyt[äa]r|tytt[äa]ren|tr))"
    rf"|s?_?(?:{_SON})|z[eo]n|s?sn|n_?(?:poika|pojan))(?P<genitive>s?)$",
    re.MULTILINE,
)
_MAY_END_SO = re.compile(r"^\w+(?:[rdtn]|poika)s?$", re.MULTILINE)
_SECOND_WORD = re.compile(f"{_DAUGHTER}|dt|{_SON}")
_NOT_A_FIRST_NAME = re.compile(r"(?:sen|s[oöø]n|datter|dotter|^hende|^henne|^dere|^dera|^si[nt]|^e[ni]n?|^mi[nt])s?$")


class Patronymic(NamedTuple):
    father: str
    """In the genitive."""
    is_daughter: bool


def parse(form: str) -> Patronymic | None:
    """Ordinary words can look like one, as "reisen" does."""
    ending = _ENDING.search(form)
    return Patronymic(genitive(form[: ending.start()]), bool(ending["daughter"])) if ending else None


def genitive(name: str) -> str:
    """As it stands in a patronymic: Ole gives Ols, and Antti gives Antts."""
    return (name[:-1] if name[-1:] in "ei" and len(name) > 2 else name.rstrip("s")) + "s"


def written(name: Patronymic) -> str:
    return name.father + ("datter" if name.is_daughter else "on")


def spell_out(lines: str) -> str:
    """Gives each patronymic among these forms, one a line, the one ending of its sex."""
    return _MAY_END_SO.sub(_spelled_out, lines)


def _spelled_out(form: re.Match[str]) -> str:
    name = parse(form[0])
    return written(name) + "s" * form[0].endswith("s") if name else form[0]


def joined(first: str, second: str) -> str | None:
    """The one form of two that may be a patronymic: "mons" and "datter"."""
    is_name = first.isalpha() and len(first) > 2 and first[-1] == "s" and not _NOT_A_FIRST_NAME.search(first)
    return first + JOINER + second if is_name and is_ending(second) else None


def is_ending(form: str) -> bool:
    return bool(_SECOND_WORD.fullmatch(form))
