import pytest
from django.test import RequestFactory

from portal import spreadsheets
from tests.portal.downloads.fetching import table


def written(cell):
    return table(b"".join(spreadsheets.as_csv([[cell, 1]], ";")), ";")[0][0]


@pytest.mark.parametrize(
    "cell", ["Ærø", 'sa "nei"; gikk\nhjem', "1881", "1881-1887", "5 barn", "kr. 5,- betalt", "Mai", ""]
)
def test_plain_text_is_left_as_it_is(cell):
    assert written(cell) == cell


@pytest.mark.parametrize("cell", ["1905-03-04", "3/4", "007", "1E5", "12.5", "3. mars 1905", "Oct 5", "1" * 16, "TRUE"])
def test_what_excel_would_convert_is_a_constant(cell):
    assert written(cell) == f'="{cell}"'


@pytest.mark.parametrize("cell", ["=1+1", "+47", "-do-", "@SUM(1)", " =1", "\t=1", "＝1", '="1"&A1'])
def test_no_cell_begins_as_a_formula(cell):
    assert written(cell) == f"'{cell}"


def test_nor_does_one_where_excel_splits_at_the_other_delimiter():
    assert written("a,=SUM(1)") == "a,'=SUM(1)"


@pytest.mark.parametrize(
    ("language", "delimiter"), [("nb-NO,en;q=0.5", ";"), ("sv", ";"), ("en-US", ","), ("*", ","), ("zz-1", ",")]
)
def test_the_delimiter_follows_the_browsers_region(language, delimiter):
    assert spreadsheets.delimiter_for(RequestFactory().get("/", headers={"accept-language": language})) == delimiter
