"""Detects the language of a source that names none."""

from functools import cache
from typing import Any

from search.models import Source, Text

_PAGES_SAMPLED = 24
_CHARACTERS_A_PAGE = 1000
_LEAST_TEXT = 80
_LEAST_CERTAINTY = 0.5
# Old spelling and misreadings pull a free choice towards dialects that no archive here holds.
_LIKELY = (
    "da",
    "no",
    "nn",
    "sv",
    "fi",
    "se",
    "is",
    "fo",
    "de",
    "nl",
    "en",
    "fr",
    "la",
    "it",
    "es",
    "pl",
    "ru",
    "et",
)


def of(source: Source) -> str:
    """From pages all through it: a volume may open with a piece in another language."""
    numbers = range(1, source.page_count + 1, max(source.page_count // _PAGES_SAMPLED, 1))
    texts = Text.objects.filter(page__source=source, page__number__in=numbers).order_by("page__number")
    return detect(" ".join(" ".join(text.transcript.lines)[:_CHARACTERS_A_PAGE] for text in texts))


def detect(text: str) -> str:
    """Its code; or nothing, if the text is too short or unclear to tell."""
    letters = " ".join(word for word in text.split() if word.isalpha())
    if len(letters) < _LEAST_TEXT:
        return ""
    language, certainty = _identifier().classify(letters)
    return str(language) if certainty >= _LEAST_CERTAINTY else ""


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(_LIKELY)
    return identifier
