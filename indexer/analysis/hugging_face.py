"""Finds names with the Hugging Face token-classification model that KILDESOK_ENTITY_MODEL names."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from django.conf import settings

from indexer.analysis import cutting, entities
from indexer.analysis.entities import Entity, ModelUnavailable
from search.transcript import MASK

_LABELS = {
    entities.PERSON: r"PERS?|PRS|PERSON\w*",
    entities.PLACE: r"LOC\w*|GPE\w*|PLACE|FAC\w*",
    entities.ORGANISATION: r"ORG\w*|CORP\w*",
    entities.DATE: r"DATE?|TME|TIME",
    entities.PRODUCT: r"PROD\w*|PRO|OBJ",
    entities.WORK: r"WRK|WORK\w*|CREATIVE.WORK|HUMANPROD",
    entities.EVENT: r"EV[TNE]|EVENT",
}
_PREFIX = re.compile(r"(?:([BIESLU])[-_])?(.*)")
_MOST_PIECES = 192  # Such models learn from sentences, and do worse far into a long window.
_WORDS_AT_ONCE = 2000
_CLEAR = 0.98


def prepare() -> None:
    _model(settings.ENTITY_MODEL)


def reads(language: str) -> bool:
    """Whether the model's card names this language."""
    return not _card_languages(settings.ENTITY_MODEL).isdisjoint({language, "multilingual"})


def type_of(label: str) -> str:
    return next((kind for kind, pattern in _LABELS.items() if re.fullmatch(pattern, label, re.IGNORECASE)), "")


def names(text: str) -> list[Entity]:
    found: list[Entity] = []
    for words, spans in _passages(text):
        is_open = False
        for (start, end), (label, certainty) in zip(spans, _labels(words), strict=True):
            prefix, name = _PREFIX.findall(label)[0]
            kind = type_of(name) if text[start] != MASK else ""
            goes_on = is_open and found[-1].type == kind and "\n" not in text[found[-1].end : start]
            if goes_on and prefix not in ("B", "S", "U"):
                found[-1] = found[-1]._replace(end=end, is_clear=found[-1].is_clear and certainty > _CLEAR)
            elif kind and text[start].isalnum():
                found.append(Entity(kind, start, end, certainty > _CLEAR))
            else:
                kind = ""
            is_open = bool(kind) and prefix not in ("E", "L", "S", "U")
    return found


def _passages(text: str) -> Iterator[cutting.Sentence]:
    passage = cutting.Sentence([], [])
    for words, spans in cutting.sentences(text):
        if len(passage.words) > _WORDS_AT_ONCE:
            yield passage
            passage = cutting.Sentence([], [])
        passage.words.extend(words)
        passage.spans.extend(spans)
    if passage.words:
        yield passage


def _labels(words: list[str]) -> list[tuple[str, float]]:
    """A word has the label of its first piece, in the window where that stands furthest from an edge."""
    tokenizer, model = _model(settings.ENTITY_MODEL)
    import torch

    length = min(tokenizer.model_max_length, _MOST_PIECES)
    options = {"is_split_into_words": True, "truncation": True, "return_overflowing_tokens": True}
    windows = tokenizer(words, max_length=length, stride=length // 4, **options)
    labels, margins = [("O", 1.0)] * len(words), [-1] * len(words)
    for n, pieces in enumerate(windows["input_ids"]):
        with torch.inference_mode():
            certainties, chosen = model(input_ids=torch.tensor([pieces])).logits[0].softmax(1).max(1)
        owners = windows.word_ids(n)
        for place, word in enumerate(owners):
            margin = min(place, len(pieces) - place)
            if word is not None and (not place or owners[place - 1] != word) and margin > margins[word]:
                labels[word] = model.config.id2label[int(chosen[place])], float(certainties[place])
                margins[word] = margin
    return labels


@cache
def _model(name: str) -> tuple[Any, Any]:
    try:
        import torch  # noqa: F401 - without it, transformers fails later and less plainly
        from transformers import AutoModelForTokenClassification, AutoTokenizer
    except ImportError as error:
        advice = "Install them with: pip install 'kildesok[huggingface]'"
        raise ModelUnavailable(f"KILDESOK_ENTITY_MODEL needs torch and transformers. {advice}") from error
    options = {"cache_dir": settings.LEXICON_ROOT / "huggingface", "trust_remote_code": False}
    try:
        tokenizer = AutoTokenizer.from_pretrained(name, add_prefix_space=True, **options)
        model = AutoModelForTokenClassification.from_pretrained(name, **options).eval()
    except Exception as error:  # The hub, the tokenizer and torch share no kind of error.
        cause = str(error).strip().partition("\n")[0]
        raise ModelUnavailable(f"KILDESOK_ENTITY_MODEL: could not load {name} ({cause}).") from error
    if not any(type_of(_PREFIX.findall(label)[0][1]) for label in model.config.id2label.values()):
        raise ModelUnavailable(f"KILDESOK_ENTITY_MODEL: {name} has no label for a person, place or other name.")
    return tokenizer, model


@cache
def _card_languages(name: str) -> set[str]:
    _model(name)
    from huggingface_hub import hf_hub_download, metadata_load

    try:
        own = Path(name) / "README.md"
        cache_dir = settings.LEXICON_ROOT / "huggingface"
        card = metadata_load(own if own.exists() else hf_hub_download(name, "README.md", cache_dir=cache_dir))
    except OSError, ValueError:
        return set()
    listed = (card or {}).get("language") or []
    return {listed} if isinstance(listed, str) else set(map(str, listed))
