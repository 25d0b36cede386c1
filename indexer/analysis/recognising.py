"""Finds the names, dates and holding numbers in texts."""

import threading
from collections.abc import Sequence
from functools import cache
from typing import Any

from indexer.analysis import fetching, holdings
from indexer.analysis.entities import MASK, Entity, ModelUnavailable, without_overlaps
from indexer.describing.language import detect

__all__ = ["ModelUnavailable", "language_of", "prepare", "recognise"]
_MODELS = {"no": "nb", "nb": "nb", "nn": "nb", "da": "da", "sv": "sv"}
_TYPES = {"PER": "person", "PRS": "person", "LOC": "place", "GPE_LOC": "place", "GPE_ORG": "place"}
_TYPES |= {"ORG": "organisation", "TME": "date"}
_LOCK = threading.Lock()


def prepare() -> None:
    for language in fetching.LANGUAGES:
        fetching.pipeline(language)


def language_of(text: str, given: str) -> str:
    language = detect(text) or given
    return language if language in _MODELS else ""


def recognise(texts: Sequence[str], language: str, year: int | None = None) -> list[list[Entity]]:
    with _LOCK:
        return [
            without_overlaps(
                holdings.find(doc.text),
                [
                    Entity(_TYPES[one.label_], one.start_char, one.end_char)
                    for one in doc.ents
                    if one.label_ in _TYPES and MASK not in one.text and "\n" not in one.text
                ],
            )
            for doc in _pipeline(_MODELS[language]).pipe(texts)
        ]


@cache
def _pipeline(language: str) -> Any:
    import spacy

    return spacy.load(fetching.pipeline(language), enable=["ner"])
