"""Puts a passage in today's spelling before it is embedded, as models have read little else."""

import re
from functools import lru_cache

from indexer.analysis import languages, modernising
from indexer.analysis.modernising import Style
from search import folding
from search.spellings import keys, lexicon

_COLUMNS = {"nb": 0, "da": 1, "sv": 2}
_IN_USE = 3.0
# Both lists are model-written. The first is what machines make of Fraktur; the second, Danish that has gone out of use.
_MISREADINGS = [
    pair.split(">")
    for pair in """s>ø ff>sk ce>æ oe>æ o>ø d>ø f>s s>f c>e e>æ n>u u>n l>t l>k t>k r>t i>t b>h h>b z>g v>d""".split()
]
_OLD_WORDS = dict(
    pair.split(">")
    for pair in """ere>er vare>var haver>har bleve>blev kunde>kunne skulde>skulle vilde>ville
    ei>ikke ey>ikke ej>ikke thi>for udi>i
    hvo>hvem eder>jer faae>få faaer>får gaae>gå gaaer>går staae>stå staaer>står see>se seer>ser skee>ske
    skeer>sker troe>tro troer>tror veed>ved giøre>gøre giør>gør meer>mere""".split()
)


def style_of(text: str, given: str, year: int | None) -> Style | None:
    language = languages.NORDIC.get(languages.of(text, given))
    return modernising.style_of(text, language, year) if language else None


def as_written_today(text: str, style: Style | None) -> str:
    text = folding.typed(text)
    return folding.PART.sub(lambda part: _word(part[0], style), text) if style else text


@lru_cache(maxsize=100_000)
def _word(word: str, style: Style) -> str:
    if not (style.is_old and word.isalpha()):
        return word
    column, small = _COLUMNS[style.nearest_language], word.lower()
    if small in _OLD_WORDS and style.capitalises_nouns:
        return _OLD_WORDS[small]
    readings = [small]
    if len(small) > 3:
        readings += [
            small[: found.start()] + meant + small[found.end() :]
            for read, meant in _MISREADINGS
            for found in re.finditer(read, small)
        ]
    known = lexicon.commonness(list(map(lexicon.of_any_spelling, keys.plain_of_forms(readings))))
    commonness = [row[column] for row in known]
    if not commonness[0] and max(commonness) >= _IN_USE:
        word = readings[commonness.index(max(commonness))]
    return modernising.modern(word, style)
