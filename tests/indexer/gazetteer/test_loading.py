import gzip
import io
import json
import zipfile

import openpyxl
import pytest
from django.core.management import CommandError

from indexer.describing import tables
from indexer.gazetteer import datasets, lookup
from search.models import Place
from tests.driving import run
from tests.indexer.gazetteer.asking import pinned, pins

ETNE = pytest.approx((59.665, 5.937), abs=0.001)
FARMS = "Navn;Gnr;Kommune;Breddegrad;Lengdegrad;Andre navn\nStøle;12;Etne;59,665;5,937;Stødle, Studla\n"
DUMP = "".join(
    f"{id}\t{name}\t\t{aliases}\t59.665\t5.937\t{feature}\tNO\t\t46\t4611\t\t\t0\t\t5\tEurope/Oslo\t2020-01-01\n"
    for id, name, aliases, feature in [(1, "Støle", "Stødle,STL", "S\tFRM"), (2, "Etne Kommune", "", "A\tADM2")]
)
GML = """<gml:FeatureCollection xmlns:gml="http://www.opengis.net/gml/3.2" xmlns:app="urn:example">
<gml:boundedBy><gml:Envelope srsName="urn:ogc:def:crs:EPSG::{}"/></gml:boundedBy>
<gml:featureMember><app:Sted><app:posisjon><gml:Point><gml:pos>{}</gml:pos></gml:Point></app:posisjon>
<app:stedsnavn><app:Stedsnavn><app:navnestatus>hovednavn</app:navnestatus>
<app:skrivemåte><app:Skrivemåte><app:komplettskrivemåte>Støle</app:komplettskrivemåte></app:Skrivemåte></app:skrivemåte>
<app:annenSkrivemåte><app:Skrivemåte><app:komplettskrivemåte>Stødle</app:komplettskrivemåte></app:Skrivemåte></app:annenSkrivemåte>
</app:Stedsnavn></app:stedsnavn><app:navneobjekttype>gard</app:navneobjekttype>
<app:kommune><app:Kommune><app:kommunenavn>Etne</app:kommunenavn></app:Kommune></app:kommune>
<app:stedsnummer>7</app:stedsnummer></app:Sted></gml:featureMember></gml:FeatureCollection>"""
HIT = {"stedsnummer": 7, "navneobjekttype": "Gard", "kommuner": [{"kommunenavn": "Etne"}]}
HIT["representasjonspunkt"] = {"øst": 5.937, "nord": 59.665, "koordsys": 4258}
NAMES = [{"skrivemåte": "Støle", "navnestatus": "hovednavn"}, {"skrivemåte": "Stødle", "navnestatus": "historisk"}]


def zipped(**members):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, text in members.items():
            archive.writestr(f"{name}.txt", text)
    return content.getvalue()


def workbook():
    book = openpyxl.Workbook()
    for row in (["Gardar i Etne"], [], ["Gardsnamn", "Herad", "Nord", "Aust", "Gamle navn"]):
        book.active.append(row)
    book.active.append(["Støle", "Etne", 59.665, 5.937, "Stødle"])
    book.save(content := io.BytesIO())
    return content.getvalue()


FILES = {
    "farms.csv": FARMS,
    "windows.csv": FARMS.replace("\n", "\r\n").encode("cp1252"),
    "farms.xlsx": workbook(),
    "NO.txt": DUMP,
    "NO.txt.gz": gzip.compress(DUMP.encode()),
    "NO.zip": zipped(readme="About the dump", NO=DUMP),
    "degrees.gml": GML.format(4258, "59.665 5.937"),
    "utm32.gml": GML.format(25832, "327469 6618086"),
    "utm33.gml": GML.format(25833, "-9566 6648998"),
    "navn.json": json.dumps({"navn": [HIT | name for name in NAMES]}),
    "sted.json": json.dumps({"navn": [HIT | {"stedsnavn": NAMES}]}),
}


@pytest.mark.parametrize("name", FILES)
def test_each_format_gives_the_farm_and_loads_once(load, name):
    assert "added" in load(FILES[name], name)
    [farm] = pins("Stødle", place="Etne")
    assert (farm.name, farm.kind, farm.municipality, (farm.lat, farm.lon)) == ("Støle", "farm", "Etne", ETNE)
    assert "unchanged" in load(FILES[name], name)


@pytest.mark.parametrize(
    "sheet",
    [
        "lat;lon\nStøle;5,937;59,665",
        "x;y\nStøle;5.937;59.665",
        "lat;lon\nStøle;59°39'54\"N;5°56'13\"Ø",
        "koordinater\nStøle;59,665, 5,937",
        "Øst (UTM32);Nord (UTM32)\nStøle;327469;6618086;",
        "nord;øst;sone\nStøle;-9566;6648998;33V",
    ],
)
def test_coordinates_as_people_write_them(load, sheet):
    load(f"navn;{sheet}\n")
    assert Place.objects.values_list("lat", "lon").get(dataset="farms") == ETNE


