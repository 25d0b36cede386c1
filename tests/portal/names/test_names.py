import pytest
from lxml import html

from indexer.analysis import recognising
from indexer.geometry import alignment
from indexer.masking.acts import Editor
from indexer.mentions import settling
from indexer.models import Analysis, Mask, Ruling
from indexer.work import opening, stages
from search import naming
from search.models import AccessRule, Entry, Mention, Page, Place, Source, Spelling
from tests import files
from tests.driving import found, ingest, page, reader, run, search
from tests.portal.names.tagged import entity, load, tagged

pytestmark = pytest.mark.usefixtures("archive")
TEXTS = [
    "[person Ole Berg] til [place Christiania]\nog [place Bergen]",
    "[person Kari Nes] paa [place Berg]\nfra [place Kristiania]",
    "[person Ole Bergs] Hest, et Berg\n[organization Bergens Privatbank]",
]


@pytest.fixture
def book(tmp_path):
    load(tmp_path / "bok", TEXTS, "--period", "1883")
    return tmp_path / "bok"


def work():
    while stages.do_some():
        pass


def matches(text="", **parameters):
    results = search(text, sort="source", **parameters)["results"]
    return [(one["page"], hit["match"]) for one in results for hit in one["hits"]]


def the_map(**parameters):
    response = reader().get("/api/v1/map", parameters)
    assert response.status_code == 200, response.content
    return response.json()


def pinned(**parameters):
    return {one["name"]: one["pages"] for one in the_map(**parameters)["places"]}


def test_a_type_tells_the_man_from_the_farm(book):
    assert matches("person:Berg", exact=1) == [(1, "Berg")]
    assert matches("place:Berg", exact=1) == matches("Sted: berg", exact=1) == [(2, "Berg")]
    assert matches('person:"Ole Berg" -place:Bergen') == [(3, "Ole Bergs")]
    assert matches("place:(Kristiania OR Berg*) Kari") == [(2, "Kari"), (2, "Berg"), (2, "Kristiania")]
    assert matches("place:Kristiania") == [(1, "Christiania"), (2, "Kristiania")]
    assert matches("org:Privatbank") == [(3, "Privatbank")]
    assert not Spelling.objects.filter(form__contains=":").exists()
    assert reader().get("/api/v1/search", {"s": "person:place:Berg"}).status_code == 400


def test_names_are_facets_and_choosing_one_marks_it(book):
    facets = search("Berg*", facets=1)["facets"]
    assert [(one["label"], one["pages"]) for one in facets["persons"]] == [("Ole Berg", 2), ("Kari Nes", 1)]
    assert (facets["places"][0]["label"], facets["places"][0]["pages"]) == ("Oslo", 2)
    ole, oslo = facets["persons"][0]["value"], facets["places"][0]["value"]
    assert matches(name=ole) == [(1, "Ole Berg"), (3, "Ole Bergs")]
    assert matches("til", name=f"{ole},{oslo}") == [(1, "Ole Berg"), (1, "til"), (1, "Christiania")]
    assert reader().get("/api/v1/search", {"name": "Ole"}).status_code == 400


def test_the_panel_marks_a_name_and_leads_to_its_page(book):
    tree = html.fromstring(reader().get("/sources/bok/1/").text)
    assert tree.xpath("//aside//h2/text()") == ["People", "Places"]
    [address] = tree.xpath("//aside//a[.='Christiania']/@href")
    tree = html.fromstring(reader().get(f"/sources/bok/1/{address}").text)
    assert tree.xpath("//mark/text()") == ["Christiania"] and len(tree.xpath("//rect[@data-hit]")) == 1
    tree = html.fromstring(reader().get(tree.xpath("//*[@class='chosen-name']/a/@href")[0]).text)
    assert tree.xpath("//h1/text()") == ["Oslo"]
    assert [one.text_content() for one in tree.find_class("spelled")] == ["Christiania 1", "Kristiania 1"]
    assert len(tree.find_class("strip")) == 2 and "1880s" in tree.find_class("decades")[0].text_content()
    assert {"Ole Berg", "Kari Nes", "Bergen"} <= set(tree.xpath("//aside//li//span/text()")) - {"Oslo"}


