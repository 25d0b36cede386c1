"""When two mentions are of the same name, and the tokens by which they are found."""

from functools import lru_cache

from django.utils.translation import gettext_lazy as _
from xxhash import xxh3_64_intdigest

from search import folding
from search.spellings import keys
from search.transcript import Named

TYPES = {
    "person": _("People"),
    "place": _("Places"),
    "organisation": _("Organisations"),
    "holding": _("Holding numbers"),
    "date": _("Dates"),
    "event": _("Events"),
    "work": _("Works"),
    "product": _("Products"),
}
LINKED = ("person", "place", "organisation")
"""The types that have facets, and may be linked to a place or a register."""
SEARCHED = (*LINKED, "event", "work", "product")
"""Those that a query can ask for a word in."""
ANY_PIN = "any"


@lru_cache(maxsize=100_000)
def key(text: str) -> str:
    """The same for Kjøbenhavn and KØBENHAVN, and for Christian and Kristian."""
    return " ".join(keys.plain_of_forms(folding.cut(text)))


def name_of(type: str, key: str, place_id: int | None = None, entry_id: int | None = None) -> int:
    """Names that are linked to the same are one: Christiania and Oslo."""
    known_as = (
        f"entry {entry_id}" if entry_id else f"pin {place_id}" if place_id and type == "place" else f"{type} {key}"
    )
    return xxh3_64_intdigest(known_as.encode()) >> 1


def token(kind: str, form: str) -> str:
    """No word has a colon, so these meet none."""
    return f"{kind}:{form}"


def tokens_of(mention: Named) -> list[str]:
    """Those that stand for the whole of it."""
    forms = [("name", f"{mention.name:016x}")]
    if mention.pin:
        forms += [("pin", str(mention.pin.place_id)), ("pin", ANY_PIN)]
    if mention.type == "holding":
        forms += [("holding", number) for number in {mention.key, mention.key.partition("/")[0]}]
    return sorted(token(*one) for one in forms)
