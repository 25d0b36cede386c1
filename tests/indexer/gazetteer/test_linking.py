import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from indexer.gazetteer import default, known, lookup, wording
from indexer.gazetteer.linking import About, Linked, Occurrence, link
from search import naming
from search.models import Place, PlaceName
from tests.indexer.gazetteer.asking import links, pinned, pins

HEADINGS = "name,type,municipality,lat,lon\n"
IN_AURE = "Haugen,farm,Aure,63.217,8.583\n"
IN_ETNE = "Haugen,farm,Etne,59.67,5.97\n"
NOTHING = About("", "", "", None)


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("Christiania", "Oslo"),
        ("Trondhjem", "Trondheim"),
        ("Throndhjems", "Trondheim"),
        ("Kjøbenhavn", "København"),
        ("Laurvig", "Larvik"),
        ("Fredrikshald", "Halden"),
        ("Christianssand", "Kristiansand"),
        ("Christiansund", "Kristiansund"),
        ("Götheborg", "Göteborg"),
        ("Helsingfors", "Helsinki"),
        ("Bergens", "Bergen"),
        ("Fjælbergs Thinglag", "Fjelberg"),
        ("Etne Sogn", "Etne"),
        ("Søndre Bergenhus Amt", "Hordaland"),
        ("Stavanger Amt", "Rogaland"),
        ("Stavanger", "Stavanger"),
        ("Mo i Rana", "Mo i Rana"),
        ("Tydskland", "Tyskland"),
        ("Bukarest", "București"),
        ("Petersborg", "St. Petersburg"),
        ("Minnesota", "Minnesota"),
        ("New York", "New York"),
    ],
)
@pytest.mark.parametrize("place", ["", "Etne"])
def test_old_names_resolve_with_the_default_alone(written, name, place):
    assert pinned(written, place=place) == name


@pytest.mark.parametrize("alias", ["BGO", "Osl", "Khalden", "Bargen", "Ontense", "Berga", "Dagens", "", "…", "i"])
def test_codes_and_transliterations_make_no_pins(alias):
    assert pinned(alias, place="Bergen") is None


def test_every_listed_town_is_in_the_package():
    listed = PlaceName.objects.filter(place__dataset=default.NAME, fame__gte=0.6).values_list("place__country", "key")
    assert {(country, naming.key(name)) for country, name in known.town_names()} <= set(listed)


def test_keys_in_bulk_are_the_keys_of_names():
    texts = ["Kjøbenhavn", "", "Nord-Trøndelag,", "S:t Michel", "Aa"]
    assert wording.keys_of(texts) == list(map(naming.key, texts))


@pytest.mark.parametrize("about", [{"place": "Etne"}, {}])
def test_a_farm_does_not_land_on_its_only_namesake_far_away(load, about):
    load(HEADINGS + IN_AURE)
    found = pins("Haugen", "Gaarden Haugen", "Bergen", "Christiania", "New York", **about)
    assert [place and place.name for place in found] == [None, None, "Bergen", "Oslo", "New York"]


@pytest.mark.parametrize(
    ("text", "about"),
    [
        ("Haugen", {"place": "Etne"}),
        ("Gaarden Haugen", {"place": "Etne prestegjeld, Hordaland, Norge"}),
        ("Haugen", {"title": "Tingbok for Etne 1883"}),
        ("Haugen i Etne", {"place": "Aure"}),
    ],
)
def test_a_farm_is_found_at_home(load, text, about):
    load(HEADINGS + IN_AURE + IN_ETNE)
    assert pins(text, **about)[0].municipality == "Etne"


def test_two_farms_of_one_name_in_the_parish_get_no_pin(load):
    load(HEADINGS + IN_ETNE + "Haugen,farm,Etne,59.70,6.05\n")
    assert pinned("Haugen", place="Etne") is None


def test_a_parish_that_is_only_named_in_the_sheet_is_a_home(load):
    load("gard;sokn;lat;lon\nHaugen;Grindheim;59,69;5,99\nHaugen;Stemshaug;63,3;8,7\n")
    assert pins("Haugen", place="Stemshaug sogn")[0].parish == "Stemshaug"


def test_names_nearby_stand_in_for_a_description(load):
    load(HEADINGS + IN_AURE + IN_ETNE + "Grindheim,farm,Etne,59.69,5.99\nMortveit,farm,Etne,59.68,6.02\n")
    assert pins("Grindheim", "Haugen", "Mortveit", "Etne")[1].municipality == "Etne"


def test_a_farm_is_not_the_foreign_city_of_its_name():
    assert pinned("Lund", place="Etne") is None
    assert pinned("Lund", language="sv") == "Lund"


def test_rulings_are_kept_and_reach_other_forms(load):
    load(HEADINGS + IN_AURE)
    farm = Linked(Place.objects.get(dataset="farms"), None)
    ruled = {("place", "haugen"): farm, ("place", "bergen"): Linked(None, None)}
    found = links("Haugen", "Gaarden Haugen", "Bergen", "Bergens", place="Etne", ruled=ruled)
    assert found == [farm, farm, Linked(None, None), None]