def test_the_map_follows_the_search_the_period_and_the_view(book):
    assert pinned() == {"Oslo": 2, "Bergen": 2}
    assert (pinned(s="Kari"), pinned(periodFrom=1900), pinned(view="4,59,7,61")) == ({"Oslo": 1}, {}, {"Bergen": 2})
    assert [[one["count"] for one in the_map(zoom=zoom)["clusters"]] for zoom in (2, 6)] == [[2], [1, 1]]
    bergen = entity("bok", "Bergen")["place"]
    assert (round(bergen["lat"]), round(bergen["lon"])) == (60, 5)
    both = [(1, "Bergen"), (3, "Bergens Privatbank")]
    assert matches(pin=bergen["id"]) == matches(area="4,59,7,61") == both
    assert (matches("Ole", area="10,59,11,60"), matches(area="0,0,1,1")) == ([(1, "Ole")], [])
    listed = html.fromstring(reader().get("/map/?s=Kari").text).xpath("//ul[@id='places']//a/@href")
    assert listed == [f"/?s=Kari&pin={entity('bok', 'Christiania')['place']['id']}"]


@pytest.mark.parametrize("query", ["view=1,2,3", "view=7,59,4,61", "area=nan,1,2,3", "zoom=99", "pin=x", "s=%22"])
def test_a_bad_question_to_the_map_is_explained(query):
    assert reader().get(f"/api/v1/map?{query}").status_code == 400
    assert reader().get(f"/map/?{query}&at=x").status_code == (200 if query[:4] in ("view", "zoom") else 400)


def test_manifests_carry_places_and_canvases_tags(book):
    manifest = reader().get("/iiif/bok/manifest").json()
    assert "navplace" in manifest["@context"][0]
    points = {one["properties"]["label"]["none"][0]: one["geometry"] for one in manifest["navPlace"]["features"]}
    assert [round(side) for side in points["Oslo"]["coordinates"]] == [11, 60]
    first = reader().get(manifest["items"][0]["annotations"][-1]["id"]).json()["items"][0]
    assert (first["motivation"], [one.get("value") for one in first["body"][:2]]) == ("tagging", ["Ole Berg", "person"])
    assert first["target"].endswith("#xywh=" + ",".join(map(str, entity("bok", "Ole Berg")["boxes"][0])))


def test_staff_settle_a_link_once_for_a_source_and_it_survives_a_reload(book, tmp_path):
    load(tmp_path / "brev", ["fra [place Bergen]"])
    staff = reader("staff")
    [address] = html.fromstring(staff.get("/review/links/bok/?q=bergen").text).xpath(
        "//ul[@class='shelves queue']//@href"
    )
    options = html.fromstring(staff.get(f"{address}&q=Trondhjem").text).xpath(
        "//input[@name='link'][not(@checked)]/@value"
    )
    for choice, place in ((options[0], "Trondheim"), ("none", None), ("machine", "Bergen"), ("none", None)):
        assert "Saved" in staff.post(address, {"link": choice}, follow=True).text
        work()
        assert (entity("bok", "Bergen")["place"] or {}).get("name") == place
    load(book, [TEXTS[0] + " igjen"])
    assert (entity("bok", "Bergen")["place"], entity("brev", "Bergen")["place"]["name"]) == (None, "Bergen")
    assert "Choose one" in staff.post(address, {"link": f"place {Place.objects.latest('id').id + 1}"}).text
    assert reader("member").post(address, {"link": "machine"}).status_code == 404


def test_a_masked_name_is_gone_at_once_and_returns_when_the_mask_is_lifted(book):
    name, editor = entity("bok", "Kari Nes", 2)["name"], Editor(Page.objects.get(number=2), "staff")
    editor.hide_words("Nes")
    for _ in ("at once", "and when it has been analysed again"):
        assert reader().get(f"/names/{name}/").status_code == 404
        assert not Mention.objects.filter(text__contains="Nes").exists() and matches(name=name) == []
        assert "Nes" not in str(page("bok", 2)) + reader().get("/?s=Berg*").text
        work()
    editor.lift(Mask.objects.get().id)
    work()
    assert matches(name=name) == [(2, "Kari Nes")]


def test_a_closed_page_lends_no_spelling_and_no_pin(tmp_path):
    texts = ["[person Christian Vik]", "[person Kristian Vik] [person Kristian Vik] i [place Bergen]"]
    load(tmp_path / "bok", texts, "--restricted", "2")
    shown = reader().get(f"/names/{entity('bok', 'Christian Vik')['name']}/").text
    assert "Christian Vik" in shown and "Kristian" not in shown
    assert pinned() == {} and "navPlace" not in reader().get("/iiif/bok/manifest").json()
    assert "navPlace" in reader("staff").get("/iiif/bok/manifest").json()


