"""Finds the names, dates and holding numbers in texts. The models load when they are first needed."""

import threading
from collections.abc import Sequence

from django.conf import settings

from indexer.analysis import dates, fetching, holdings, hugging_face, languages
from indexer.analysis.entities import Entity, ModelUnavailable, without_overlaps
from search.spellings import lexicon

__all__ = ["ModelUnavailable", "language_of", "prepare", "recognise"]

_LOCK = threading.Lock()  # The models and their caches serve one thread at a time.


def prepare() -> None:
    """Fetches what is missing."""
    lexicon.prepare()
    if settings.ENTITY_MODEL:
        hugging_face.prepare()
    else:
        for language in fetching.LANGUAGES:
            fetching.pipeline(language)


def language_of(text: str, given: str) -> str:
    """The language to analyse a page in, `given` being its source's code. Nothing, if no model reads it."""
    with _LOCK:
        language = languages.of(text, given)
        is_read = language in languages.NORDIC or (settings.ENTITY_MODEL and hugging_face.reads(language))
    return language if is_read else ""


def recognise(texts: Sequence[str], language: str, year: int | None = None) -> list[list[Entity]]:
    """Each text's entities, in order. `language` is what `language_of` gave. No entity crosses a line break."""
    if not language:
        return [[] for _ in texts]
    with _LOCK:
        found = _names(texts, language, year)
    return [_with_numbers(text, names) for text, names in zip(texts, found, strict=True)]


def _with_numbers(text: str, names: list[Entity]) -> list[Entity]:
    dated = dates.find(text)
    # A month can pass for a name, but a longer name may well hold a date.
    inside = {position for date in dated for position in range(date.start, date.end)}
    names = [name for name in names if not (name.start in inside and name.end - 1 in inside)]
    return without_overlaps(holdings.find(text), names, dated)


def _names(texts: Sequence[str], language: str, year: int | None) -> list[list[Entity]]:
    if settings.ENTITY_MODEL:
        return [hugging_face.names(text) for text in texts]
    from indexer.analysis import tagging

    try:
        return tagging.names(texts, languages.NORDIC[language], year)
    except (OSError, EOFError) as error:
        advice = f"Delete the folders *_core_news_md-* in {settings.LEXICON_ROOT}, and they are fetched again."
        raise ModelUnavailable(f"A name model could not be loaded ({error}). {advice}") from error
