"""How many pins are right, and how many mentions get one. Run: python -m benchmarks.pins [--faults]"""

import argparse
import os
import random
import tempfile
import time
from collections import Counter
from collections.abc import Iterable

import django

from benchmarks import pin_sets
from benchmarks.pin_sets import Labelled, Truth


def measure(title: str, sources: Iterable[Labelled], *, shows_faults: bool = False) -> None:
    from indexer.gazetteer import kinds
    from indexer.gazetteer.linking import About, Occurrence, link
    from search import naming

    count = Counter[str]()
    for source in sources:
        links = link([Occurrence(*one[:4]) for one in source.mentions], About(*source[:4]), {})
        for mention in filter(lambda one: one.is_judged, source.mentions):
            linked, truth = links.get((mention.type, naming.key(mention.text))), mention.truth
            pin = linked.place if linked else None
            if mention.is_elsewhere and not (pin and pin.country in ("NO", "SE", "DK")):
                continue
            is_right = bool(pin and truth and kinds.distance(pin.lat, pin.lon, truth.lat, truth.lon) <= truth.km)
            is_linkable = is_right or bool(truth and _is_in_gazetteer(truth))
            count.update(mentions=1, drawn=bool(pin), right=is_right, linkable=is_linkable)
            if shows_faults and not is_right and (pin or is_linkable):
                print(f"    {source.title}: {mention.text} → {pin or 'no pin'}")
    right = count["right"]
    print(
        f"  {title}: {right}/{count['drawn']} pins right ({right / max(count['drawn'], 1):.1%}); "
        f"{right}/{count['linkable']} linkable mentions rightly pinned ({right / max(count['linkable'], 1):.1%}); "
        f"{count['mentions']} mentions"
    )


def _is_in_gazetteer(truth: Truth) -> bool:
    from indexer.gazetteer import kinds, wording
    from search.models import Place

    places = Place.objects.filter(names__sound=wording.sound(truth.name)).values_list("lat", "lon")
    return any(kinds.distance(lat, lon, truth.lat, truth.lon) <= truth.km for lat, lon in places)


def measure_speed() -> None:
    from indexer.gazetteer import lookup
    from indexer.gazetteer.linking import About, Occurrence, link
    from search.models import Place

    chance = random.Random(1)
    names = chance.sample(list(Place.objects.order_by("id").values_list("name", flat=True)), 20_000)
    occurrences = [Occurrence("place", chance.choice(names), n // 50, n % 50 * 6) for n in range(1_000_000)]
    started = time.perf_counter()
    link(occurrences, About("Etne", "", "no", 1900), {})
    linked = time.perf_counter()
    lookup.prominence(names[:1000])
    print(f"Linking a million occurrences of 20,000 names: {linked - started:.1f} s")
    print(f"Prominence of 1,000 names: {(time.perf_counter() - linked) * 1000:.0f} ms")


def run(options: argparse.Namespace) -> None:
    from django.core.management import call_command

    from indexer.gazetteer import default

    default.prepare()
    for gazetteer in ("The default alone", "With reference/gazetteer"):
        if gazetteer.startswith("With"):
            call_command("gazetteer", "load", str(pin_sets.REFERENCE / "gazetteer"))
        print(gazetteer)
        measure("Model-labelled, tuned on", pin_sets.invented("dev"), shows_faults=options.faults)
        measure("NewsEye, tuned on", pin_sets.newseye("dev"), shows_faults=options.faults)
        if not options.faults:
            measure("Model-labelled, held out", pin_sets.invented("held"))
            measure("NewsEye, held out", pin_sets.newseye("held"))
    if not options.faults:
        measure_speed()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", action="store_true", help="Lists the faults, in the parts for tuning only.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="kildesok-pins-") as home:
        for name in ("DATABASE_URL", "OPENSEARCH_URL", "CELERY_BROKER_URL"):
            os.environ.pop(name, None)
        os.environ |= {"KILDESOK_HOME": home, "DJANGO_SETTINGS_MODULE": "portal.settings"}
        django.setup()
        from portal import cli
        from portal.services import shared

        with shared.running():
            cli.prepare()
            run(options)


if __name__ == "__main__":
    main()
