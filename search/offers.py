"""The spellings that a reader is shown: those found, those near a word with no hits, and those that a word may become.

The vocabulary only proposes. A form is shown when it has been counted on pages that the reader may see.
"""

import re
from typing import NamedTuple

from rapidfuzz.distance import OSA

from search import folding, parsing, tallying
from search.gate import Gate, Reader
from search.query import All, Phrase, Query, Word, words_of
from search.retrieval import Filters
from search.searching import Search, common_among
from search.spellings import choosing, expansion, patronymics, vocabulary

_LAST_WORD = re.compile(r"(?<![^\W_])(?!(?:OR|NOT|AND)$)[^\W_]{2,}$")
_MOST_DOUBTFUL = 25
_MOST_NEAR, _MOST_SUGGESTED = 6, 8


class Spelling(NamedTuple):
    word: str
    form: str
    pages: int
    is_on: bool
    is_likely: bool

    @property
    def label(self) -> str:
        return self.form.replace(patronymics.JOINER, " ")


def found(search: Search, filters: Filters, gate: Gate) -> tuple[list[Spelling], bool]:
    """For each word its spellings, with the pages that each would give by itself; and whether some went uncounted."""
    offered = {}
    for word in _typed(search):
        used = search.forms[word]
        offered[word] = tuple(dict.fromkeys([*used, *search.likelihoods[word]]))[: len(used) + _MOST_DOUBTFUL]
    spellings: dict[tuple[str, str], Spelling] = {}
    tally = tallying.count(search, offered, filters, gate)
    for (word, form), pages in tally.pages.items():
        is_likely = search.likelihoods[word][form] >= choosing.LIKELY
        spellings.setdefault((word.form, form), Spelling(word.form, form, pages, form in search.forms[word], is_likely))
    return list(spellings.values()), tally.is_partial


def near(search: Search, filters: Filters, reader: Reader) -> list[Spelling]:
    """For a search with no hits: what any one of its words could be changed to, to give some."""
    words = [word for word in _typed(search) if word.form.isalpha()]
    offered = {word: expansion.neighbours(word.form, reader)[:_MOST_DOUBTFUL] for word in words}
    return _likest(tallying.count(search, offered, filters, reader.gate()))[:_MOST_NEAR]


def apart(search: Search, filters: Filters, reader: Reader) -> list[Spelling]:
    """For a search that no one change can save: each word by itself, or the likest to it that has hits.

    The word is of no type. Names and pins that are chosen stay, as filters do.
    """
    words = [word for word in _typed(search) if word.form.isalpha()][:_MOST_NEAR]
    gate, spellings = reader.gate(), []
    chosen = {word: forms for word, forms in search.forms.items() if word.kind in ("name", "pin")}
    is_simplest = len(search.forms) - len(chosen) == 1 and not any(word.kind for word in words)
    for typed in () if is_simplest else words:
        own, word = search.sure[typed], typed._replace(kind="")
        offered = {word: tuple(dict.fromkeys(own + expansion.neighbours(word.form, reader)[:_MOST_DOUBTFUL]))}
        alone = Search(Query(All(tuple(Phrase((one,)) for one in (word, *chosen)))), {word: (), **chosen})
        likest = _likest(tallying.count(alone, offered, filters, gate))
        spellings += ([one for one in likest if one.form in own] or likest)[:1]
    return spellings


def _typed(search: Search) -> list[Word]:
    return [word for word in words_of(search.query.root, only_marked=True) if not word.is_literal]


def _likest(tally: tallying.Tally) -> list[Spelling]:
    spellings = [Spelling(word.form, form, pages, False, False) for (word, form), pages in tally.pages.items()]
    return sorted(spellings, key=lambda one: OSA.distance(one.word, one.form))


def completions(text: str, filters: Filters, reader: Reader) -> list[tuple[str, int]]:
    """The text with its last word completed, and the pages that have that word."""
    if len(text) > parsing.LONGEST_QUERY or not (last := _LAST_WORD.search(text)):
        return []
    start = folding.exact(last[0])
    word = Word(start + "*", kind=parsing.kind_at_end(text))
    if word.is_literal:
        return []
    # Few of the archive's commonest are in any one source, or are names.
    most = tallying.MOST_FORMS if filters.terms or word.kind else 5 * _MOST_SUGGESTED
    forms = tuple(vocabulary.beginning_with(start, reader, most))
    search = Search(Query(Phrase((word,))), {word: ()}, pages=common_among([forms]))
    counts = tallying.count(search, {word: forms}, filters, reader.gate()).pages
    return [(text + form[len(start) :], pages) for (_, form), pages in counts.items()][:_MOST_SUGGESTED]
