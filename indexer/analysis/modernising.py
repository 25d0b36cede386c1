"""Tells old spelling from new, and gives an old word as it is written today. The rules are model-written."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from indexer.analysis import vectors
from search import folding
from search.spellings import keys, lexicon

_DANISH = r"[a-zæø]*(?:aa|qv|ii[dlnsv]|uu[lns])[a-zæø]*|kunde|skulde|vilde|bleve|[Tt]hi|hvo|udi|Paa|Saa|Aar"
_OLD_WORD = {
    "da": re.compile(rf"\b(?:{_DANISH}|Kj[æe]re|[a-zæø]*(?:[gk][ij][æøe]|øi)[a-zæø]+|[nv]?ei|s?ee[nrt]?|veed|ere)\b"),
    "nb": re.compile(rf"\b(?:{_DANISH}|[Aa]f|[dms]ig|hvad|ud|op|ind|havde)\b(?<!kunde)(?<!vilde)"),
    "sv": re.compile(
        r"\b(?:[Aa]f\w*|[Hh][vw]\w+|[a-zåäö]*(?:f[vw]|q[vw]|dt\b|ß)\w*|w(?!e[be]|ww)[a-zåäö]+|äro|voro|hava|blevo|hrr?)\b"
        r"(?<![Aa]ffär)(?<![Aa]ffären)(?<!Afrika)"
    ),
}
_AFTER_A_SMALL_WORD = re.compile(r"\b[a-zæøå]+ ([A-ZÆØÅ][a-zæøå]+)\b(?! [A-ZÆØÅ])")
_OLD_NOUN_OR_NAME = re.compile(r"\b(?:[A-Z][a-zæø]*(?:aa|uu)|[GK]i[øæ]|Qv)[a-zæø]{4,}\b")
_SILENT_E = re.compile("[iyø]e$")
_SAMPLED = 20_000
_WORDS_TO_AN_OLD_ONE = 100
_LISTED_WORDS = 80_000
_COLUMNS = {"nb": 0, "da": 1, "sv": 2}
_FAR_COMMONER = 0.8


class Style(NamedTuple):
    language: str
    """nb, da or sv."""
    is_old: bool

    @property
    def capitalises_nouns(self) -> bool:
        return self.is_old and self.language != "sv"

    @property
    def nearest_language(self) -> str:
        """Old Norwegian is written Danish."""
        return "da" if self.capitalises_nouns else self.language


def style_of(text: str, language: str, year: int | None = None) -> Style:
    """The year settles only a text with nothing to go by, such as a table of names."""
    text = text[:_SAMPLED]
    words, old = len(text.split()), len(_OLD_WORD[language].findall(text))
    if language == "sv":
        return Style(language, old * _WORDS_TO_AN_OLD_ONE > words or (year or 9999) < 1907)
    nouns = sum(map(is_common_word, _AFTER_A_SMALL_WORD.findall(text)))
    old += nouns * (nouns * 20 > words and nouns > (language == "nb"))
    old += sum(is_common_word(respelled(word, Style(language, True))) for word in _OLD_NOUN_OR_NAME.findall(text))
    new = text.count("å")
    return Style(language, (old > new and old * _WORDS_TO_AN_OLD_ONE > words) or (not new and (year or 9999) < 1917))


def in_ordinary_letters(word: str) -> str:
    if word.isascii():
        return word.replace("=", "-")
    folded = folding.exact(word.replace("⸗", "-").replace("¬", "-")) or word
    return word if folded == word.lower() else _cased_like(word, folded)


@lru_cache(maxsize=50_000)
def respelled(word: str, style: Style) -> str:
    """Kjærlighed gives Kærlighed, and hwilken gives vilken. Capitals stay."""
    word = in_ordinary_letters(word)
    language, small = style.nearest_language, word.lower()
    if "-" in word and word[1:] == small[1:]:  # It may have been broken at a line's end.
        whole = lexicon.of_any_spelling(_key(small.replace("-", "")))
        if lexicon.commonness([whole])[0][_COLUMNS[language]]:
            word, small = word.replace("-", ""), small.replace("-", "")
    if not style.is_old or not word.isalpha() or len(word) < 2:
        return word
    # Lyngbye, Sympathie and Tunøe end in a silent e.
    stem = small[:-1] if _SILENT_E.search(small) and len(small) > 5 else small
    commonest = _commonest(language).get(_key(small)) or _commonest(language).get(_key(stem), small)
    as_written, today = (row[_COLUMNS[language]] for row in lexicon.commonness([small, commonest]))
    is_a_name = word != small and vectors.listed("da").rank(word) < 30_000 and "aa" not in small
    if today > as_written + _FAR_COMMONER and not is_a_name:
        return _cased_like(word, commonest)
    return word if word != small or language == "sv" else word.replace("aa", "å")


def modern(word: str, style: Style) -> str:
    """Respelled, and without a capital that it has only for being a noun."""
    word = respelled(word, style)
    if word.isupper() and len(word) > 4:
        word = word.title()
    return word.lower() if style.capitalises_nouns and len(word) > 1 and is_common_word(word) else word


@lru_cache(maxsize=50_000)
def is_common_word(word: str) -> bool:
    """Whether Danish today has it more often without a capital than with."""
    danish = vectors.listed("da")
    return danish.rank(word.lower()) < danish.rank(word.capitalize())


def _cased_like(word: str, small: str) -> str:
    return small.upper() if word.isupper() else small.title() if word[0].isupper() else small


@lru_cache(maxsize=50_000)
def _key(small: str) -> str:
    return keys.plain_of_forms([small])[0]


@cache
def _commonest(language: str) -> dict[str, str]:
    import wordfreq

    words = [word for bucket in wordfreq.get_frequency_list(language) for word in bucket][_LISTED_WORDS::-1]
    return dict(zip(keys.plain_of_forms(words), words, strict=True))