def test_untagged_nordic_pages_are_analysed_and_others_are_left_alone(tmp_path):
    nordic = "Skjøte fra Kari Hansen i Trondheim på gården\ngnr. 42 bnr. 7, som hun kjøpte av sin far i fjor."
    german = "Der Kaufmann Friedrich Müller aus Hamburg hat\ngestern in der Stadt ein großes Haus gekauft und wird\ndort mit seiner ganzen Familie wohnen."
    ingest(
        files.write(tmp_path / "bok", {"1.xml": files.alto(nordic), "2.xml": files.alto(german)}),
        "--language",
        "no",
        "--wait",
    )
    assert entity("bok", "Kari Hansen")["boxes"] == [[270, 50, 220, 40]]
    assert entity("bok", "Trondheim")["place"]["name"] == "Trondheim"
    assert found("gnr:42/7") == found("gnr:42") == [("bok", 1)] and found("gnr:7") == found("gnr:42/8") == []
    assert page("bok", 2)["entities"] == [] and Analysis.objects.count() == 1


def test_names_and_aligned_words_do_not_undo_each_other(tmp_path, monkeypatch):
    align = alignment.align
    monkeypatch.setattr(alignment, "align", lambda *given: settling.settle(Source.objects.get()) or align(*given))
    load(tmp_path / "bok", ["iiiiii [place mm] Haugen"])
    x, _, width, _ = entity("bok", "mm")["boxes"][0]
    assert (x, width) == pytest.approx((190, 40), abs=4) and entity("bok", "mm")["name"]


def test_a_given_name_that_ends_in_s_is_no_genitive(tmp_path):
    given = ["Johanne", "Johannes", "Andrea", "Andreas", "Marte", "Martes"]
    load(tmp_path / "bok", ["\n".join(f"[person {name}] døbt" for name in given)])
    ids = [entity("bok", name)["name"] for name in given]
    assert len(set(ids)) == 5 and ids[-1] == ids[-2]


def test_closed_pages_teach_only_those_that_are_closed_alike_until_they_open(tmp_path):
    texts = ["[person Ole Bergs]", "[person Ole Bergs]", "[person Ole Berg]", "[person Ole Bergs]"]
    load(tmp_path / "bok", texts, "--restricted", "2: members; 3-4: staff until 2090-01-01")

    def ids():
        return [page("bok", number)["entities"][0]["name"] for number in (1, 2, 3, 4)]

    first, second, third, fourth = ids()
    assert first == second != third == fourth
    AccessRule.objects.filter(opens="2090-01-01").update(opens="2001-02-03")
    opening.open_what_is_due()
    work()
    assert ids() == [third] * 4


def test_a_ruling_follows_its_place_into_a_later_gazetteer(book):
    shown = entity("bok", "Bergen")["place"]
    merged = Place.objects.create(name="Bjørgvin", kind="town", lat=60.4, lon=5.3, same_as_id=shown["id"])
    Ruling.objects.create(source=Source.objects.get(), type="place", key=naming.key("Bergen"), place=merged)
    try:
        settling.settle(Source.objects.get())
        assert entity("bok", "Bergen")["place"] == shown
    finally:
        Ruling.objects.all().delete()
        merged.delete()


def test_tags_become_names_where_no_model_can_be_had(tmp_path, monkeypatch):
    def unavailable(*given):
        raise recognising.ModelUnavailable("no network")

    monkeypatch.setattr(recognising, "recognise", unavailable)
    folder = files.write(tmp_path / "bok", {"1.xml": tagged("Han kom fra [place Bergen] i går")})
    run("ingest", folder, "--language", "no", "--wait")
    assert pinned() == {"Bergen": 1}


def test_a_new_date_has_the_names_read_again(tmp_path, monkeypatch):
    years = []
    monkeypatch.setattr(recognising, "recognise", lambda texts, language, year: years.append(year) or [[]])
    folder = files.write(tmp_path / "bok", {"1.xml": files.alto("Han kom fra Bergen i går")})
    for period in ("1983", "1883", "1883"):
        ingest(folder, "--language", "no", "--period", period, "--wait")
    assert years == [1983, 1883]


def test_suggestions_keep_to_the_type_that_is_asked_for(book):
    def suggested(text):
        answer = reader().get("/api/v1/suggest", {"s": text}).json()["suggestions"]
        return {one["text"].removeprefix(text): one["pages"] for one in answer}

    assert suggested("place:Ber") == suggested("Ole -sted:(Oslo OR Ber") == {"g": 1, "gen": 1}
    assert suggested('person:"Ole Ber') == {"g": 1, "gs": 1}
    assert suggested("person:Ole Ber") == suggested("Ber") and suggested("gnr:Ber") == {}
    assert matches('person:"…" Hest') == [(3, "Hest")]


