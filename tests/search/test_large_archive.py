"""What is done otherwise once the vocabulary is large must give the same answers."""

from random import Random

import pytest
from opensearchpy import TransportError
from rapidfuzz.distance import Levenshtein

from search import engine, parsing, queueing, searching, tallying
from search.gate import PUBLIC
from search.models import Spelling
from search.spellings import vocabulary, wanting
from tests import files
from tests.driving import empty_the_archive, ingest, reader, search

TEXTS = ["Ole Haugen", "Ole Hougen og Olle", "Olle paa Haugen", "Kari Haugen", "Elisabeth Hougen", "Lise Ole", "Hauge"]


@pytest.fixture(scope="module")
def pages(services, tmp_path_factory):
    empty_the_archive()
    written = {f"{number}.xml": files.alto(text) for number, text in enumerate(TEXTS)}
    ingest(files.write(tmp_path_factory.mktemp("large"), written), "--language", "no")
    Spelling.objects.filter(form__in=["haugen", "ole"]).update(pages=400_000)


@pytest.mark.parametrize("shortest", [3, 4, 5])
def test_longer_halves_lose_no_key_within_one_edit(shortest):
    chance = Random(1)
    for word in ("haver", "dens", "juliane", "jakobsen", "vestbyum", "martinusdatter"):
        probes = wanting.wanted(word).probes
        narrow, between = wanting.narrowed(probes, shortest)
        for probe in narrow * 100:
            key, at = probe.key, chance.randrange(len(probe.key) + 1)
            other = key[:at] + chance.choice(["", *"aiuknrst"]) + key[at + chance.randint(0, 1) :]
            assert Levenshtein.distance(key, other) <= 1
            assert other.startswith(probe.start) or other.endswith(probe.end) or other in between, (key, other)


@pytest.mark.parametrize("size", [0, vocabulary.LARGE])
@pytest.mark.parametrize("typed", ["Haugen", "Ole Haugen", "Lise Haugen", '"Ole Haugen"', "Ole Haugen -paa"])
def test_a_spelling_is_counted_as_the_search_for_it_alone(pages, monkeypatch, size, typed):
    monkeypatch.setattr(vocabulary, "size", lambda: size)
    spellings = search(typed, facets=1)["spellings"]
    assert spellings
    for one in spellings:
        others = [other["spelling"] for other in spellings if other["word"] == one["word"] and other is not one]
        assert search(typed, on=one["spelling"], off=",".join(others))["total"] == one["pages"], one


def test_suggestions_take_the_common_forms_first(pages, monkeypatch):
    monkeypatch.setattr(vocabulary, "size", lambda: vocabulary.LARGE)
    monkeypatch.setattr(tallying, "_COUNTED_ALONE", 16)
    assert [vocabulary.beginning_with("ha", PUBLIC, most) for most in (1, 2)] == [["haugen"], ["haugen", "hauge"]]
    suggested = reader().get("/api/v1/suggest", {"s": "Ha"}).json()["suggestions"]
    assert suggested == [{"text": "Haugen", "pages": 3}, {"text": "Hauge", "pages": 1}]


@pytest.mark.parametrize(
    ("typed", "is_heavy"), [("Ole", False), ('"Kari Haugen"', False), ('"Ole Haugen"', True), ("Ole OR Haugen", True)]
)
def test_a_search_through_very_many_pages_is_heavy(pages, monkeypatch, typed, is_heavy):
    monkeypatch.setattr(vocabulary, "size", lambda: vocabulary.LARGE)
    assert searching.of(parsing.parse(typed), PUBLIC, searching.Choices()).is_heavy == is_heavy


@pytest.mark.parametrize(
    ("cause", "status"), [("task_cancelled_exception", 429), ("no_shard_available_action_exception", 503)]
)
def test_a_search_that_is_stopped_for_its_time_is_no_outage(pages, monkeypatch, cause, status):
    def fail(*_):
        raise TransportError(500, f'{{"error": {{"root_cause": [{{"type": "{cause}"}}]}}}}', None)

    monkeypatch.setattr(engine, "post", fail)
    assert reader().get("/api/v1/search", {"s": "ole"}).status_code == status


def test_heavy_searches_get_only_their_share_beside_ordinary_ones(monkeypatch):
    class Clock:
        now = 1000.0

        def monotonic(self):
            return self.now

        def sleep(self, seconds):
            self.now += seconds

    def seconds_for_forty(*, has_company):
        started = clock.now
        for _ in range(40):
            with queueing.turn():
                clock.sleep(0.5)
                with queueing.turn():  # Another part of the same request.
                    queueing._last_ordinary = clock.now * has_company
        return clock.now - started

    for name, value in {"time": (clock := Clock()), "_last_ordinary": 0, "_paid_until": 0}.items():
        monkeypatch.setattr(queueing, name, value)
    assert (seconds_for_forty(has_company=False), seconds_for_forty(has_company=True)) == (20, 90.5)
