"""Decides whether what a model wrote may be shown."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from portal.answers import endpoint, facts, phrasing, stems
from portal.answers.references import Quotation
from search import folding
from search.meaning import finding, passages
from search.meaning.passages import Passage

_SHORTEST_QUOTE, _LONGEST_QUOTE, _MOST_QUOTES = 3, 80, 3  # words, words, and for a claim
_LONGEST_CLAIM, _LONGEST_QUESTION = 400, 200  # characters
_LEAST_LIKENESS = 0.3
_OWN_NUMBERING = re.compile(r" ?[\[(]P?\d{1,2}(?:[,; ]+P?\d{1,2})*[\])](?=[ .,\[]|$)")
# A full stop may stand in a number or after a day, but must not end a statement.
_ONE_QUESTION = re.compile(r"(?:[^.!?:;]|(?<=\d)\.(?=\d| [a-zæøåäö]))+\?")


class Checked(NamedTuple):
    text: str
    quotations: list[Quotation]


def claim(proposed: endpoint.Claim, shown: Mapping[str, Quotation], questions: Sequence[str]) -> Checked | str:
    """The claim with the page's own words, or why it is dropped."""
    text, quotations = _OWN_NUMBERING.sub("", phrasing.tidy(proposed.text[:_LONGEST_CLAIM])).strip(), []
    if not 0 < len(proposed.cites) <= _MOST_QUOTES or not folding.cut(text) or len(proposed.text) > _LONGEST_CLAIM:
        return f"it must be one short sentence, with one to {_MOST_QUOTES} quotes."
    for cited in proposed.cites:
        if not ((passage := shown.get(cited.passage)) and (quotation := locate(cited.quote, passage))):
            return f"a quote is not {_SHORTEST_QUOTE} or more words that follow each other in the passage named."
        quotations.append(quotation)
    quoted = [one.text for one in quotations]
    if missing := facts.unsupported(text, quoted, questions):
        return f"its quotes do not have: {', '.join(missing)}. Any word with a capital counts as a name."
    if fault := phrasing.fault(text, quoted):
        return fault
    if not _is_about(text, " ".join(quoted)):
        return "its quotes are about something else."
    return Checked(text, list(dict.fromkeys(quotations)))


def question(proposed: str, given: Sequence[str]) -> str:
    """Empty, unless it is one short question that brings in no name or number of its own."""
    if len(proposed) > _LONGEST_QUESTION or not _ONE_QUESTION.fullmatch(text := phrasing.tidy(proposed)):
        return ""
    return "" if not folding.cut(text) or facts.unsupported(text, given, given) or phrasing.fault(text, given) else text


def locate(quote: str, passage: Quotation) -> Quotation | None:
    """On the passage's page, whatever the capitals, signs and line breaks. If it stands twice, the nearer counts."""
    wanted = folding.cut(quote[: 30 * _LONGEST_QUOTE])
    if not _SHORTEST_QUOTE <= len(wanted) <= _LONGEST_QUOTE:
        return None
    parts = [(form, word) for word in passage.within.whole_words for form in folding.cut(word.text)]
    found = [
        Passage(passage.within, parts[start][1].first, parts[start + len(wanted) - 1][1].last)
        for start in facts.places_of(wanted, [form for form, _ in parts])
    ]
    best = min(found, key=lambda one: max(passage.first - one.first, one.last - passage.last, 0), default=None)
    return best and passages.at(best.within, best.address)  # Across a table's rows of dots, it is too long for a link.


def _is_about(text: str, quoted: str) -> bool:
    """It catches a claim that is hung on any quotation at hand, but not one that twists it."""
    if stems.share(stems.telling(text), quoted) >= 0.5:
        return True
    model = finding.model()
    return bool(model and model.likeness(float(model.question(text) @ model.passage(quoted))) >= _LEAST_LIKENESS)
