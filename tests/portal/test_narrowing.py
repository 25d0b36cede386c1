"""Facets, orders, groups, deep lists, the search for a person and the advanced form."""

import html
import re
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexer.loading import ranking
from portal.views import results as result_view
from search import queueing, results
from tests import files
from tests.driving import found, ingest, reader, search

pytestmark = pytest.mark.usefixtures("archive")


def load(tmp_path, name, texts, *flags):
    pages = {f"{number}.xml": text if text.startswith("<") else files.alto(text) for number, text in texts.items()}
    ingest(files.write(tmp_path / name, pages), "--language", "no", *flags)


def listed(typed, **parameters):
    return [(result["source"], result["page"]) for result in search(typed, **parameters)["results"]]


@pytest.fixture
def three(tmp_path):
    load(tmp_path, "bind-10", {n: f"Ole a{n}" for n in (1, 2, 3)}, "--period", "1875-1882", "--kind", "Tingbok")
    load(tmp_path, "bind-9", {1: "Ole b", 2: "Kari"}, "--period", "1901", "--archive", "SAB", "--series", "Etne")
    load(tmp_path, "udatert", {1: "Ole c"}, "--place", "Etne")


def test_facets_count_pages_and_narrow_to_as_many(three):
    facets = search("Ole", facets=1)["facets"]
    counts = {name: {one["value"]: one["pages"] for one in values} for name, values in facets.items()}
    assert counts.pop("decade") == {"1870": 3, "1880": 3, "1900": 1}
    assert [counts.pop(name) for name in ("persons", "places", "organisations")] == [{}] * 3
    assert counts == {
        "page_kind": {},
        "subject": {},
        "archive": {"sab": 1},
        "kind": {"Tingbok": 3},
        "place": {"Etne": 1},
        "language": {"no": 5},
    }
    for name, values in counts.items():
        assert {value: search("Ole", **{name: value})["total"] for value in values} == values
    assert [one["label"] for one in search("Ole", facets=1, archive="sab")["facets"]["archive"]] == ["Etne"]
    in_period = search("Ole", facets=1, periodFrom=1900)["facets"]
    assert (len(in_period["decade"]), in_period["kind"]) == (3, [])


@pytest.mark.parametrize(
    ("order", "sources"),
    [("date", ["bind-10", "bind-9"]), ("newest", ["bind-9", "bind-10"]), ("source", ["bind-9", "bind-10"])],
)
def test_orders(three, order, sources):
    counts = {"bind-10": 3, "bind-9": 1, "udatert": 1}
    assert listed("Ole", sort=order) == [(slug, n + 1) for slug in (*sources, "udatert") for n in range(counts[slug])]


@pytest.mark.parametrize("order", ["relevance", "date", "newest", "source"])
def test_after_reaches_every_result_once(three, order):
    ids, after = [], ""
    while after is not None:
        answer = search("Ole", sort=order, size=1, after=after)
        ids, after = ids + [result["id"] for result in answer["results"]], answer["after"]
    assert ids == [result["id"] for result in search("Ole", sort=order)["results"]]


def test_next_goes_on_past_the_deepest_page(three, monkeypatch):
    for module in (results, result_view):
        monkeypatch.setattr(module, "DEEPEST_RESULT", 2)
    monkeypatch.setattr(result_view, "_PAGE_SIZE", 2)
    pages, address = [], "?s=Ole&sort=source"
    while address:
        text = reader().get("/" + address).text
        pages += re.findall(r'<h2><a href="/sources/([^?]+)', text)
        address = html.unescape("".join(re.findall(r'rel="next" href="([^"]+)', text)))
    assert pages == ["bind-9/1/", "bind-10/1/", "bind-10/2/", "bind-10/3/", "udatert/1/"]


def test_source_order_follows_a_page_that_is_put_in_between(tmp_path):
    load(tmp_path, "a", {n: f"Ole nummer{n}" for n in (10, 30, 40)})
    load(tmp_path, "a", {n: f"Ole nummer{n}" for n in (5, 10, 20, 30, 40)})
    assert listed("Ole", sort="source") == [("a", n) for n in range(1, 6)]


