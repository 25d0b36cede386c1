"""An answer as it is stored. It holds no quotation: those are read through the gate whenever it is shown."""

from typing import Literal

import msgspec

from search.formats import Format

Kind = Literal["claims", "passages", "unknown", "unclear"]


class Reference(msgspec.Struct, frozen=True):
    is_guidance: bool
    id: int
    address: str
    digest: int


class Claim(msgspec.Struct):
    text: str
    """Empty where a passage is only quoted."""
    quotations: list[Reference]


class Step(msgspec.Struct):
    by: Literal["meaning", "words", "name", "reading"]
    text: str
    route: str
    pages: int


class Answer(msgspec.Struct):
    kind: Kind
    claims: list[Claim] = []
    asked_back: str = ""
    follow_ups: list[str] = []
    steps: list[Step] = []
    seen: list[Reference] = []
    """All that the model has read. What it wrote is shown only while the reader may see these, unchanged."""
    is_fallback: bool = False
    is_partial: bool = False


FORMAT = Format("answer", 1, Answer)
