import pytest

from tests.driving import hits_in
from tests.files import alto, page, page_of, table


def matches(text, query, **options):
    return [hit.match for hit in hits_in(alto(text), query, **options)]


def test_a_phrase_over_two_lines_has_a_box_on_each():
    [hit] = hits_in(alto("mødte af Fjælbergs\nThinglag, og"), '"af fjælbergs thinglag"')
    assert (hit.before, hit.match, hit.after) == ("mødte ", "af Fjælbergs Thinglag", ", og")
    assert hit.boxes == [(170, 50, 240, 40), (50, 110, 180, 40)]


def test_exactly_the_matching_occurrences_are_marked():
    found = hits_in(alto("Ole, Olesen og Ole på Åsø"), "ole")
    assert [hit.boxes for hit in found] == [[(50, 50, 80, 40)], [(350, 50, 60, 40)]]
    assert matches("på Åsø så", "åsø") == ["Åsø"]


def test_a_word_inside_a_phrase_that_also_matches_is_one_hit():
    assert matches("Ole Olsen og Ole", '"ole olsen" ole') == ["Ole Olsen", "Ole"]


def test_punctuation_between_words_does_not_stop_a_phrase():
    assert matches("Ole — Olsen", '"ole olsen"') == ["Ole — Olsen"]
    assert matches("Ole og Olsen", '"ole olsen"') == []


@pytest.mark.parametrize(
    ("written", "typed"),
    [
        ("Jeſus", "jesus"),
        ("voꝛ", "vor"),
        ("fu\u0364r", "für"),
        ("f\ue72br", "für"),
        ("ni\uf502t", "nicht"),
        ("Ga\u030ard", "gård"),
        ("Gård", "ga\u030ard"),
        ("M^lle", "mlle"),
        ("Straße", "strasse"),
    ],
)
def test_odd_letters_are_shown_as_written_and_found_by_ordinary_ones(written, typed):
    assert matches(f"i {written} og", typed) == [written]


def test_marks_tell_exact_words_apart():
    assert matches("far får", "får") == ["får"]
    assert matches("far får", "far") == ["far"]


@pytest.mark.parametrize(
    ("typed", "marked"),
    [
        ('"haugen ole"~2', ["Ole Monsen paa Haugen"]),
        ('"haugen ole"~1', []),
        ('"ole ole"~9', []),
        ("ole -etne", ["Ole"]),
        ("ole NOT haugen", []),
        ("(ole etne) OR haugen", ["Haugen"]),
        ("ole OR ola monsen", ["Ole", "Monsen"]),
        ("«ole monsen» ”paa haugen”", ["Ole Monsen", "paa Haugen"]),
    ],
)
def test_only_what_makes_the_page_match_is_marked(typed, marked):
    assert matches("Ole Monsen paa Haugen", typed) == marked


def test_a_phrase_copied_with_its_line_end_hyphen():
    assert matches("af Fin¬\nnerne", '"af Fin- nerne"') == ["af Finnerne"]


@pytest.mark.parametrize("text", ["Kari Mons Datter Haugen", "Kari mons datter Haugen", "Kari Mons\nDatter Haugen"])
def test_a_patronymic_in_two_words_is_found_as_written(text):
    assert len(matches(text, '"kari mons datter haugen"')) == len(matches(text, "datter")) == 1


@pytest.mark.parametrize("hyphen", ["-", "¬", "⸗", "=", "\u00ad"])
@pytest.mark.parametrize("transcribe", [alto, page])
def test_a_broken_word_is_one_word_with_a_box_on_each_line(hyphen, transcribe):
    xml = transcribe(f"af Thing{hyphen}\nlag, mødte")
    [hit] = hits_in(xml, "thinglag")
    assert (hit.before, hit.match, hit.after, len(hit.boxes)) == ("af ", "Thinglag", ", mødte", 2)
    assert len(hits_in(xml, '"af thinglag mødte"')) == 1


def test_halves_are_found_alone_only_where_the_hyphen_may_be_real():
    assert [hit.boxes for hit in hits_in(alto("Thing-\nlag"), "lag")] == [[(50, 110, 60, 40)]]
    assert [hit.boxes for hit in hits_in(alto("Thing-\nlag"), "thing")] == [[(50, 50, 120, 40)]]
    assert matches("Thing¬\nlag", "lag") == matches("Thing¬\nlag", "thing") == []


@pytest.mark.parametrize("query", ["Nord-Trøndelag", '"i nord trøndelag amt"', "nordtrøndelag"])
def test_a_compound_broken_at_its_own_hyphen(query):
    assert len(matches("i Nord-\nTrøndelag Amt", query)) == 1


def test_other_line_end_hyphens():
    assert matches("a well-\nknown man", "well-known") == ["wellknown"]
    assert matches("Ind-\nog Udland", '"ind og udland"') == ["Ind-og Udland"]
    assert matches("1883-\n1891", "18831891") == []
    assert matches("kom -\nhjem", "komhjem") == []


def test_a_word_broken_over_three_lines():
    [hit] = hits_in(alto("Mons¬\ndat¬\nter kom"), '"monsdatter kom"')
    assert (hit.match, len(hit.boxes)) == ("Monsdatter kom", 3)


def test_a_phrase_runs_along_a_table_row_but_not_into_the_next():
    xml = page_of(table(["Ole", "Olsen-"], ["Hansen", "Etne"]))
    assert [hit.after for hit in hits_in(xml, '"ole olsen"')] == ["-"]
    assert hits_in(xml, '"olsen hansen"') == hits_in(xml, "olsenhansen") == []


def test_context_is_cut_between_words():
    [hit] = hits_in(alto("\n".join(["alfa beta gamma delta"] * 6 + ["Ole"] + ["alfa beta gamma delta"] * 6)), "ole")
    assert set((hit.before + hit.after).split()) == {"alfa", "beta", "gamma", "delta"}
    assert 60 < len(hit.before) <= 80
    assert 60 < len(hit.after) <= 80
