"""The names that a place is stored under, and how far each is trusted."""

import re
from collections.abc import Iterator, Sequence

from indexer.gazetteer import kinds, wording
from indexer.gazetteer.records import PlaceRecord

OWN, VOUCHED, GATHERED = 1.0, 0.9, 0.3
_NORDIC_WRITING = re.compile(r"[A-ZÆØÅÄÖÜÁÉÍÓÚÞČŠ][a-zæøåäöüáéèíóôúýðþčđŋšŧž]+(?:[ .-]+[^\W\d]+)*")
_SHORTEST_ALIAS = 5


def stored(records: Sequence[PlaceRecord]) -> Iterator[list[tuple[str, str, float, float]]]:
    """For each record: key, sound, trust and fame of each of its names."""
    trusted = list(map(_trusted, records))
    keys = wording.keys_of([name for names in trusted for name in names])
    pairs = zip(keys, wording.sounds_of(keys), strict=True)
    for record, names in zip(records, trusted, strict=True):
        fame = max(record.least_fame, kinds.fame(record.kind, record.population, record.country))
        rows: dict[str, tuple[str, str, float, float]] = {}
        for trust, (key, sound) in zip(names.values(), pairs, strict=False):
            if sound:
                rows.setdefault(key, (key, sound, trust, fame if trust > GATHERED else fame / 2))
        yield list(rows.values())


def _trusted(record: PlaceRecord) -> dict[str, float]:
    names = {part.strip(): OWN for part in re.split(r"/| - ", re.sub(r"\(.*?\)", "", record.name))}
    for name in record.other_names:
        names.setdefault(name, VOUCHED)
    for name in record.aliases:
        if len(name) >= _SHORTEST_ALIAS and _NORDIC_WRITING.fullmatch(name):
            names.setdefault(name, GATHERED)
    return names
