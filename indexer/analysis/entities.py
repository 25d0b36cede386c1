"""A name, date or holding number found in a text."""

from typing import NamedTuple

PERSON, PLACE, ORGANISATION = "person", "place", "organisation"
DATE, PRODUCT, WORK, EVENT, HOLDING = "date", "product", "work", "event", "holding"
TYPES = (PERSON, PLACE, ORGANISATION, DATE, PRODUCT, WORK, EVENT, HOLDING)


class Entity(NamedTuple):
    type: str
    start: int
    end: int
    is_clear: bool = False
    """The context leaves no doubt of its type."""
    value: str = ""
    """A holding's farm and holding number, as "42/7" or "42"."""


class ModelUnavailable(Exception):
    """A model cannot be fetched or loaded. The message is for the operator."""


def without_overlaps(*ranked: list[Entity]) -> list[Entity]:
    """In the text's order. Of two that overlap, the one given first is kept."""
    taken = bytearray(max((entity.end for entities in ranked for entity in entities), default=0))
    kept = []
    for entities in ranked:
        for entity in entities:
            if taken.find(1, entity.start, entity.end) < 0:
                taken[entity.start : entity.end] = b"\1" * (entity.end - entity.start)
                kept.append(entity)
    return sorted(kept, key=lambda entity: entity.start)
