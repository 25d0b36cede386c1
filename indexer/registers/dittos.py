"""Ditto marks, and what they stand for. The lists are model-written."""

import re

from search import folding
from search.registers.entries import Value
from search.spellings import keys, names

_SIGN = r"""[-–—]*(?:["〃‟„“”″»«]+|['’‘`´′]{2,}|,,)[-–—.,]*"""
_SHORT = r"(?:d[:.^]?[oº°]|d[:.]?t{1,2}o|dit{1,2}o|ibid|ibidem)[.:,]*"
_MARK = re.compile(f"{_SIGN}|{_SHORT}", re.IGNORECASE)
# These are marks only where they stand alone: Sama and Id may be names.
_ALONE = re.compile(
    rf"(?:[-–—]+ )?(?:(?:{_SIGN}|{_SHORT}|[,'’]|(?:d|id|idem|ib|ibm|ds|desgl|samm[ae]|sama)[.:]*)(?: |$))+[-–—]*",
    re.IGNORECASE,
)
_NOTHING = re.compile(r"[-–—_.=\s]*")
_GLUED = re.compile(r'^(["〃])(?=\w[^"〃]*$)')
_FORMER = {"ent", "fhv", "forh", "fd", "afsk", "afg"}


def is_ditto(text: str) -> bool:
    return bool(_ALONE.fullmatch(text))


def is_nothing(text: str) -> bool:
    """Blank, or struck through with a dash."""
    return bool(_NOTHING.fullmatch(text))


def resolve(written: str, above: str, *, is_name: bool = False) -> Value:
    """A mark that stands for nothing known is left as it is written."""
    if not above:
        return Value(written, written)
    if is_ditto(written):
        return Value(above, written, (len(above), 0))
    words, upper = _GLUED.sub(r"\1 ", written).split(), above.split()
    own = [at for at, word in enumerate(words) if not (_MARK.fullmatch(word) or (word == "d" and is_name))]
    if not own or is_nothing(above) or is_ditto(above):
        return Value(written, written)
    first, end = own[0], own[-1] + 1
    start = _opening(upper) if first and not _MARK.fullmatch(upper[0]) else ""
    ending = _ending(upper, is_name=is_name) if end < len(words) else ""
    if not (start or ending):
        return Value(written, written)
    middle = words[first if start else 0 : end if ending else None]
    if start and folding.cut(start) == folding.cut(middle[0]):  # The mark and the word were both written.
        middle = middle[1:]
    return Value(" ".join(filter(None, [start, *middle, ending])), written, (len(start), len(ending)))


def _opening(words: list[str]) -> str:
    """The first word, or all of a title such as "ent. Renki" or "Mäkitup. tytär"."""
    count = 2 if "".join(folding.cut(words[0])) in _FORMER else 1
    while count < len(words) - 1 and words[count].islower() and not is_given_name(words[count]):
        count += 1
    return " ".join(words[:count])


def _ending(words: list[str], *, is_name: bool) -> str:
    is_unclear = _MARK.fullmatch(words[-1]) or (is_name and (len(words) < 2 or is_given_name(words[-1])))
    return "" if is_unclear else words[-1]


def is_given_name(word: str) -> bool:
    return any(names.of_name(key).close for key in keys.plain_of_forms(folding.cut(word)))
