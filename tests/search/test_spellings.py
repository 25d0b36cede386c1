"""One word a page, and the pages that each typed word finds."""

import pytest

from search.models import Equivalence, Spelling
from tests import files
from tests.driving import empty_the_archive, found, ingest, reader, run, search

FINDS = {
    "Fjelberg": ["Fjælberg", "Fieldberg"],
    "tinglag": ["Thinglag"],
    "kvinne": ["Qvinde", "Kvinder", "qwinna"],
    "første": ["fsrste", "förste", "forste"],
    "gård": ["Gaarden", "Gaardene", "Gaards"],
    "kjøpmann": ["Kiøbmand", "Kjøbmændene"],
    "barn": ["Barnet", "Børnene"],
    "prest": ["Præsten", "Præster"],
    "själv": ["sjelf"],
    "vilken": ["hwilcken"],
    "etter": ["efter"],
    "Kristoffer": ["Christopher"],
    "Ole": ["Olle", "Oluf"],
    "Gjertrud": ["Giertrud"],
    "Monsdatter": ["Monsdtr.", "Monsdt.", "Monsd.", "Mons Datter", "Mogensdatter"],
    "Monsen": ["Monssøn", "Mons Søn"],
    "Nilsen": ["Nielsen", "Nilsson"],
    "Hanssen": ["Hansen"],
    "Eriksdotter": ["Ersdotter"],
    "Kristian": ["Xtian"],
    "över": ["öffuer"],
    "utan": ["vthan"],
    "göra": ["giöra"],
    "bruk": ["Brug"],
    "mann": ["Manden"],
    "far": ["Faderen"],
    "etterlatt": ["efterladt"],
    "Haugen": ["Hougen"],
    "Karasjohka": ["Kárášjohka"],
    "Guovdageaidnu": ["Guovdageaidnu"],
    "Čáhcesuolu": ["Cahcesuolu"],
    "Hamalainen": ["Hämäläinen"],
    "Mäkelä": ["Makela"],
    "government": ["govemment"],
    "1883": ["1883"],
}
MISSES = {
    "Monsdatter": ["Monsen", "Monssøn", "Mons", "Hansdatter", "Jonsdatter"],
    "Monsen": ["Monsdatter", "Monsd.", "Mons", "Hansen"],
    "Mons": ["Monsen"],
    "Hansdatter": ["hans Datter"],
    "Ole": ["alle", "Olsen", "Oline"],
    "Anne": ["an", "and", "Arne"],
    "Persson": ["person"],
    "person": ["Pedersen"],
    "skatt": ["Skade"],
    "Johan": ["Johanne"],
    "Lise": ["Elisabeth"],
    "får": ["far"],
    "tiden": ["siden"],
    "Kristoffer": ["Kristian", "Stoffer"],
    "1883": ["1888", "l883"],
    "1883~1": ["1888"],
}
PHRASES = ["Olle Monssøn Hougen", "Kari Mons Datter Hougen", "Hougen eies af Olle"]
TEXTS = list(dict.fromkeys([text for table in (FINDS, MISSES) for texts in table.values() for text in texts] + PHRASES))


def texts_found(typed, **parameters):
    return [TEXTS[result["page"] - 1] for result in search(typed, size=100, **parameters)["results"]]


@pytest.fixture(scope="class")
def words(services, tmp_path_factory):
    empty_the_archive()
    pages = {f"{number}.xml": files.alto(text) for number, text in enumerate(TEXTS)}
    ingest(files.write(tmp_path_factory.mktemp("words"), pages), "--language", "no")


