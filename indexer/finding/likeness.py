"""How alike two readings are."""

from collections import Counter

from search import folding
from search.transcript import Transcript


def likeness(one: Transcript, other: Transcript) -> float:
    """The share of their words that they have in common, from 0 to 1."""
    words, others = (Counter(folding.cut(" ".join(transcript.lines))) for transcript in (one, other))
    return (words & others).total() / max(words.total(), others.total(), 1)
