"""Chooses a place for each name in one source."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping

from indexer.gazetteer import homes, weighing
from indexer.gazetteer.namesakes import Name, Namesake
from indexer.gazetteer.weighing import Setting, Shares

_MENTIONS_EACH_WAY = 4
_FARTHEST_WORDS = 150
_OCCURRENCES_HEEDED = 6
_MOST_NEIGHBOURS = 12
_LEAST_SHARE = 0.08


def neighbours[Key: Hashable](positions: Iterable[tuple[int, int, Key]]) -> dict[Key, dict[Key, float]]:
    """From each mention's page, word and name: for each name, how often the others stand near it."""
    ordered = sorted(positions, key=lambda one: one[:2])
    indexes = defaultdict[Key, list[int]](list)
    for index, (_, _, key) in enumerate(ordered):
        indexes[key].append(index)
    found = {}
    for key, its_indexes in indexes.items():
        sample = its_indexes[:: -(-len(its_indexes) // _OCCURRENCES_HEEDED)]
        near = defaultdict[Key, float](float)
        for index in sample:
            page, word, _ = ordered[index]
            window = ordered[max(index - _MENTIONS_EACH_WAY, 0) : index + _MENTIONS_EACH_WAY + 1]
            for other in dict.fromkeys(k for p, w, k in window if p == page and abs(w - word) <= _FARTHEST_WORDS):
                near[other] += 1 / len(sample)
        near.pop(key)
        found[key] = dict(sorted(near.items(), key=lambda one: -one[1])[:_MOST_NEIGHBOURS])
    return found


def votes[Key: Hashable](
    names: Mapping[Key, Name], setting: Setting, settled: Mapping[Key, Namesake | None]
) -> dict[Key, Shares]:
    """Where each name may lie. A small place with a rare name counts, though it could not be pinned by itself."""
    found: dict[Key, Shares] = {}
    for key, name in names.items():
        if key in settled:
            found[key] = [(place, 1.0)] if (place := settled[key]) else []
            continue
        weights, doubt = weighing.weights(name, setting), weighing.unknown(name)
        total, rarity = sum(weights) or 1, 0.7 / (1 + 3 * doubt)
        belief = max(total / (total + doubt), rarity * max((one.fit for one in name.namesakes), default=0) ** 0.5)
        shares = (
            (place, min(belief, 1) * weight / total) for place, weight in zip(name.namesakes, weights, strict=True)
        )
        found[key] = [one for one in shares if one[1] >= _LEAST_SHARE]
    return found


def cloud[Key: Hashable](names: Mapping[Key, Name], shares: Mapping[Key, Shares]) -> homes.Cloud:
    return homes.Cloud((names[key].sound, its_shares) for key, its_shares in shares.items())


def choose[Key: Hashable](
    names: Mapping[Key, Name],
    setting: Setting,
    settled: Mapping[Key, Namesake | None],
    near: Mapping[Key, Mapping[Key, float]],
) -> dict[Key, Namesake]:
    """Adds to the setting what the names show."""
    shares = votes(names, setting, settled)
    cluster = cloud(names, shares).cluster()
    # The described place is better known than the middle of a cluster beside it.
    if cluster and not any(
        home.radius <= weighing.LOCAL_KM and home.km_to(cluster[0][0]) < 25 for home, _ in setting.homes
    ):
        if not setting.homes:
            setting.countries = frozenset(filter(None, [cluster[0][0].country]))
        setting.homes += cluster
        shares = votes(names, setting, settled)
    sure = {place.id: place for some in shares.values() for place, share in some if share > weighing.SURE}
    homes.note_spread(setting, [place for place in sure.values() if place.radius < 200])
    chosen = {}
    for key, name in names.items():
        if key not in settled and name.namesakes:
            own = {place.id for place in name.namesakes}  # Bergens is no evidence for Bergen.
            beside = [
                (place, share * strength)
                for other, strength in near.get(key, {}).items()
                for place, share in shares.get(other, ())
                if place.id not in own and place.radius < 100
            ]
            choice = weighing.choose(name, weighing.weights(name, setting, beside), weighing.unknown(name))
            if choice and choice[1] >= weighing.SURE:
                chosen[key] = choice[0]
    return chosen
