from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from search.parsing import parse
from search.query import QueryError
from tests import files
from tests.driving import ingest, reader

PIECES = [
    "ole",
    "Mons",
    "Datter",
    " ",
    " ",
    '"',
    "«",
    "(",
    ")",
    " OR ",
    "NOT ",
    "-",
    "*",
    "?",
    "~",
    "1",
    ",",
    "person(",
]
PIECES += ["'", "_", "%", "\\", "|", "ß", "\uf8fd", "½", "ʒ", "\u0364", "null", "h"]
QUERIES = st.lists(st.sampled_from(PIECES), max_size=9).map("".join)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("“Ole Olsen”", '"ole olsen"'),
        ("»Ole Olsen«", '"ole olsen"'),
        ("d'Este o’Neill", "d-este o-neill"),
        ("a AND b", "a b"),
        ("a NOT b", "a -b"),
        ("a OR b c", "(a OR b) c"),
        ("ole~", "ole~1"),
        ('"Ole Haugen" ~5', '"ole haugen"~5'),
        ("Person(Ole, Monsen)", "person(ole, monsen)"),
        ('-"" Ole', "ole"),
        ("Ole - Olsen ?", "ole olsen"),
    ],
)
def test_these_are_the_same(one, other):
    assert parse(one) == parse(other)


@pytest.mark.parametrize(
    ("typed", "explanation"),
    [
        ('"Ole', "quotation mark"),
        ("(Ole", "closing bracket is missing"),
        ("Ole)", "no opening"),
        ("Ole OR", "each side"),
        ("-Ole", "must be there"),
        ("Ole OR -Ola", "left out"),
        ("a*", "two letters"),
        ("%~1", "Punctuation alone"),
        ("\uf8fe", "Punctuation alone"),
        ('"?~2 .~0"~3', "Punctuation alone"),
        ("Ole~3", "at most 2"),
        ("Ole~0.8", "how many letters"),
        ('"Ole Haugen"~99', "0 to 40"),
        ('"a b c d e"~3', "At most 4"),
        ("person(Ole)", "given name and a patronymic"),
        ("(" * 20 + "a" + ")" * 20, "deep"),
        ("a " * 33, "too many"),
    ],
)
def test_a_malformed_query_is_explained(typed, explanation):
    with pytest.raises(QueryError, match=explanation):
        parse(typed)


@given(QUERIES | st.text(max_size=30))
def test_the_parser_only_ever_explains(typed):
    with suppress(QueryError):
        parse(typed)


def test_no_query_is_a_fault_of_the_server(archive, tmp_path):
    ingest(files.write(tmp_path, {"1.xml": files.alto("Ole Mons Datter null h ß")}), "--language", "no")

    @settings(max_examples=300)
    @given(QUERIES)
    def ask(typed):
        assert reader().get("/", {"s": typed}).status_code in (200, 400)
        assert reader().get("/api/v1/suggest", {"s": typed}).status_code == 200

    ask()
