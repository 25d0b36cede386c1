"""Cuts a word into parts and folds each to the forms that are searched, for pages and queries alike."""

import re
import unicodedata

LONGEST_FORM = 100

_MARKS = "\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff"
_PRIVATE_USE = "\ue000-\uf8ff"
_INVISIBLE = "\u00ad\u200b-\u200d\u2060\ufeff"
_LETTERS = f"(?:[^\\W_]|[{_PRIVATE_USE}])"
# "^" sets the letters after it as superscript, as in "M^lle".
PART = re.compile(f"{_LETTERS}+(?:[{_MARKS}]+{_LETTERS}*|[{_INVISIBLE}^]+{_LETTERS}+)*")

# Private-use code points as the Medieval Unicode Font Initiative assigns them.
_MUFI = {
    **{0xE02C: "ä", 0xE42C: "ä", 0xE244: "ö", 0xE644: "ö", 0xE32B: "ü", 0xE72B: "ü", 0xE72D: "ů"},
    **{0xEADA: "st", 0xEBA0: "sä", 0xEBA1: "sh", 0xEBA2: "si", 0xEBA3: "sl", 0xEBA4: "sö", 0xEBA6: "ss"},
    **{0xEBA7: "ssi", 0xEBA8: "ssl", 0xEBA9: "sti", 0xEBAA: "str", 0xEBAB: "sü", 0xEEC2: "bb"},
    **{0xEEC3: "bg", 0xEEC4: "ck", 0xEEC5: "ct", 0xEEC7: "ey", 0xEEC8: "fä", 0xEEC9: "fj", 0xEECA: "fr"},
    **{0xEECB: "ft", 0xEECC: "fü", 0xEECD: "fy", 0xEECE: "fft", 0xEED1: "gg", 0xEED6: "pp", 0xEED8: "tr"},
    **{0xEED9: "tt", 0xEEDB: "ty", 0xEEDC: "tz", 0xF4F9: "ll", 0xF502: "ch"},
}
_LETTER_SHAPES = {
    **_MUFI,
    **str.maketrans("ꝛꝚꝺꝼꞃꞅꞇᵹıȷ\u0364", "rrdfrstgij\u0308"),
    **str.maketrans({"ꜳ": "aa", "Ꜳ": "aa", "ꜩ": "tz"}),
    **dict.fromkeys(map(ord, "^\u00ad\u200b\u200c\u200d\u2060\ufeff")),
}
_PRINTERS_SHAPES = _LETTER_SHAPES | {ord(char): unicodedata.normalize("NFKC", char) for char in "ſﬀﬁﬂﬃﬄﬅﬆ"}
_ODD_SHAPE = re.compile(f"[{re.escape(''.join(map(chr, _LETTER_SHAPES)))}]")
_BASE_LETTERS = str.maketrans({"æ": "ae", "œ": "oe", "þ": "th", **dict(zip("øđðŋŧǥʒłħ", "oddntgzlh", strict=True))})
_NOT_A_BASE_LETTER = re.compile(f"[{_MARKS}{_PRIVATE_USE}]")


def exact(part: str) -> str:
    """The part in ordinary small letters. Accents stay: å, ä and a are three letters."""
    if part.isascii() and "^" not in part:
        return part[:LONGEST_FORM].lower()
    if _ODD_SHAPE.search(part):
        part = part.translate(_LETTER_SHAPES)
    folded = unicodedata.normalize("NFKC", part).casefold()
    if "⁄" in folded:  # 1½ must not become 11⁄2.
        folded = part.casefold()
    return unicodedata.normalize("NFC", folded).replace(" ", "")[:LONGEST_FORM]


def typed(text: str) -> str:
    """In the letters of today's keyboards, with its capitals and signs: "Buͤſche," gives "Büsche,"."""
    return unicodedata.normalize("NFC", text.translate(_PRINTERS_SHAPES))


def unmarked(form: str) -> str:
    """An exact form as it would be typed on a keyboard with a to z alone."""
    if form.isascii():
        return form
    return _NOT_A_BASE_LETTER.sub("", unicodedata.normalize("NFD", form)).translate(_BASE_LETTERS)


def cut(text: str) -> list[str]:
    """The exact form of each part: "Nord-Trøndelag," gives "nord" and "trøndelag"."""
    return [exact(text)] if text.isalnum() else list(map(exact, PART.findall(text)))
