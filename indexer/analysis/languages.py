"""Tells which language a page is in. It takes more to overrule the source than to agree with it."""

import re
from collections import Counter

from indexer.describing.language import detect
from search import folding
from search.spellings import keys, lexicon

NORDIC = {
    **dict.fromkeys(("no", "nb", "nn", "nor", "nob", "nno"), "nb"),
    **{"da": "da", "dk": "da", "dan": "da", "sv": "sv", "swe": "sv"},
}
"""Each code, and the language whose models read it."""
OTHER = "und"
_COLUMNS = ("no", "da", "sv", OTHER)
_WORD = re.compile(r"[^\W\d_]{2,}")
_FOREIGN_LETTER = re.compile("[ðþÐÞ\u0370-\u052f\u0590-\u06ff]")  # Icelandic, Greek, Cyrillic, Hebrew and Arabic
_SAMPLES, _SAMPLE_LENGTH = 8, 500
_LEAST_SMALL_WORDS = 12
_COMMON, _FAR_COMMONER = 4.5, 1.0
_LEAST_NORDIC_SHARE = 0.2


def of(text: str, given: str) -> str:
    """A code; OTHER for a language that is not Nordic and cannot be named; or nothing."""
    given = re.split("[-_ ,;]", given.strip().lower())[0]
    words = _WORD.findall(sample := _sample(text))
    # Names and a table's headings have capitals, and tell little.
    small = [folding.exact(word) for word in words if word.islower()]
    if len(small) < max(_LEAST_SMALL_WORDS, len(words) / 5):
        if not given and _is_foreign(small, sample):
            return OTHER
        return given or _likeliest([folding.exact(word) for word in words], detect(sample))
    votes, detected = _votes(small), detect(" ".join(small))
    is_nordic = votes["nordic"] > max(votes[OTHER], _LEAST_NORDIC_SHARE * len(small))
    if detected and detected not in NORDIC and (not is_nordic or detected in ("is", "fo")):
        return detected
    if given and not (is_nordic and detected in NORDIC):
        return given
    if given in NORDIC:
        # Norwegian was long written as Danish, so only Swedish is told from the two against the source's word.
        is_swedish = votes["sv"] > votes["not sv"]
        if is_swedish == (NORDIC[given] == "sv") or is_swedish != (detected == "sv"):
            return given
    return detected if detected in NORDIC else _likeliest(small, "")


def _is_foreign(small: list[str], sample: str) -> bool:
    """For a short text: its few small words, or its letters, are of no Scandinavian language."""
    votes = _votes(small)
    return votes[OTHER] > 2 * votes["nordic"] or len(_FOREIGN_LETTER.findall(sample)) > len(sample) / 40


def _sample(text: str) -> str:
    if len(text) <= _SAMPLES * _SAMPLE_LENGTH:
        return text
    return " ".join(text[start : start + _SAMPLE_LENGTH] for start in range(0, len(text), len(text) // _SAMPLES))


def _votes(words: list[str]) -> Counter[str]:
    """How many words are common on one side only: Nordic or other, Swedish or not."""
    votes: Counter[str] = Counter()
    for norwegian, danish, swedish, other in lexicon.commonness([word.replace("aa", "å") for word in words]):
        for name, own, rival in (
            ("nordic", max(norwegian, danish, swedish), other),
            (OTHER, other, max(norwegian, danish, swedish)),
            ("sv", swedish, max(norwegian, danish)),
            ("not sv", max(norwegian, danish), swedish),
        ):
            votes[name] += own >= _COMMON and own > rival + _FAR_COMMONER
    return votes


def _likeliest(words: list[str], detected: str) -> str:
    """For a text too short to detect, or mostly names."""
    if not words:
        return ""
    votes = _votes(words)
    if votes[OTHER] > 2 * votes["nordic"] + 1 + len(words) / 20:
        return detected if detected and detected not in NORDIC else OTHER
    any_spelling = [lexicon.of_any_spelling(key) for key in keys.plain_of_forms(words)]
    totals = [sum(column) for column in zip(*lexicon.commonness([*words, *any_spelling]), strict=True)][:3]
    return _COLUMNS[totals.index(max(totals))]
