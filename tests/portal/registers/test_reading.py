import tarfile
from collections import Counter

from lxml import html

from search.models import TablePage
from tests import files
from tests.driving import ingest, reader
from tests.portal.registers.ledgers import FULL, ROLES, catch_up, describe, load, page, rows, shown, table

EVERY = "Name,Date,Born,Came from,Went to"


def fits(slug):
    return dict(TablePage.objects.filter(page__source__slug=slug).values_list("page__number", "fit"))


def test_marks_years_and_headings(archive, tmp_path):
    first = """
        Dato | Navn | Født | Fra | Til
        1899 |
        3/11 | Dreng Ole Berg | 4/7 47 | Voss | Bergen
        "    | " Hans do      | 1/2 99 | do   | "
             | Summa          | 2      |      |
    """
    second = """
        20/12 | Kari Lie | 1870 | "  | -
              | Per Lie  | ?    | d:o | "
        2/1   | Anne Dal | 5/5 00 | Os | Moss
    """
    third = files.region("Innflyttede 1903") + table("9/9 | Nils Moe | 3/3 02 | ibid. | Ski")
    third += table("Transport | 61 | 69\nSumma | 61 | 69", left=900, lefts=(0, 30, 60))
    load(tmp_path / "bok", [first, second, third], "--period", "1895-1905")
    assert "misfit" not in fits("bok").values()
    assert shown("bok", f"{EVERY},Carried from above") == [
        "Dreng Ole Berg | 1899-11-03 | 1847-07-04 | Voss | Bergen | ",
        "Dreng Hans Berg | 1899-11-03 | 1899-02-01 | Voss | Bergen | Name, Date, Came from, Went to",
        "Kari Lie | 1899-12-20 | 1870 | Voss |  | Came from",
        "Per Lie | 1899-12-20 | ? | Voss |  | Date, Came from",
        "Anne Dal | 1900-01-02 | 1900-05-05 | Os | Moss | ",
        "Nils Moe | 1903-09-09 | 1902-03-03 | Os | Ski | Came from",
    ]


def test_names_and_dates_in_several_columns(archive, tmp_path):
    text = 'Berg | Ole | 81 | Mai | 4\n" | Kari | " | " | 20/2\nAas | Per | | | 6'
    load(tmp_path / "bok", [text], "--period", "1880-1890", roles="surname given date_year date_month date_day")
    assert shown("bok", "Name,Date") == ["Ole Berg | 1881-05-04", "Kari Berg | 1881-02-20", "Per Aas | 1881-05-06"]
    assert shown("bok", surname="berg", sort="name") == ["Kari Berg", "Ole Berg"]


def test_a_name_that_runs_on_is_one_row(archive, tmp_path):
    text = """
        1/3 81 | Anna Kris-
               | tiansdatter        | 1850 | Voss
        2/3 81 | Ole Berg, som      | 1851 | Os
               | kom tilbake i mai
               | og hustru Kari
               | datter Liv-        | 1878
               | sønn Per           | 1880
               | Transpo            | rt   | 7
    """
    load(tmp_path / "bok", [text], "--period", "1881", roles="date name born origin")
    assert shown("bok", "Name,Born") == [
        *("Anna Kristiansdatter | 1850", "Ole Berg, som kom tilbake i mai | 1851", "og hustru Kari | "),
        *("datter Liv- | 1878", "sønn Per | 1880"),
    ]


def fields_in(response):
    return dict(html.fromstring(response.content).xpath("//main//form")[0].fields)


def test_staff_lose_no_choices(archive, tmp_path):
    short = "\n".join(row.rpartition("|")[0] for row in FULL.splitlines())
    load(tmp_path / "bok", [short, FULL, files.region("Slutt"), FULL], "--period", "1881", roles=None)
    for number, status in ((2, 200), (3, 400)):  # Another page to describe them by, with a table or without.
        moved = describe("bok", "date name born other:Sted", sample_number=number)
        said = fields_in(moved)
        assert (moved.status_code, said["role2"], said["role3"], said["label3"]) == (status, "born", "other", "Sted")

    describe("bok", "date name born - -", sample=2)
    for number, changed in ((2, {"year": 1881}), (4, {"table0_2": ""})):
        address = f"/p/{page('bok', number).public_id}/columns"
        said = {name: value or "" for name, value in fields_in(reader("staff").get(address)).items()}
        reader("staff").post(address, said | changed | {"save": ""})
    describe("bok", ROLES, sample=2)
    assert (fits("bok")[2], fits("bok")[4]) == ("fits", "overridden")
    assert shown("bok", "Born,Went to")[-7:-5] == ["1850-01-06 | Oslo", " | Oslo"]


def test_a_row_leads_to_its_place_on_the_scan(archive, tmp_path):
    files.write(tmp_path / "bok", {"1.png": files.scan("Ole")})
    load(tmp_path / "bok", ["1/3 81 | Ole Berg\n2/3 81 | Kari Lie"], roles="date name")
    assert page("bok", 1).has_scan
    assert rows("bok")[1]["Link"].endswith(f"/p/{page('bok', 1).public_id}?xywh=20,200,230,30&size=1000x800")


def test_halves_are_joined_across_pages_and_on_one(archive, tmp_path):
    left = table("1/4 81 | Ole Lie | 2/2 40\n2/4 81 | Per Dal | 3/3 41")
    right = table("Os | Ski\ndo | Moss", left=620, lefts=(0, 200))
    load(tmp_path / "bok", [FULL, left, right, right.replace("Ski", "Hol") + left], "--period", "1881")
    assert fits("bok") == {1: "fits", 2: "left", 3: "right", 4: "matched"}
    assert shown("bok", "Name,Came from,Went to")[6:] == [
        *("Ole Lie | Os | Ski", "Per Dal | Os | Moss", "Ole Lie | Os | Hol", "Per Dal | Os | Moss")
    ]


