"""Detects the language of a source that names none."""

from functools import cache
from typing import Any

from indexer.serving import Served
from search.transcript import Transcript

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


class Sample:
    """Text from pages all through a source: a volume may open with a piece in another language."""

    def __init__(self, pages: int) -> None:
        self._stride, self._seen = max(pages // _PAGES_SAMPLED, 1), 0
        self._texts: list[str] = []

    def add(self, page: Served) -> None:
        if self._seen % self._stride == 0:
            self._texts.append(" ".join(Transcript.unpack(page.packed).lines)[:_CHARACTERS_A_PAGE])
        self._seen += 1

    def language(self) -> str:
        return detect(" ".join(self._texts))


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
