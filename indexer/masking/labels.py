"""Finds the words that say what the digits after them, or below them, are."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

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


_GAP = r"[-–.,:;/ \n]{0,3}"
_NUMBER = rf"{_GAP}(?:n[uo]m[a-z]{{1,6}}|n[.:]?[rto]|[mhu]r)"
_BORN = r"f[øoöóe0ɵ@g]e?d"
_WORDS = {
    Cue.IDENTITY: rf"""
        (?:{_BORN}[a-z]{{0,5}}|pers[a-z0]{{0,3}}|samordnings|identitets|[dh][-–]|id){_NUMBER}
        | [f£p]{_GAP}(?:nr|nummer) | [f£][.,][ ]?(?:n[tvn]|[mhu]r) | [dh][ .]?nummer
        | c\.?p\.?r(?:{_NUMBER})? | hetu | sotu | henk[a-zö]{{0,4}}{_GAP}tunnu[a-z]{{1,5}} | sosiaaliturvatunnus
        | personbeteckning(?:en)? | personsignum | (?:identity|personal|id)[ ](?:number|code)""",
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
_FILLER = re.compile(
    r"(?:[^\w█\0]{0,4}(?:er|var|är|on|is|den|d|nr|(?:5|11|fem) siffer|(?:5|11|fem) sifre)\b){0,2}(?:[^\w█\0]|_){0,40}",
    re.IGNORECASE,
)
_LONG_WORD = re.compile(r"[^\W\d_][\w@$]{6,14}[^\W\d_]")
_OFTEN_MISREAD = ("fødselsnummer", "personnummer", "henkilötunnus", "fødselsnr", "personnr")


def find(text: str) -> list[Label]:
    """Where two lead to the same place, as in "f.nr./org.nr.", the identity number's comes last."""
    spans = [(Cue[match.lastgroup or ""], *match.span()) for match in _LABEL.finditer(text)]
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


def _after_filler(text: str, end: int) -> int:
    return filler.end() if (filler := _FILLER.match(text, end)) else end


def _misread(text: str) -> Iterator[tuple[int, int]]:
    matches = list(_LONG_WORD.finditer(text))
    words = [match[0].lower() for match in matches]
    for label in _OFTEN_MISREAD:
        errors = 1 + (len(label) > 8) + (len(label) > 12)
        for word, _, at in process.extract(label, words, scorer=Levenshtein.distance, score_cutoff=errors, limit=None):
            if word not in ("personer", "personar") and not word.endswith(("år", "ar", "aar", "ag", "ed")):
                yield matches[at].span()
