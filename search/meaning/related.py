"""Words that this archive uses as it uses those of a search, with the pages that each would find."""

from collections import defaultdict

from search import tallying
from search.gate import Gate
from search.models import RelatedWords
from search.query import Phrase, Query, Word, words_of
from search.retrieval import Filters
from search.searching import Search, common_among

_MOST_WORDS, _MOST_OFFERED = 3, 8


def to(search: Search, filters: Filters, gate: Gate) -> list[tuple[str, int]]:
    """A word is known by the forms that it surely has, as it may be typed in today's spelling."""
    words = [word for word in words_of(search.query.root, only_marked=True) if word.form.isalpha() and not word.kind]
    forms = [form for word in words[:_MOST_WORDS] for form in search.sure[word]]
    known = RelatedWords.objects.in_bulk(forms)
    # What was learned around a word that has since been closed or masked must not tell that it is there.
    in_sight = _counts(tuple(known), Filters(), gate)
    votes: defaultdict[str, float] = defaultdict(float)
    for form, pages in in_sight.items():  # Little is learned of a rare form.
        for place, other in enumerate(known[form].related, 3):
            votes[other] += pages / place
    searched = {form for own in search.likelihoods.values() for form in own}
    offered = tuple(sorted(votes.keys() - searched, key=lambda form: (-votes[form], form))[: 2 * _MOST_OFFERED])
    counts = _counts(offered, filters, gate)
    return [(form, counts[form]) for form in offered if form in counts][:_MOST_OFFERED]


def _counts(forms: tuple[str, ...], filters: Filters, gate: Gate) -> dict[str, int]:
    word = Word("*")
    alone = Search(Query(Phrase((word,))), {word: ()}, pages=common_among([forms]))
    return {form: pages for (_, form), pages in tallying.count(alone, {word: forms}, filters, gate).pages.items()}