def test_a_spread_is_described_as_one_table(archive, tmp_path):
    spread = table("Os | Ski\ndo | Moss", left=620, lefts=(0, 200)) + table("1/4 81 | Ole Lie\n2/4 81 | Per Dal")
    load(tmp_path / "bok", [spread], roles="date name origin destination", is_spread="on")
    assert shown("bok", "Name,Went to") == ["Ole Lie | Ski", "Per Dal | Moss"]


def test_a_page_that_does_not_fit_is_kept_out_until_staff_set_its_columns(archive, tmp_path):
    swapped = "\n".join(f"Nils Moe | {n}/5 81 | Hol | {n}/2 30 | Ski" for n in range(1, 7))
    load(tmp_path / "bok", [FULL, swapped, '7/7 81 | Liv Aas | 1/1 60 | " | Ås'], "--period", "1881")
    staff, address = reader("staff"), f"/p/{page('bok', 2).public_id}/columns"
    assert shown("bok", "Name,Came from")[6:] == ['Liv Aas | "']
    assert "1 page does not fit" in staff.get("/sources/bok/").text
    assert "not fit" not in reader().get("/sources/bok/").text

    said = {f"table0_{column}": target for column, target in enumerate([1, 0, 3, 2, 4])} | {"save": ""}
    assert "holds this too" in staff.post(address, said | {"table0_4": 3}).text
    assert reader("member").post(address, said).status_code == 404
    assert staff.post(address, said).status_code == 302
    assert shown("bok", EVERY)[-2:] == [
        *("Nils Moe | 1881-05-06 | 1830-02-06 | Hol | Ski", "Liv Aas | 1881-07-07 | 1860-01-01 | Hol | Ås")
    ]
    describe("bok", "date name born origin -")
    assert len(rows("bok")) == 13
    staff.post(address, {"reset": ""})
    assert fits("bok")[2] == "misfit"


def test_a_column_fewer_is_not_guessed_at_without_positions(archive, tmp_path):
    whole, short = (files.table(*[row] * 6) for row in (("Ole Berg", "Voss", "Oslo"), ("Per Dal", "Moss")))
    load(tmp_path / "bok", [whole, short], roles="name origin destination")
    assert fits("bok") == {1: "fits", 2: "misfit"}


def test_pielavesi(archive, shared):
    ingest(shared / "corpus/fi-pielavesi-1881-1887", "--slug", "p")  # Its title has the years.
    describe("p", "date_month date_day name - - born birthplace - other:Status - other_date:Certificate origin - -")
    catch_up()
    assert {n: fit for n, fit in fits("p").items() if fit != "fits"} == {4: "left", 5: "right", 13: "matched"}
    every = rows("p")
    on_page = Counter(row["Page"] for row in every)
    assert (len(every), on_page["4"], on_page["5"], on_page["13"]) == (703, 28, 0, 28)
    columns = "Name,Date,Born,Birthplace,Status,Certificate,Came from,Page"
    assert set(shown("p", columns)) >= {
        "Renki Robert Juntunen | 1881-01-22 | 1862-02-05 | Pielavesi | Naimatoin | 1880-12-29 | Iisalmi | 1",
        "Löysä Johan Kaarakainen | 1881-07-09 | 1858-12-15 | Pielavesi | Nainut. | 1881-03-04 | Kiuruvesi | 4",
        "Tytär Zenobia | 1881-07-16 | 1877-06-20 | Iisalmi | Naimatoin | 1881-07-11 | Kiuruvesi | 4",
        "Tal: Herman Jauhiainen | 1881-11-10 | 1860-08-02 | Keitele |  | 1881-09-28 | Keitele | 4",
        "Leskirouva Anette Castren | 1882-01-03 | 1799-09-02 | Pyhäjoki | Leski | 1881-12-27 | Oulais | 7",
        "Piika Edla Karhunen | 1883-03-13 | 1865-11-25 | Karttula | Naimatoin | 1883-03-13 | Karttula | 13",
    }
    assert shown("p", "Name", name="Emmerik") == ["Emmerik Johan Tiihonen"]
    assert shown("p", "Date", name="Anna Kaisa", born_from="1870", born_to="1870") == ["1887-03-06"]  # From page 26.
    # No row has a year of its own, but nearly all came in the year of their certificate, or the next.
    years = [(row["Date"][:4], row["Certificate"][:4]) for row in every]
    lags = [int(came) - int(issued) for came, issued in years if issued.startswith("18")]
    assert sum(lag in (0, 1) for lag in lags) > 0.95 * len(lags) > 600


def test_another_book_whose_pages_vary(archive, shared, tmp_path):
    with tarfile.open(shared / "corpus/fi-migration-records/pages.tar.xz") as packed:
        wanted = tuple(f"mko44-45_{number}.xml" for number in (1, 11, 17))
        files.write(
            tmp_path / "ut",
            {one.name[-7:]: packed.extractfile(one).read() for one in packed if one.name.endswith(wanted)},
        )
    ingest(tmp_path / "ut", "--period", "1881-1887")
    sample = next(n for n in (1, 2, 3) if "Edellisen poika Fabian" in page("ut", n).text.transcript.lines)
    describe("ut", "date_month date_day - name - - born birthplace - - - - destination -", sample=sample)
    assert "misfit" not in fits("ut").values()
    assert shown("ut", "Born,Went to", name="Gabriel Tolonen") == ["1858-03-30 | Karttula."]
    assert shown("ut", "Born,Went to", name="Jafet Heinoja") == ["1853-06-03 | Rautalampi"]
