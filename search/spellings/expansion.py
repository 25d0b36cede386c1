"""The forms that one word of a query may take, each with its likelihood, the likeliest first."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import product

from rapidfuzz.distance import OSA

from search.gate import Reader
from search.query import Word
from search.spellings import choosing, vocabulary, wanting
from search.spellings.wanting import Probe

_MOST_SCANNED = 1000
_MOST_REMEMBERED = 3000
_ALIKE = (("å", "aa"), ("æ", "ä"), ("ø", "ö"), ("v", "w"))


def of(words: Iterable[Word], reader: Reader, *, is_exact: bool) -> dict[Word, Mapping[str, float]]:
    version = None
    found: dict[Word, Mapping[str, float]] = {}
    for word in words:
        if word.is_literal or (is_exact and not (word.is_pattern or word.edits)):
            found[word] = {word.form: 1.0}
        else:
            version = version or vocabulary.version()
            found[word] = _expanded(word._replace(kind=""), reader, is_exact, version)
    return found


@lru_cache(maxsize=_MOST_REMEMBERED)
def _expanded(word: Word, reader: Reader, is_exact: bool, version: object) -> Mapping[str, float]:
    """A reader asks for the same word again with every page of results, and every page that is opened."""
    if word.is_pattern:
        patterns = [word.form] if is_exact else _alike(word.form)
        return dict.fromkeys(vocabulary.like(patterns, reader, _MOST_SCANNED), 1)
    typed = {word.form: 1.0}
    if any(map(str.isnumeric, word.form)) or word.edits == 0:
        return typed
    if word.edits:
        near = vocabulary.within(word.form, word.edits, reader, _MOST_SCANNED)
        edits = {form: OSA.distance(word.form, form) for form in near if not form.isdigit()}
        return typed | {form: 1.0 for form in sorted(edits, key=edits.__getitem__) if edits[form] <= word.edits}
    want = wanting.wanted(word.form, in_phrase=word.in_phrase)
    candidates, equivalents = vocabulary.candidates(want, reader)
    if equivalents:
        want = wanting.wanted(word.form, equivalents, in_phrase=word.in_phrase)
        candidates, _ = vocabulary.candidates(want, reader)
    return typed | choosing.choose(want, candidates)


def neighbours(form: str, reader: Reader) -> tuple[str, ...]:
    """Forms that look like it, the likest first, whether or not they are the same word."""
    want = wanting.wanted(form)
    key = want.word.loose
    wide = want._replace(probes=[Probe(form, key, key[:2], key[-2:], 1 + (len(key) > 4))] if len(key) > 2 else [])
    likelihoods = _expanded(Word(form), reader, False, vocabulary.version())
    others = sorted(vocabulary.candidates(wide, reader)[0], key=lambda one: (OSA.distance(form, one.form), -one.pages))
    near = [one.form for one in others if OSA.distance(form, one.form) <= 2 and one.form.isalpha()]
    return tuple(one for one in dict.fromkeys([*likelihoods, *near]) if one != form)


def _alike(pattern: str) -> list[str]:
    """A pattern has no spellings of its own, but these letters stand for each other everywhere."""
    patterns = [pattern]
    for one, other in _ALIKE:
        patterns += [old.replace(a, b) for old, (a, b) in product(patterns, ((one, other), (other, one))) if a in old]
    return list(dict.fromkeys(patterns))
