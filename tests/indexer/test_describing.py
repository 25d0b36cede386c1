import csv
import datetime
import io

import openpyxl
import pytest

from indexer.describing import toml_file
from indexer.describing.sheet import Sheet
from indexer.limits import Refusal
from search.models import Source
from tests.driving import found, ingest, page, reader
from tests.files import alto, mets, write

ROWS = [["Mappe", "Tittel", "Årstall", "Tilgang"], ["Sæbø", "Skifte på Sæbø, bind 1", "1883–91", "offentlig"]]
MEANT = {"title": "Skifte på Sæbø, bind 1", "period": "1883–91", "access": "public"}


def as_csv(rows, separator=",", line_end="\n"):
    csv.writer(text := io.StringIO(), delimiter=separator, lineterminator=line_end).writerows(rows)
    return text.getvalue()


def described(*names):
    return Source.objects.values_list(*names).get()


def test_each_origin_overrides_those_before_it(archive, tmp_path):
    mods = "<titleInfo><title>mets</title></titleInfo><location><shelfLocator>mets</shelfLocator></location><genre>mets</genre>"
    export = "<trpDocMetadata><docId>7</docId><title>trp</title><author>trp</author><genre>trp</genre></trpDocMetadata>"
    toml = 'creator = "toml"\nplace = "toml"\ntitle = "toml"'
    write(
        tmp_path,
        {
            "bok/1.xml": alto("Ole"),
            "bok/mets.xml": mets([["1.xml"]], mods=mods),
            "bok/metadata.xml": export,
            "bok/source.toml": toml,
        },
    )
    write(tmp_path, {"ark.csv": "id,sted,tittel\n7,sheet,sheet"})
    ingest(tmp_path / "bok", "--sheet", tmp_path / "ark.csv", "--title", "flag")
    assert described("reference", "kind", "creator", "place", "title") == ("mets", "trp", "toml", "sheet", "flag")


def test_the_day_of_scanning_is_not_believed_and_the_language_is_detected(archive, tmp_path):
    text = "Jag får återigen göra försöket att sända eder\nett bref, jag har förut skrifvit men icke\nerhållit något svar från eder sedan i höstas"
    listing = mets([["1.xml"]], mods="<originInfo><dateCreated>2007-02-20</dateCreated></originInfo>")
    output = ingest(write(tmp_path, {"1.xml": alto(text), "mets.xml": listing}))
    assert "2007-02-20 is from when the files were made" in output
    assert "No period is given" in output
    assert described("year_from", "language") == (None, "sv")


def test_a_page_can_have_its_own_date(archive, tmp_path):
    toml = 'period = "1800-1900"\n[dates]\n"2.xml" = "14.03.1883"'
    own = "<mods><originInfo><dateIssued>1850-05-01</dateIssued></originInfo></mods>"
    ingest(
        write(
            tmp_path / "bok",
            {f"{n}.xml": alto(f"Ole {n}") for n in (1, 2, 3)} | {"source.toml": toml, "3.mods.xml": own},
        )
    )
    assert found("ole", periodFrom=1880, periodTo=1885) == [("bok", 1), ("bok", 2)]
    assert page("bok", 3)["period"] == "1850-05-01"


def test_a_description_above_holds_below_and_sources_sit_in_a_hierarchy(archive, tmp_path):
    above = 'arkiv = "Statsarkivet"\ntitle = "Alt"'
    write(
        tmp_path,
        {
            "source.toml": above,
            "a/source.toml": 'series = "Skifter / Etne"',
            "a/1.xml": alto("Ole a"),
            "b/1.xml": alto("Ole b"),
        },
    )
    ingest(tmp_path)
    assert sorted(Source.objects.values_list("title", flat=True)) == ["a", "b"]
    assert found("ole", archive="statsarkivet") == [("a", 1), ("b", 1)]
    assert found("ole", archive="skifter") == found("ole", archive="etne") == [("a", 1)]
    assert "?archive=skifter" in reader().get("/sources/?archive=statsarkivet").text


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        ('acess = "staff"', "did you mean “access”"),
        ("access = staff", "not valid TOML"),
        ('access = "hemmelig"', "not one of"),
        ('access = "staff"\ntilgang = "offentlig"', "gives the access a second time"),
        ('språk = "norsk"', "a key with a letter such as å"),
        ('[title]\nno = "Skifte"', "must be one text"),
        ('[dates]\n1 = "1883"\nperiod = "1800"', "move it above"),
        ('[dates]\n1.xml = "1883"', 'needs quotes: "1.xml"'),
    ],
)
def test_a_description_that_is_not_understood_holds_back_its_source(archive, tmp_path, toml, cause):
    assert cause in ingest(write(tmp_path, {"1.xml": alto("Ole"), "source.toml": toml}), status=1)
    assert not Source.objects.exists()


@pytest.mark.parametrize("name", ["Source.toml", "SOURCE.TOML", "Source.toml.txt"])
def test_a_description_above_what_is_named_closes_it_in_any_letter_case(archive, tmp_path, name):
    write(tmp_path, {name: 'access = "staff"', "bok/1.xml": alto("Ole")})
    ingest(tmp_path / "bok")
    assert described("rule__audience") == ("staff",)