def test_a_town_in_several_datasets_is_one_place(load):
    [before] = pins("Larvik")
    load("name,type,lat,lon,old names\nLarvik,by,59.06,10.05,Laurvigstaden\n")
    assert pins("Larvik", "Laurvig", "Laurvigstaden") == [before] * 3
    assert lookup.candidates("Larvik", NOTHING).count(before) == 1


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Etne likningskontor", "Etne"),
        ("Bergens Privatbank", "Bergen"),
        ("A/S Christiania Spigerverk", "Oslo"),
        ("Universitetet i Oslo", "Oslo"),
        ("Universitetet i Hamburg", "Hamburg"),
        ("Hamburgs Sparekasse", "Hamburg"),
        ("Phoenix Forsikring", None),
        ("Sofia Menighed", None),
        ("Norges Bank", None),
        ("Molde & Søn", None),
    ],
)
def test_an_organisation_gets_the_pin_of_its_place(text, name):
    assert pinned(text, type="organisation") == name


def test_a_person_gets_no_pin():
    assert links("Bergen", type="person") == [None]


def test_linking_takes_few_queries():
    with CaptureQueriesContext(connection) as queries:
        pins(*Place.objects.values_list("name", flat=True)[:500])
    assert len(queries) <= 3


def test_prominence():
    found = lookup.prominence(["Bergen", "Kjøbenhavns", "Etne Sogn", "BGO", "Khalden", "Olsen", ""])
    assert set(found) == {"Bergen", "Kjøbenhavns", "Etne Sogn"}
    assert 1 >= found["Bergen"] > found["Etne Sogn"] > 0


def test_candidates_are_lenient_and_in_order(load):
    load(HEADINGS + IN_AURE + IN_ETNE)
    assert lookup.candidates("Haugen, Etne", NOTHING._replace(place="Aure"))[0].municipality == "Etne"
    assert lookup.candidates("haugen", NOTHING._replace(place="Aure"))[0].municipality == "Aure"
    assert lookup.candidates("Trondh", NOTHING)[0].name == "Trondheim"
    assert lookup.candidates(" , ", NOTHING) == []


@pytest.mark.parametrize("municipality", ["4611", "1211 Etne", "Etne (4611)"])
def test_a_municipalitys_number_is_no_part_of_its_name(load, municipality):
    load(f"{HEADINGS}Haugen,farm,{municipality},59.67,5.97\n")
    assert pins("Haugen", place="Etne")[0].municipality in ("Etne", "")


@pytest.mark.parametrize("listed", ["Haugen, øvre", "Haugen øvre", "Haugen (øvre)"])
def test_a_part_of_a_farm_is_found_in_spoken_order(load, listed):
    load(f"gard;lat;lon\n{listed};59,67;5,97\nHaugen, nedre;59,66;5,97\n")
    assert pinned("Øvre Haugen", place="Etne") == listed


def test_danish_names_do_not_go_to_their_only_listed_namesake():
    assert pinned("Nykjøbing", place="Viborg, Danmark") in (None, "Nykøbing Mors")
    assert pinned("Nykjøbing paa Falster") == "Nykøbing Falster"
    assert pinned("Nyköping", language="sv") == "Nyköping"
    assert pins("St. Thomas")[0].country == "VI"


def test_an_organisation_is_abroad_when_the_source_is_or_mentions_the_place():
    assert pinned("Chicago Tribune", type="organisation", place="Wisconsin, USA") == "Chicago"
    mentions = [Occurrence("place", "Chicago", 1, 0), Occurrence("organisation", "Chicago Tribune", 1, 9)]
    assert [one.place.name for one in link(mentions, NOTHING, {}).values()] == ["Chicago"] * 2


def test_a_municipal_body_is_named_after_the_municipality(load):
    farms = "".join(f"Gjerdrum,farm,,{lat},10\n" for lat in (59, 61, 62, 63))
    load(f"{HEADINGS}Gjerdrum,municipality,Gjerdrum,60.07,11.03\n{farms}")
    assert pins("Gjerdrum likningskontor", type="organisation", language="no")[0].kind == "municipality"


def test_a_namesake_in_america_does_not_land_on_the_known_town():
    assert pinned("Oslo, Minnesota") is None
    assert pinned("Stoughton", place="Wisconsin, USA") is None
    assert pinned("Madison", place="Wisconsin, USA") == "Madison"


def test_a_common_name_is_not_taken_for_the_farm_in_the_next_parish(load):
    load(HEADINGS + IN_ETNE)
    assert pinned("Haugen", place="Fjelberg") is None
    assert pinned("Haugen i Etne", place="Fjelberg") == "Haugen"


@pytest.mark.parametrize(
    ("befores", "name"),
    [(["Gaarden", "til"], None), (["Gaarden."], "Sandnes"), (["Gaarden", *["til"] * 9], "Sandnes"), ([""], "Sandnes")],
)
def test_the_word_before_a_name_tells_the_farm_from_the_town(befores, name):
    mentions = [Occurrence("place", "Sandnes", 1, number, before) for number, before in enumerate(befores)]
    found = link(mentions, About("Etne", "", "da", 1883), {})
    assert [one.place.name for one in found.values()] == ([name] if name else [])
