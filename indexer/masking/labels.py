"""Finds the words that say what the digits after them, or below them, are."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

import re2
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein


class Cue(Enum):
    IDENTITY = auto()
    BIRTH = auto()
    AMOUNT = auto()
    OTHER = auto()
    EVENT = auto()  # What follows is the date of something other than a birth.


class Label(NamedTuple):
    cue: Cue
    start: int
    end: int
    value: int
    """Where whatever follows it begins."""


_GAP = r"[-–.,:;/\x20\n]{0,3}"
_NUMBER = rf"{_GAP}(?:n[uo]m[a-z]{{1,6}}|n[.:]?[rto]|[mhu]r)"
_BORN = r"f[øoöóe0ɵ@g]e?d"
_WORDS = {
    Cue.IDENTITY: rf"""
        (?:{_BORN}[a-z]{{0,5}}|pers[a-z0]{{0,3}}|samordnings|identitets|[dh][-–]|id){_NUMBER}
        | [f£p]{_GAP}(?:nr|nummer) | [f£][.,]\x20?(?:n[tvn]|[mhu]r) | [dh][\x20.]?nummer
        | c\.?p\.?r(?:{_NUMBER})? | hetu | sotu | henk[a-zö]{{0,4}}{_GAP}tunnu[a-z]{{1,5}} | sosiaaliturvatunnus
        | personbeteckning(?:en)? | personsignum | (?:identity|personal|id)\x20(?:number|code)""",
    Cue.BIRTH: rf"""
        (?:{_BORN}[a-z]{{0,5}}|f){_GAP}(?:dat[oua]m?|dag|tid|år) | {_BORN}[tdl]?e? | [f£] | fdt
        | synt(?:ynyt|ymäaika)? | born""",
    Cue.AMOUNT: r"""
        kr | kron[eo]r | nok | dkk | sek | eur | mk | spd | rdl?r? | [a-zøö]{0,9}(?:bel[øoö]pp?|summ?a?|pris|takst)
        | bel[øo]b | verdi | saldo | avgift | gebyr | renter? | gjeld | pålydende | inntekt | formue | skatt | areal""",
    Cue.OTHER: rf"""
        (?:[a-z]{{0,8}}(?:konto|giro)|kto|tlf|tel|telefon|mobil|faks|fax|org|organisasjons|foretaks|cvr|kid|isbn
        |faktura|[a-z]agbok|dagb|dbnr|dok|dokument|journal|saks?|gnr|bnr|matr|matrikkel)(?:{_NUMBER})?""",
    Cue.EVENT: r"tinglyst | dagbokført | datert | betalt | forfall | [a-z]{0,8}(?:skj[øo]te|obligasjon|kontrakt)",
}
_LABEL = re.compile(
    r"(?<![^\W\d_])(?:{})(?![^\W\d_]{{2}})(?![^\W\d_](?!\d))".format(
        "|".join(f"(?P<{cue.name}>{words})" for cue, words in _WORDS.items())
    ),
    re.IGNORECASE | re.VERBOSE,
)
# RE2 reads a page many times as fast as `re`, but cannot look around. So it only tells where a label may be.
_NEAR_LABEL = re2.compile("(?i)[^a-z](?:{})[a-z]?[^a-z]".format("".join("|".join(_WORDS.values()).split())))
_FILLER = re.compile(
    r"(?:[^\w█\0]{0,4}(?:er|var|är|on|is|den|d|nr|(?:5|11|fem) siffer|(?:5|11|fem) sifre)\b){0,2}(?:[^\w█\0]|_){0,40}",
    re.IGNORECASE,
)
_SHORTEST_MISREAD = 8
_LONG_WORD = re.compile(rf"[^\W\d_][\w@$]{{{_SHORTEST_MISREAD - 2},14}}[^\W\d_]")
_OFTEN_MISREAD = {"fødselsnummer": 3, "personnummer": 2, "henkilötunnus": 3, "fødselsnr": 2, "personnr": 1}
"""With how many errors each is still known."""


def find(text: str) -> list[Label]:
    """Where two lead to the same place, as in "f.nr./org.nr.", the identity number's comes last."""
    spans = [(Cue[match.lastgroup or ""], *match.span()) for match in _spelt_right(text)]
    known = {start for _, start, _ in spans}
    spans += [(Cue.IDENTITY, start, end) for start, end in _misread(text) if start not in known]
    labels = [Label(cue, start, end, _after_filler(text, end)) for cue, start, end in spans]
    by_start = {label.start: label for label in labels}
    either = [
        label._replace(value=other.value)
        for label in labels
        if label.cue is Cue.IDENTITY and (other := by_start.get(label.value)) and "/" in text[label.end : label.value]
    ]
    return labels + either


def _spelt_right(text: str) -> Iterator[re.Match[str]]:
    """What `_LABEL.finditer` would give."""
    padded, end = f" {text} ".replace("ı", "i").replace("İ", "i"), 0  # Only to `re` are these the same letter.
    for near in _NEAR_LABEL.finditer(padded):
        for start in range(*near.span()):
            if start >= end and (match := _LABEL.match(text, start)):
                end = match.end()
                yield match


def _after_filler(text: str, end: int) -> int:
    return filler.end() if (filler := _FILLER.match(text, end)) else end


def _misread(text: str) -> list[tuple[int, int]]:
    written = _LONG_WORD.findall(" ".join([word for word in text.split() if len(word) >= _SHORTEST_MISREAD]))
    words = list(map(str.lower, written))
    alike = [
        at
        for label, errors in _OFTEN_MISREAD.items()
        for word, _, at in process.extract(label, words, scorer=Levenshtein.distance, score_cutoff=errors, limit=None)
        if word not in ("personer", "personar") and not word.endswith(("år", "ar", "aar", "ag", "ed"))
    ]
    matches = list(_LONG_WORD.finditer(text)) if alike else []
    return [matches[at].span() for at in alike]