def test_the_keys_of_a_description_may_have_capitals(tmp_path):
    write(tmp_path, {"source.toml": 'Title = "Brev"\nSplit = "(.*)_"\n[Dates]\n0007 = 1883-03-14'})
    read = toml_file.read((), [str(tmp_path / "source.toml")])
    assert (read.fields, read.split.pattern, read.dates) == ({"title": "Brev"}, "(.*)_", {"0007": "1883-03-14"})


def test_a_sheet_describes_many_and_lists_what_it_could_not_use(archive, tmp_path):
    write(
        tmp_path / "tre",
        {
            "x/0012/1.xml": alto("en"),
            "y/1.xml": alto("to"),
            "z/1.xml": alto("tre"),
            "z/source.toml": 'reference = "SAB/1"',
        },
    )
    rows = [
        ["folder", "Referanse", "Fra", "Til", "Access", "Hylle"],
        ["12", "", 1883, 1891],
        ["Y\\", "", "", "", "Ansatte"],
        ["", "sab/1", 1700],
        ["borte", "", 1800],
    ]
    write(tmp_path, {"ark.csv": as_csv(rows)})
    for _ in range(2):
        output = ingest(tmp_path / "tre", "--sheet", tmp_path / "ark.csv")
        assert output.count("matches no source") == 1
        assert "row 5 (borte) matches no source" in output
        assert "not used: Hylle" in output
    assert list(Source.objects.order_by("id").values_list("period", "rule__audience")) == [
        ("1883–1891", "public"),
        ("", "staff"),
        ("1700", "public"),
    ]


def test_a_sheet_alone_describes_what_is_loaded(archive, tmp_path):
    ingest(write(tmp_path / "Sæbø", {"1.xml": alto("Ole")}))
    ingest("--sheet", write(tmp_path, {"ark.csv": as_csv(ROWS)}) / "ark.csv")
    assert found("ole", periodFrom=1890) == [("saebo", 1)]


def test_a_bad_row_holds_back_its_source(archive, tmp_path):
    write(tmp_path, {"a/1.xml": alto("Ole"), "ark.csv": "mappe;tilgang\na;klausulert"})
    assert "row 2 (a): the access “klausulert”" in ingest(tmp_path / "a", "--sheet", tmp_path / "ark.csv", status=1)
    assert not Source.objects.exists()


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("has_title", [False, True])
def test_a_sheet_is_the_same_however_it_was_saved(tmp_path, separator, encoding, line_end, has_title):
    rows = [["Kilder, høsten 2026"], [], [heading.upper() for heading in ROWS[0]], ROWS[1], []] if has_title else ROWS
    write(tmp_path, {"ark.csv": as_csv(rows, separator, line_end).encode(encoding)})
    assert Sheet(str(tmp_path / "ark.csv")).row_for("/arkiv/sæbø", "", {}).fields == MEANT


def test_an_excel_sheet_with_its_numbers_and_dates(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Oversikt"], *ROWS, [1883, "Brev", datetime.date(1905, 6, 7)]):
        book.active.append(row)
    book.save(tmp_path / "ark.xlsx")
    sheet = Sheet(str(tmp_path / "ark.xlsx"))
    assert sheet.row_for("/Sæbø", "", {}).fields == MEANT
    assert sheet.row_for("/1883", "", {}).fields == {"title": "Brev", "period": "1905-06-07"}


def test_a_cell_merged_over_several_rows_holds_for_them_all(tmp_path):
    book = openpyxl.Workbook()
    for row in ([], ["", "Mappe", "Tilgang", "Sted"], [], ["", "a", "ansatte"], ["", "b"], ["", "c"]):
        book.active.append(row)
    for cells in ("B2:B3", "C2:C3", "C4:C5", "H4:J90"):
        book.active.merge_cells(cells)
    book.save(tmp_path / "ark.xlsx")
    rows = Sheet(str(tmp_path / "ark.xlsx")).rows
    assert [(row.keys["folder"], row.fields.get("access")) for row in rows] == [
        ("a", "staff"),
        ("b", "staff"),
        ("c", None),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a,b\n1,2", "headings"),
        ("", "headings"),
        ('mappe;tittel\na;"x\nb;y', "row 2 has a quot"),
        ("mappe,dato,år\n", "mean the same"),
    ],
)
def test_a_sheet_that_cannot_be_used_says_why(tmp_path, content, cause):
    with pytest.raises(Refusal, match=cause):
        Sheet(str(write(tmp_path, {"ark.csv": content}) / "ark.csv"))


def test_a_sheet_alone_closes_all_that_lies_below_a_folder(archive, tmp_path):
    pages = {f"helse/{name}/1.xml": alto(f"Pasient {name}") for name in ("a", "b")}
    ingest(write(tmp_path / "tree", {**pages, "c/1.xml": alto("Pasient c")}))
    ingest("--sheet", write(tmp_path, {"s.csv": "Mappe;Tilgang\nhelse;ansatte\n"}) / "s.csv")
    assert found("pasient") == [("c", 1)]
