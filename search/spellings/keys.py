"""Folds a form in four steps, each making more spellings of a word the same. The rules are model-written.

`safe` joins what differs by convention alone, `plain` what scribes wrote either way, `spoken` the sounds that spelling
reforms have changed, and `loose` what is merely alike. The last joins different words too, so it only finds
candidates. Each takes many forms at once, for speed.
"""

import re
from collections.abc import Callable, Iterable
from functools import partial

from search import folding
from search.spellings import patronymics

Rule = Callable[[str], str]
_VOWEL = "[aeiouyæøå]"


def _swaps(pairs: str) -> Rule:
    swaps = [pair.split(">") for pair in pairs.split(" ")]

    def swap(text: str) -> str:
        for old, new in swaps:
            text = text.replace(old, new)
        return text

    return swap


def _rule(pattern: str, new: str) -> Rule:
    return partial(re.compile(pattern.replace("V", _VOWEL), re.MULTILINE).sub, new)


_SINGLE = _rule(r"([^\W\d])(?=\1)", "")
_SAFE = (
    _swaps("_> ä>æ ö>ø ü>y ÿ>y é>e è>e ê>e à>a á>a â>a ó>o ò>o ô>o í>i ï>i ë>e ú>u w>v aa>å"),
    _swaps("\nxt>\nkrist"),  # Xtian
    _swaps("ph>f th>t dh>d gh>g qu>kv q>k sch>sk chs>ks ch>k ck>k x>ks tz>ts z>s ffv>v fv>v"),
    _rule("c(?=[eiyæ])", "s"),
    _swaps("c>k j>i ey>ei øy>øi ay>ai oy>oi"),
)
_PLAIN = (
    # Until the 1700s, u and v were one letter.
    _rule("f(?<=[aeiouyæøålr]f)f?u(?=[aei])", "v"),  # haffua, Ifuer
    _swaps("\nsue>\nsve \nsua>\nsva \nhua>\nhva \nhuil>\nhvil"),
    _rule("v(?<=\nv)(?=[dglnpt])|v(?<=\n[bdghlmnr]v)(?=[dlnst])", "u"),  # vthan, hws
    _swaps("ae>e æ>e \nhv>\nv dt>t gt>kt efter>eter"),
    _rule("h(?<=Vh)(?=[lmnrt]|e|$)", ""),  # Dahl, fahrer
    _rule(r"f(?<=[aeiouyøålr]f)(?!f)", "v"),  # af, hafde, sjelf
    _rule("i(?<=[gk]i)(?=[eøy])", ""),  # Giertrud, kiøbe
    _rule("e(?<=[åoøu]e)(?!ne|n$|t$|r$|ns$)", ""),  # Goeds, Tunøe
    _rule("d(?<=[^\n]d)(?=s)|t(?<=[^\n]t)(?=s)", ""),  # Hands, Sidsel
    # Kovonen, Kovoinen and Kovoin; but not konen or mannen.
    _rule(r"nen$(?<=\w\w[aeoø]nen)|nen$(?<=[aeoø]inen)", "in"),
    _SINGLE,
    _swaps("iin>in"),
)
_SPOKEN = (
    _swaps("nd>n ld>l mb>m ou>au av>au ov>au ev>eu"),  # Qvinde, Hougen
    _rule("b(?<=Vb)", "p"),  # Kjøbmand
    _rule("d(?<=Vd)", "t"),
    _rule("g(?<=Vg)", "k"),
    _SINGLE,
)
_LOOSE = (
    patronymics.spell_out,
    _swaps("ae>e oe>o"),
    *_SAFE,
    _swaps("å>a"),
    *_PLAIN,
    _swaps("nd>n ld>l mb>m \nhi>\ni ou>au av>au ov>au ev>au eu>au inen\n>in\n"),
    _swaps("gia>ga gio>go kia>ka kio>ko"),  # As in the plain key, but ä and ø have lost their marks here.
    _swaps("e>a o>a y>i b>p d>t g>k f>v"),
    _rule("h(?<=[^\n]h)|t(?<=[nl]t)", ""),
    _SINGLE,
)


def safe(forms: Iterable[str]) -> list[str]:
    return _apply(_SAFE, forms)


def plain(safe_forms: Iterable[str]) -> list[str]:
    return _apply(_PLAIN, safe_forms)


def plain_of_forms(forms: Iterable[str]) -> list[str]:
    return plain(safe(forms))


def spoken(plain_keys: Iterable[str]) -> list[str]:
    return _apply(_SPOKEN, plain_keys)


def loose(forms: Iterable[str]) -> list[str]:
    """It is made from the form without its marks, so a word typed without them has the same key."""
    return _apply(_LOOSE, map(folding.unmarked, forms))


def _apply(rules: Iterable[Rule], forms: Iterable[str]) -> list[str]:
    text = "\n".join(["", *forms, ""])
    for rule in rules:
        text = rule(text)
    return text.split("\n")[1:-1]