@pytest.mark.usefixtures("words")
class TestOneWordAPage:
    @pytest.mark.parametrize("typed", FINDS)
    def test_it_finds(self, typed):
        assert set(FINDS[typed]) - set(texts_found(typed)) == set()

    @pytest.mark.parametrize("typed", MISSES)
    def test_it_does_not_find(self, typed):
        assert set(MISSES[typed]) & set(texts_found(typed)) == set()

    @pytest.mark.parametrize(
        ("typed", "expected"),
        [
            ('"Ole Monsen Haugen"', PHRASES[:1]),
            ('"Kari Monsdatter Haugen"', PHRASES[1:2]),
            ('"Ole Haugen"~2', [PHRASES[0], PHRASES[2]]),
            ('"Ol* M?nssøn *gen"', PHRASES[:1]),
            ("gård*e", ["Gaardene"]),
            ("Thniglag~1", ["Thinglag"]),
            *((f"{typed}~2", ["Thinglag"]) for typed in ("Thenglug", "Thniglug", "Htnglag", "Htinglga")),
            ("188?", ["1883", "1888"]),
        ],
    )
    def test_phrases_and_patterns(self, typed, expected):
        assert sorted(texts_found(typed)) == sorted(expected)

    def test_exact_hits_come_first_and_alone_on_request(self):
        assert texts_found("FÖRSTE")[0] == "förste"
        assert texts_found("forste", exact=1) == ["forste"]
        assert texts_found("monsdatter", exact=1) == ["Monsdatter"]

    def test_spellings_are_counted_and_switched(self):
        def listed(**parameters):
            return {
                one["spelling"]: (one["pages"], one["on"])
                for one in search("Hansdatter", facets=1, **parameters)["spellings"]
            }

        assert listed(off="hansdatter")["hansdatter"] == (1, False)
        assert "Hougen" not in texts_found("Haugen", off="hougen")
        [full] = [one for one in search("Lise", facets=1)["spellings"] if one["spelling"] == "elisabeth"]
        assert (full["doubtful"], full["on"]) == (True, False)
        assert texts_found("Lise", on="elisabeth") == ["Elisabeth"]

    def test_a_spelling_is_counted_where_it_stands_in_the_phrase(self):
        spellings = search('"Ole Monsen"', facets=1)["spellings"]
        assert {(one["spelling"], one["pages"]) for one in spellings} == {("olle", 1), ("monssøn", 1)}

    def test_no_hits_offers_what_has_some(self):
        assert {"text": "Kari hougen", "pages": 1} in search("Kari Haugen", exact=1, facets=1)["near"]

    def test_no_hits_offers_the_words_one_by_one_where_no_one_change_helps(self):
        near = search("Hougenn Christopher Thinglagg", exact=1, facets=1)["near"]
        assert [one["text"] for one in near] == ["hougen", "christopher", "thinglag"]

    def test_suggestions(self):
        suggested = reader().get("/api/v1/suggest", {"s": "Ole Hou"}).json()["suggestions"]
        assert suggested == [{"text": "Ole Hougen", "pages": 4}]


def load(tmp_path, name, text, *flags):
    ingest(files.write(tmp_path / name, {"1.xml": files.alto(text)}), "--language", "no", *flags)


def test_an_archive_adds_and_deletes_its_own_equivalences(archive, tmp_path):
    load(tmp_path, "a", "i Friderichshald")
    staff, address = reader("staff"), "/admin/search/equivalence/"
    assert found("Halden") == []
    assert "is not one word" in staff.post(address + "add/", {"forms": "Halden Fredrikshald"}).text
    assert staff.post(address + "add/", {"forms": "Halden; Friderikshald"}).status_code == 302
    assert (found("Halden"), found("Halden", exact=1)) == ([("a", 1)], [])
    staff.post(address, {"action": "delete_selected", "post": "yes", "_selected_action": Equivalence.objects.get().id})
    assert found("Halden") == []


def test_new_pages_bring_their_spellings_at_once(archive, tmp_path):
    load(tmp_path, "a", "Haugen")
    assert found("Haugen") == [("a", 1)]
    load(tmp_path, "b", "paa Hougen")
    assert found("Haugen") == [("a", 1), ("b", 1)]


@pytest.mark.parametrize("at_first", ["public", "staff"])
def test_closed_words_leave_no_trace(archive, tmp_path, at_first):
    def answers():
        asked = [search(typed, facets=1) for typed in ("Haugen", "Houxen", "Hou*", "Hougan~1", "Hougen")]
        return [*asked, reader().get("/api/v1/suggest?s=hou").json()]

    load(tmp_path, "open", "paa Haugen")
    before = answers()
    load(tmp_path, "closed", "Hougen", "--access", at_first, "--kind", "Journal", "--period", "1950")
    load(tmp_path, "closed", "Hougen", "--access", "staff")
    assert answers() == before
    assert found("Haugen", by=reader("staff")) == [("closed", 1), ("open", 1)]
    load(tmp_path, "closed", "Hougen", "--access", "public")
    assert len(found("Haugen")) == 2


def test_the_words_of_a_source_that_was_public_use_up_no_limit(archive, tmp_path):
    load(tmp_path, "open", "ord1 orden")
    load(tmp_path, "closed", "\n".join(f"ord{number}" for number in range(600)))
    assert search("ord*")["cut_off"]
    ingest(tmp_path / "closed", "--access", "staff")
    answer = search("ord*")
    assert (answer["cut_off"], answer["results"][0]["hit_count"]) == (False, 2)


def test_removal_takes_a_sources_own_words_and_leaves_the_shared(archive, tmp_path):
    load(tmp_path, "a", "Hougen hemmelig")
    load(tmp_path, "b", "paa Hougen")
    run("remove", "a")
    assert (set(Spelling.objects.values_list("form", flat=True)), found("Haugen")) == ({"paa", "hougen"}, [("b", 1)])
    run("remove", "b")
    assert not Spelling.objects.exists()
    load(tmp_path, "c", "Hougen")
    assert found("Haugen") == [("c", 1)]


def test_a_cut_off_expansion_says_so(archive, tmp_path):
    load(tmp_path, "a", "\n".join(f"ord{number}" for number in range(600)))
    assert (search("ord*")["cut_off"], search("ord1*")["cut_off"]) == (True, False)
    assert "were left out" in reader().get("/?s=ord*").text
    assert search('"ord* ord* ord*"~5')["total"] == 1