def test_bad_rows_are_named_and_the_rest_loaded(load):
    output = load(FARMS + "Rygg;1;Etne;;\nLunde;2;Etne;ca. 59;5\nSande;3;Etne;6618000;327000\n;4;Etne;59;5\n", status=1)
    for cause in ("row 3 (Rygg): it needs both", "row 4 (Lunde): “ca. 59”", "--utm-zone", "row 6", "1 place (1 added)"):
        assert cause in output


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "", "empty"),
        ("a.csv", "colour,size\nred,1\n", "row of headings"),
        ("a.csv", "navn,gnr\nStøle,12\n", "latitude and longitude"),
        ("a.csv", 'navn,lat,lon\nStøle,59,5\n"Rygg,59,5\n', "never closed"),
        ("a.csv", "tun,kommune,lat,lon\nStøle,Etne,59,5\n", "which column"),
        ("default.csv", FARMS, "rename"),
        ("a.zip", "text", "damaged"),
        ("a.txt.gz", FILES["NO.txt.gz"][:-12], "damaged"),
        ("a.gml", FILES["degrees.gml"][:-20], "well-formed"),
        ("a.gml", "<alto/>", "no Sted"),
        ("a.json", '{"features": []}', "stedsnavn API"),
        ("a.sos", ".HODE\n", "GML"),
    ],
)
def test_a_refused_file_leaves_nothing(load, name, content, cause):
    assert cause in load(content, name, status=1)
    assert not Place.objects.exclude(dataset="default").exists()


def test_a_corrected_row_keeps_its_id_and_a_dropped_one_stays_unseen(load):
    load(FARMS + "Mortveit;13;Etne;59,68;6,0\n")
    ids = dict(Place.objects.filter(dataset="farms").values_list("name", "id"))
    assert "1 changed, 1 withdrawn" in load(FARMS.replace("59,665", "59,67"))
    assert Place.objects.get(id=ids["Støle"]).lat == 59.67
    assert Place.objects.filter(id=ids["Mortveit"]).exists()
    assert pinned("Mortveit", place="Etne") is None


def test_the_archives_own_farm_goes_before_a_namesake_in_the_parish(load):
    load(DUMP, "NO.txt")
    load(FARMS.replace("59,665", "59,71"))
    assert pins("Støle", place="Etne")[0].dataset == "farms"


def test_sources_are_linked_again_only_after_a_change(load, monkeypatch):
    calls = []
    monkeypatch.setattr(datasets, "relink_everything", lambda: calls.append(1))
    load(FARMS)
    load(FARMS)
    assert len(calls) == 1


def test_a_sheet_too_large_for_memory_is_streamed(load, monkeypatch):
    monkeypatch.setattr(tables, "MOST_FILE_BYTES", 10)
    assert "1 added" in load(FARMS)


def test_a_dump_is_downloaded_by_name(other_archive):
    other_archive.put("/NO.zip", FILES["NO.zip"])
    status, output = run("gazetteer", "load", "no", "SE", "--geonames-url", other_archive.url)
    assert (status, "NO: 2 places" in output, "SE.zip: the server answers 404" in output) == (1, True, True)


def test_a_missing_file_is_a_wrong_call():
    with pytest.raises(CommandError, match="no such file"):
        run("gazetteer", "load", "missing.csv")


def test_list_credits_and_remove(load):
    load(FARMS, "farms.csv", "--credit", "Etne sogelag")
    assert "Etne sogelag" in run("gazetteer", "list").output
    assert lookup.credits() == ["GeoNames (geonames.org), CC BY 4.0", "Etne sogelag"]
    assert [run("gazetteer", "remove", name).status for name in ("farms", "farms", "default")] == [0, 1, 1]
    assert pinned("Støle", place="Etne") is None


def test_the_reference_files(shared):
    folder = shared / "reference" / "gazetteer"
    assert run("gazetteer", "load", folder / "wof-no.tsv.gz", folder / "wof-LICENSE.md").status == 0
    assert pinned("Haugen", place="Etne") is None
    assert pinned("Gjerdrum likningskontor", type="organisation") == "Gjerdrum"


@pytest.mark.parametrize(("written", "people"), [("12 (1865)", 12), ("ca. 2 100", 2100), ("2.100", 2100), ("?", 0)])
def test_a_population_is_one_number(load, written, people):
    load(f"navn;lat;lon;folketall\nHaugen;59,67;5,97;{written}\n")
    assert Place.objects.get(dataset="farms").population == people


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ("59,67;5,97;;1865: 12", "not one number"),
        ("59°70';5°58';;", "not a coordinate"),
        ("6620000;100000;SWEREF 99 18 00;", "a grid that is not read"),
        ("6400000;1271000;RT90;", "a grid that is not read"),
        ("6620000;100000;EPSG:3011;", "a grid that is not read"),
    ],
)
def test_what_would_be_misread_is_refused(load, cells, cause):
    sheet = f"navn;nord;øst;koordinatsystem;folketall\nLi;6620000;328000;SWEREF 99 TM;\nHaugen;{cells}\n"
    assert cause in load(sheet, "farms.csv", "--utm-zone", "33", status=1)
    assert Place.objects.get(dataset="farms").name == "Li"
