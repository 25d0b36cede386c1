import pytest

from indexer.gazetteer import lookup
from tests.indexer.gazetteer.asking import links

PERSONS = """id;navn;født;død;bosted
1;Ibsen, Henrik Johan;1828;1906;Skien
2;Olsen, Ole;12.03.1840;1910;Etne
3;Tormod Grindheim;1750;1820;
4;Tormod Grindheim;1850;1920;
5;Amund Rygg;1840;;
6;Amund Rygg;1845;;
"""
FIRMS = """"organisasjonsnummer","navn","organisasjonsform.kode","postadresse.kommune","forretningsadresse.kommune","stiftelsesdato"
"900000001","FJORDLAKS SLAKTERI AS","AS","OSLO","ETNE","1950-05-02"
"900000002","BANKEN AS","AS","","OSLO","1950-01-01"
"""


@pytest.mark.parametrize(
    ("text", "about", "identifier"),
    [
        ("Henrik Ibsen", {}, "1"),
        ("Hr. Henrik Ibsens", {}, "1"),
        ("Ibsen, Henrik", {"year": None}, "1"),
        ("Henrik Ibsen", {"year": 1801}, None),
        ("Ibsen", {}, None),
        ("Ole Olsen", {}, None),
        ("Ole Olsen", {"place": "Etne"}, "2"),
        ("Tormod Grindheim", {"year": 1801}, "3"),
        ("Tormod Grindheim", {"year": 1855}, "4"),
        ("Tormod Grindheim", {"year": None}, None),
        ("Amund Rygg", {}, None),
    ],
)
def test_persons(load, text, about, identifier):
    load(PERSONS, "persons.csv")
    [linked] = links(text, type="person", **about)
    assert (linked and linked.entry.identifier) == identifier
    assert not (linked and linked.place)


def test_organisations(load):
    assert "2 entries" in load(FIRMS, "enheter.csv")
    assert "unchanged" in load(FIRMS, "enheter.csv")
    firm, bank = links("A/S Fjordlaks Slakteri", "Banken", type="organisation", year=1960)
    assert (firm.entry.identifier, firm.place.name, bank) == ("900000001", "Etne", None)
    assert links("Fjordlaks Slakteri", type="organisation", year=1883) == [None]


def test_entries_for_choosing_by_hand(load):
    load(PERSONS, "persons.csv")
    load(FIRMS, "enheter.csv")
    assert [entry.name for entry in lookup.entries("ibsen", "person")] == ["Henrik Johan Ibsen"]
    assert len(lookup.entries("Grindheim Tormod", "person")) == 2
    assert lookup.entries("900 000 002", "organisation")[0].name == "BANKEN AS"
    assert lookup.entries("Ibsen", "organisation") == []


def test_a_list_of_names_must_say_what_they_are(load):
    assert "--type person" in load("navn\nHenrik Ibsen\n", "names.csv", status=1)
    assert "1 entry" in load("navn\nHenrik Ibsen\n", "names.csv", "--type", "person")