@given(st.lists(st.integers(0, 12).map(float), max_size=12))
def test_repaired_ranks_rise(ranks):
    new = ranking.repaired(ranks)
    repaired = [new.get(place, rank) for place, rank in enumerate(ranks)]
    assert repaired == sorted(set(repaired))
    assert bool(new) == (ranks != sorted(set(ranks)))


def test_grouping_by_source(three):
    grouped = search("Ole", group="source", sort="source")["results"]
    assert [(one["source"], one["source_pages"]) for one in grouped] == [("bind-9", 1), ("bind-10", 3), ("udatert", 1)]
    assert "5 pages found in 3 sources" in reader().get("/?s=Ole&group=source").text


def test_the_strip_shows_where_in_a_source_the_hits_fall(three):
    strip = re.search(r'class="falls".*?</div>', reader().get("/?s=Kari&source=bind-9").text, re.DOTALL)[0]
    assert re.findall(r'<span></span>|href="[^?]+', strip) == ["<span></span>", 'href="/sources/bind-9/2/']


def test_words_that_stand_together_come_first_and_are_shown_as_one(tmp_path):
    load(tmp_path, "a", {1: "Ole Ole Ole a b c d e Monsen Monsen", 2: "Ole a b c d e\nOle Monsen\n" + "f g h\n" * 4})
    assert listed("Ole Monsen") == [("a", 2), ("a", 1)]
    assert re.findall("<mark>(.*?)</mark>", reader().get("/?s=Ole+Monsen").text)[0] == "Ole Monsen"


def test_a_person(tmp_path):
    far = "\n".join(["a b c d e f g h"] * 5)
    texts = {
        1: files.page_of(files.table(["Hougen", "Kari"], ["", "Olle Monssøn"])),
        2: files.page_of(files.table(["Hougen", "Monssøn", "Olle"])),
        3: "Mons Olsen Haugen og Hustru\nlod døbe en Søn kaldet Ole",
        4: f"Ole Monsen\n{far}\nHaugen",
        5: files.page_of(files.table(["Ole", "Hansen"], ["Monsen", "Haugen"])),
        6: "Ole Monsdatter Haugen",
    }
    load(tmp_path, "a", texts)
    at_the_farm = [page for _, page in listed("person(Ole, Monsen, Haugen)")]
    assert (at_the_farm[0], sorted(at_the_farm)) == (2, [1, 2, 3])
    assert [page for _, page in found("person(Ole, Monsen)")] == [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("fields", "written"),
    [
        ({"given": "Ole", "surname": "Monsen", "farm": "Haugen"}, "person(Ole, Monsen, Haugen)"),
        ({"all": "skifte OR", "any": "Ole, Ola", "none": "-Etne"}, "skifte or (Ole OR Ola) -Etne"),
        ({"phrase": '"Ole" Olsen', "near": "ku hest", "distance": 10}, '"Ole Olsen" "ku hest"~10'),
        ({"begins": "Fjel", "like": "Haugen"}, "Haugen~1 Fjel*"),
    ],
)
def test_the_advanced_form_writes_a_query(fields, written):
    response = reader().get("/advanced/", {**fields, "periodFrom": 1800}, follow=True)
    assert (response.status_code, response.wsgi_request.GET.dict()) == (200, {"s": written, "periodFrom": "1800"})


def test_the_advanced_form_keeps_what_was_typed_when_it_explains():
    response = reader().get("/advanced/", {"none": "Etne"})
    assert (response.status_code, "Fill in a name" in response.text, 'value="Etne"' in response.text) == (
        400,
        True,
        True,
    )


def test_a_heavy_search_waits_its_turn_while_others_pass(three, monkeypatch):
    monkeypatch.setattr(queueing, "_LONGEST_WAIT", 0.01)
    monkeypatch.setattr(queueing, "_running", held := threading.Lock())
    with held:
        assert reader().get("/api/v1/search?s=*le").status_code == 429
        assert search("Ole")["total"] == 5
    assert search("*le")["total"] == 5
