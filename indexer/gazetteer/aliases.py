"""The names that a place is stored under, and how far each is trusted."""

import re
from collections.abc import Iterator, Sequence

from indexer.gazetteer import kinds, wording
from indexer.gazetteer.records import PlaceRecord
from search import folding

OWN, VOUCHED, LIKELY, DOUBTFUL = 1.0, 0.9, 0.4, 0.05
"""A doubtful name is offered to staff, but makes no pin."""

_LATIN_NAME = re.compile(r"[A-ZÆØÅÄÖÜÁÉÍÓÚÞČŠ][a-zæøåäöüáéèíóôúýðþčđŋšŧž]+(?:[ -][A-ZÆØÅÄÖa-zæøåäöüé]+)*")
_LOOKS_NORDIC = re.compile(r"[æøåÆØÅ]|(?:borg|havn|hamn|stad|sund|sand|vig|fors|by|ö|köping|hus|hald|holm|dal|nes)$")
_ITS_MUNICIPALITY = re.compile(r"(.+) (?:kommune|herad|[Ss]ogn|socken)")
_SHORTEST_ALIAS = 4
_FAME_WITH_EXONYMS = 0.33  # Smaller places are not written about abroad, so their aliases are local spellings.
_LONGEST_KEY = 200


def stored(records: Sequence[PlaceRecord]) -> Iterator[list[tuple[str, str, float, float]]]:
    """For each record: key, sound, trust and fame of each of its names."""
    fames = list(map(_fame, records))
    trusted = list(map(_trusted, records, fames, strict=True))
    keys = [key[:_LONGEST_KEY] for key in wording.keys_of(name for names in trusted for name in names)]
    pairs = zip(keys, wording.sounds_of(keys), strict=True)
    for fame, names in zip(fames, trusted, strict=True):
        rows: dict[str, tuple[str, str, float, float]] = {}
        for trust, (key, sound) in zip(names.values(), pairs, strict=False):
            if sound and (key not in rows or trust > rows[key][2]):
                rows[key] = (
                    key,
                    sound,
                    trust,
                    fame if trust >= VOUCHED else min(fame, _FAME_WITH_EXONYMS) * (trust > DOUBTFUL),
                )
        yield list(rows.values())


def _fame(record: PlaceRecord) -> float:
    fame = max(record.least_fame, kinds.fame(record.kind, record.population, record.country))
    # GeoNames' lists of towns have no municipalities, but their aliases show which villages give name to one.
    as_municipality = {f"{record.name}{ending}" for ending in (" kommune", " kommun", "s kommun")}
    if record.population and as_municipality.intersection(record.aliases):
        return max(fame, kinds.of("municipality").least_fame)
    return fame


def _trusted(record: PlaceRecord, fame: float) -> dict[str, float]:
    names = {part.strip(): OWN for part in re.split(r"/| - ", re.sub(r"\(.*?\)", "", record.name))}
    for name in record.other_names:
        names.setdefault(name, VOUCHED)
    if record.kind in ("parish", "municipality", "region", "church"):
        for name in list(names):
            names.setdefault(wording.without_kind(name), VOUCHED if name == record.name else LIKELY)
    is_nordic = record.country in kinds.NORDIC
    for name in record.aliases:
        if len(name) >= _SHORTEST_ALIAS and _LATIN_NAME.fullmatch(name):
            if is_nordic and (municipality := _ITS_MUNICIPALITY.fullmatch(name)):
                names[municipality[1]] = max(names.get(municipality[1], 0), LIKELY)
            elif len(name) > _SHORTEST_ALIAS + 1 and name.lower() == folding.unmarked(record.name.lower()):
                names.setdefault(name, VOUCHED)  # Meraker and Tromso, as old print and telegrams have them.
            elif is_nordic and (fame < _FAME_WITH_EXONYMS or _LOOKS_NORDIC.search(name)):
                names.setdefault(name, LIKELY)
            elif is_nordic or fame > 0.5:
                names.setdefault(name, DOUBTFUL)
    return names
