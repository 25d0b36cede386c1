"""Chooses the entry of a register that the name of a person or an organisation means."""

import math
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from indexer.gazetteer import firms, kinds, persons
from indexer.gazetteer.weighing import Setting
from search import database, naming

_LONGEST_LIFE = 100
_YEARS_REMEMBERED = 40
_YEARS_OF_PROBATE = 5
_NEAR_KM = 30
_QUERY = """
SELECT type, key, entry.id, identifier, first_year, last_year, lat, lon FROM search_entryname
JOIN search_entry entry ON entry.id = entry_id LEFT JOIN search_place ON search_place.id = place_id
WHERE key = ANY(%s) ORDER BY entry.id
"""


class _Bearer(NamedTuple):
    id: int
    is_alive: bool
    is_dead: bool
    is_near: bool


def key(type: str, text: str) -> str:
    return persons.key(text) if type == "person" else naming.key(firms.without_legal_form(text))


def choose(texts: Mapping[tuple[str, str], str], year: int | None, setting: Setting) -> dict[tuple[str, str], int]:
    """`texts` has one way that each name is written."""
    wanted = {name: _keys(name[0], text) for name, text in texts.items()}
    bearers = defaultdict[tuple[str, str], dict[object, _Bearer]](dict)
    for type, its_key, id, identifier, first, last, lat, lon in database.rows(
        _QUERY, [list({one for keys in wanted.values() for one in keys})]
    ):
        start, end = _lifetime(type, first, last)
        if year and not start <= year <= end + _YEARS_REMEMBERED:
            continue
        is_dead = bool(year and year > end + _YEARS_OF_PROBATE)
        is_alive = bool(year and (first or last)) and not is_dead
        is_near = lat is not None and any(
            kinds.distance(lat, lon, home.lat, home.lon) < max(_NEAR_KM, home.radius) for home, _ in setting.homes
        )
        # One organisation number in two registers is one organisation.
        same = identifier if len(identifier) > 7 else id
        bearers[type, its_key].setdefault(same, _Bearer(id, is_alive, is_dead, is_near))
    chosen = {}
    for name, keys in wanted.items():
        found = next((one for one in keys if (name[0], one) in bearers), "")
        if found and (id := _only(name[0], texts[name], found, list(bearers[name[0], found].values()))):
            chosen[name] = id
    return chosen


def _keys(type: str, text: str) -> list[str]:
    return [key(type, one) for one in (text, *([text[:-1]] if text.endswith("s") else []))]


def _lifetime(type: str, first: int | None, last: int | None) -> tuple[float, float]:
    if type == "person" and (first or last):
        return first or (last or 0) - _LONGEST_LIFE, last or (first or 0) + _LONGEST_LIFE
    return first or -math.inf, last or math.inf


def _only(type: str, text: str, name_key: str, bearers: list[_Bearer]) -> int | None:
    if type == "person" and not persons.is_whole(name_key):
        return None
    if type == "person" and persons.is_common(name_key):
        bearers = [one for one in bearers if one.is_alive and one.is_near]
    elif type != "person" and _is_a_mere_word(text, name_key):
        bearers = [one for one in bearers if one.is_near and one.is_alive]
    bearers = [one for one in bearers if not one.is_dead] or bearers
    bearers = [one for one in bearers if one.is_near] or bearers
    return bearers[0].id if len(bearers) == 1 else None


def _is_a_mere_word(text: str, name_key: str) -> bool:
    """Some company is called Banken AS, but "Banken" is not that one."""
    is_word = " " not in name_key and (len(name_key) < 5 or name_key.endswith(("en", "et", "ene")))
    return is_word and not firms.has_legal_form(text)