def test_what_is_offered_when_nothing_is_found_has_the_hits_that_it_says(book):
    kari = entity("bok", "Kari Nes", 2)["name"]
    assert search("Hest", name=kari, facets=1)["near"] == []
    assert search("Hest paa", name=kari, facets=1)["near"] == [{"text": "paa", "pages": 1}]
    assert search("place:Hest", facets=1)["near"] == [{"text": "hest", "pages": 1}]
    advice = html.fromstring(reader().get("/?area=0,0,1,1").text).xpath("//*[@class='notice']//li")
    assert [one.xpath("a/@href") for one in advice] == [["/map/?"], ["/sources/"]]


def test_a_pin_on_the_map_of_another_pin_leads_to_the_pages_that_it_counts(book):
    bergen, oslo = (entity("bok", name)["place"]["id"] for name in ("Bergen", "Christiania"))
    assert pinned(pin=bergen) == {"Bergen": 2, "Oslo": 1}
    own, both = html.fromstring(reader().get(f"/map/?pin={bergen}").text).xpath("//ul[@id='places']//a/@href")
    assert (own, both) == (f"/?pin={bergen}", f"/?pin={bergen}%2C{oslo}")
    assert all(text in reader().get(both).text for text in ("1 page found", "At Bergen", "At Oslo"))


def test_namesakes_on_the_map_are_told_apart(tmp_path):
    farms = files.write(
        tmp_path / "g", {"gardar.csv": "name,municipality,lat,lon\nHaugen,Etne,59.7,5.9\nHaugen,Voss,60.6,6.4"}
    )
    assert run("gazetteer", "load", farms / "gardar.csv").status == 0
    try:
        for place, text in (("Etne", "paa"), ("Voss", "Gaarden")):
            load(tmp_path / place, [f"{text} [place Haugen]"], "--place", place)
        assert pinned() == {"Haugen, Etne": 1, "Haugen, Voss": 1} and pinned(s="paa") == {"Haugen": 1}
    finally:
        run("gazetteer", "remove", "gardar")


def test_a_ruling_whose_name_is_gone_can_be_forgotten_unseen(book):
    staff = reader("staff")
    for name in ("Bergen", "Berg"):
        staff.post(f"/review/links/bok/name?type=place&key={naming.key(name)}", {"link": "none"}, follow=True)
    Editor(Page.objects.get(number=1), "staff").hide_words("Bergen")
    work()
    shown = staff.get("/review/links/bok/").text
    assert "1 answer is kept" in shown and "bergen" not in shown.lower()
    assert "kept" not in staff.post("/review/links/bok/", follow=True).text
    assert Ruling.objects.get().key == naming.key("Berg")


def test_confirming_a_person_draws_no_pin(book):
    entry = Entry.objects.create(type="person", name="Nes, Kari", place_id=entity("bok", "Bergen")["place"]["id"])
    try:
        address = "/review/links/bok/name?type=person&key=" + naming.key("Kari Nes")
        reader("staff").post(address, {"link": f"entry {entry.id}"})
        work()
        assert Ruling.objects.get().entry == entry and entity("bok", "Kari Nes", 2)["place"] is None
    finally:
        Ruling.objects.all().delete()
        entry.delete()


def test_confirming_an_organisation_leaves_its_pin(book, tmp_path):
    register = files.write(tmp_path / "r", {"firma.csv": "name,type\nBergens Privatbank,organisation"})
    assert run("gazetteer", "load", register / "firma.csv").status == 0
    try:
        work()
        before, entry = entity("bok", "Bergens Privatbank", 3), Entry.objects.get(register="firma")
        assert before["place"] and Mention.objects.filter(entry_id=entry.id).exists()
        address = "/review/links/bok/name?type=organisation&key=" + naming.key(entry.name)
        assert reader("staff").post(address, {"link": f"entry {entry.id}"}).status_code == 302
        work()
        assert entity("bok", "Bergens Privatbank", 3) == before
    finally:
        Ruling.objects.all().delete()
        run("gazetteer", "remove", "firma")


def test_a_title_does_not_make_another_name(tmp_path):
    load(tmp_path / "bok", ["[person kaptenen Erik Lund]\n[person Erik Lund]"])
    assert entity("bok", "kaptenen Erik Lund")["name"] == entity("bok", "Erik Lund")["name"]


def test_the_word_before_a_name_can_say_that_it_is_a_farm(tmp_path):
    load(tmp_path / "bok", ["paa Gaarden [place Sandnes]"], "--place", "Etne")
    load(tmp_path / "brev", ["reiste til [place Sandnes]"], "--place", "Stavanger")
    assert (entity("bok", "Sandnes")["place"], entity("brev", "Sandnes")["place"]["name"]) == (None, "Sandnes")
