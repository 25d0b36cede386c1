"""How alike two readings are."""

from collections import Counter

from search import folding
from search.transcript import Transcript


def likeness(one: Transcript, other: Transcript, *, beside: Transcript | None = None, may_grow: bool = False) -> float:
    """The share of their words that they have in common, from 0 to 1.

    Words that are also on the page `beside` them do not count: on a printed form, most are the same on every page.
    `may_grow`: one reading may be the other with more added.
    """
    common = _words(beside) if beside else Counter()
    words, others = _words(one) - common, _words(other) - common
    sizes = words.total(), others.total()
    return (words & others).total() / max(min(sizes) if may_grow else max(sizes), 1)


def _words(transcript: Transcript) -> Counter[str]:
    return Counter(folding.cut(" ".join(transcript.lines)))
