"""Describes what the analyze call takes and answers."""

from typing import Any

from ninja import Schema

from indexer.analysis import letters
from portal.api.schemas import Problem
from search.transcript import Box


class Located(Schema):
    text: str
    start: int
    end: int
    page: int | None = None
    boxes: list[Box] | None = None


class AnalysedEntity(Located):
    type: str
    value: str | None = None


class IdentityNumber(Located):
    kind: str
    is_sure: bool


class LetterDate(Located):
    value: str | None


class Classified(Schema):
    label: str
    scores: dict[str, float]


class Analysis(Schema):
    language: str | None
    text: str | None = None
    entities: list[AnalysedEntity] | None = None
    identity_numbers: list[IdentityNumber] | None = None
    classes: dict[str, Classified | None] | None = None
    title: Located | None = None
    date: LetterDate | None = None
    sender: Located | None = None
    recipient: Located | None = None
    case_officer: Located | None = None


USUAL = ("entities", "identity_numbers")
PREDICTIONS = (*USUAL, "classes", "letter", *letters.PARTS)
RESPONSES = {200: Analysis, **dict.fromkeys((400, 401, 411, 413, 503), Problem)}
_OPTIONS = {
    "language": {"type": "string", "description": "A code such as no, da or sv. Detected if left out."},
    "predict": {
        "type": "array",
        "items": {"type": "string"},
        "description": f"Any of {', '.join(PREDICTIONS)}, or a classifier's name. The first two, if left out.",
    },
}
_FILE = {"type": "string", "format": "binary", "description": "An ALTO, PAGE or hOCR file."}
DESCRIPTION: dict[str, Any] = {
    "requestBody": {
        "required": True,
        "content": {
            "application/json": {
                "schema": {"type": "object", "properties": {"text": {"type": "string"}, "file": _FILE, **_OPTIONS}}
            },
            "multipart/form-data": {"schema": {"type": "object", "properties": {"file": _FILE, **_OPTIONS}}},
            "application/xml": {"schema": _FILE},
        },
    }
}
