"""Writes a query in OpenSearch's language."""

from itertools import permutations
from typing import Any, assert_never

from search.query import All, Condition, Forms, HasTable, Near, Node, OneOf, Phrase, share_forms
from search.searching import Search

Clause = dict[str, Any]
# Each is more than all below it can add up to, and the last is more than any score.
_PREFERRED, _EXACT, _CLOSE, _SURE = 8000, 4000, 2000, 1000
_MOST_SCORED = 12  # Scoring more forms than this costs time, and tells little.


def ranked(search: Search) -> Clause:
    """The parts of a bool query."""
    query, forms, as_typed, sure = search.query, search.forms, search.as_typed, search.sure
    boosted = [(clause(node, forms), _PREFERRED) for node in query.preferred]
    if query.close:
        boosted.append((clause(query.close, sure), _CLOSE))
    if as_typed != forms:
        boosted.append((clause(query.root, as_typed), _EXACT))
    # Of one word, the forms that are scored come before the others as it is.
    is_settled = query.root == Phrase((*forms,)[:1]) and all(sure[one] == forms[one][:_MOST_SCORED] for one in forms)
    if sure != forms and sure != as_typed and not is_settled:
        boosted.append((clause(query.root, sure), _SURE))
    parts: Clause = {"must": clause(query.root, forms)}
    if boosted:
        parts["should"] = [{"constant_score": {"filter": one, "boost": boost}} for one, boost in boosted]
    return parts


def clause(node: Node, forms: Forms) -> Clause:
    match node:
        case Phrase(words) | Near(words) if not all(map(forms.__getitem__, words)):
            return {"match_none": {}}
        case Phrase([word]) if len(forms[word]) > _MOST_SCORED:
            scored, rest = forms[word][:_MOST_SCORED], forms[word][_MOST_SCORED:]
            return any_of([clause(node, {word: scored}), {"terms": {"text": word.tokens(rest), "boost": 0}}])
        case Phrase(words):
            return {"match_phrase": {"text": " ".join(["|".join(word.tokens(forms[word])) for word in words])}}
        case Near(words, distance):
            # In any order, Lucene lets one word on the page stand for two that share a form.
            is_ordered = share_forms(node, forms)
            orders = dict.fromkeys(permutations(words)) if is_ordered else [words]
            spans = ([_span(word.tokens(forms[word])) for word in order] for order in orders)
            return any_of([{"span_near": {"clauses": one, "slop": distance, "in_order": is_ordered}} for one in spans])
        case All(parts):
            return {"bool": {"must": [clause(part, forms) for part in parts]}}
        case OneOf(parts):
            return any_of([clause(part, forms) for part in parts])
        case Condition(part, holds):
            return {"bool": {"filter" if holds else "must_not": clause(part, forms)}}
        case HasTable():
            return {"term": {"has_table": True}}
    assert_never(node)


def any_of(clauses: list[Clause]) -> Clause:
    return clauses[0] if len(clauses) == 1 else {"bool": {"should": clauses}}


def _span(forms: tuple[str, ...]) -> Clause:
    return {"span_or": {"clauses": [{"span_term": {"text": form}} for form in forms]}}
