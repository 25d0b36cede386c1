"""Gives the archive's words vectors of their own, so that a question's word finds the one that the clerk used."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import compress

from indexer.analysis.modernising import Style
from indexer.meaning import updating
from search import database
from search.meaning import vectors, wording
from search.meaning.embedder import Embedder
from search.spellings import lexicon

_MOST_WORDS, _MOST_FORMS, _LEAST_PAGES = 30_000, 6, 2
_FUNCTION_WORD = 5.7
_AT_ONCE = 500


def renew(pages: Iterable[tuple[list[str], Style | None]], model: Embedder) -> None:
    """A word is known by today's spelling, and must be in use today. Those that have vectors keep them."""
    counts, styles, size = Counter[str](), dict[str, Style | None](), 0
    for forms, style in pages:
        counts.update(set(forms))
        styles |= dict.fromkeys(set(forms) - styles.keys(), style)
        size += 1
    by_word: defaultdict[str, list[str]] = defaultdict(list)
    for form, _ in counts.most_common(5 * _MOST_WORDS):
        by_word[updating.as_written_today(form, styles[form])].append(form)
    totals = Counter({word: sum(map(counts.__getitem__, forms)) for word, forms in by_word.items() if len(word) > 2})
    words = [word for word, total in totals.most_common() if total >= _LEAST_PAGES]
    in_use = (0 < max(row) < _FUNCTION_WORD for row in lexicon.commonness(words))
    words = list(compress(words, in_use))[:_MOST_WORDS]
    database.rows("DELETE FROM search_word WHERE word NOT IN (SELECT unnest(%s::text[]))", [words])
    for start in range(0, len(words), _AT_ONCE):
        some = words[start : start + _AT_ONCE]
        known = dict(database.rows("SELECT word, vector::text FROM search_word WHERE word = ANY(%s::text[])", [some]))
        new = ((word, model.word(word)) for word in some if word not in known)
        known |= {word: vectors.written(vector) for word, vector in new if vector is not None}
        some = list(known)
        database.rows(
            """INSERT INTO search_word SELECT word, string_to_array(forms, ' '), rarity, vector
               FROM unnest(%s::text[], %s::text[], %s::float[], %s::text[]::halfvec[])
                   AS new (word, forms, rarity, vector)
               ON CONFLICT (word) DO UPDATE SET forms = excluded.forms, rarity = excluded.rarity""",
            [
                some,
                [" ".join(by_word[word][:_MOST_FORMS]) for word in some],
                [wording.rarity(totals[word], size) for word in some],
                list(known.values()),
            ],
        )
