import pytest

from indexer.analysis import dates, holdings, hugging_face
from indexer.analysis.entities import Entity
from indexer.analysis.recognising import language_of
from indexer.analysis.running import Running, with_tags
from indexer.analysis.settling import Known
from indexer.analysis.titles import bare_name
from tests import files

DANISH = "Det var sent paa aftenen, da han kom hjem fra byen, og der var ikke noget at gøre ved den sag, som vi havde talt om."
SWEDISH = "Det var sent på kvällen när han kom hem från staden, och det fanns inte något att göra åt saken som vi hade talat om."
GERMAN = "Es war spät am Abend, als er aus der Stadt nach Hause kam, und es war nichts mehr zu machen, wie wir es auch wendeten."
LATIN = "Anno domini natus est filius legitimus, quem pater eius in ecclesia nostra baptizandum curavit, testibus quorum nomina infra scripta sunt."


def running(xml):
    return Running(files.reading(xml).transcript)


def at(text, name, kind, is_clear=False):
    return Entity(kind, text.index(name), text.index(name) + len(name), is_clear)


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("gnr. 42 bnr. 7", "42/7"),
        ("Gaards-No. 42, Brugs-No. 7", "42/7"),
        ("gnr/bnr 42/7", "42/7"),
        ("gnr./bnr.: 42/7", "42/7"),
        ("g.nr. 42, b.nr. 07", "42/7"),
        ("gårdsnummer 42 og bruksnummer 7", "42/7"),
        ("Gr.-No. 42 Br.-No. 7", "42/7"),
        ("gnr . 42 , bnr . 7", "42/7"),
        ("bnr. 7 av gnr. 42", "42/7"),
        ("Gnr 42/7", "42/7"),
        ("Matr. No. 42", "42"),
        ("Matricul-No. 42", "42"),
    ],
)
def test_a_holding_number(written, value):
    assert holdings.find(f"om {written} i Etne") == [Entity("holding", 3, 3 + len(written), True, value)]


@pytest.mark.parametrize("text", ["Side nr. 42", "gnr. 4█", "regnr. 42", "gnr. 123456"])
def test_no_holding_number(text):
    assert holdings.find(text) == []


@pytest.mark.parametrize(
    "date",
    [
        *("den 14de Marts 1883", "14. mars 1883", "d. 3 7bris 1721", "den 20:de Maj", "14/3 1883", "14.03.1883"),
        *("1883-03-14", "Januar 1883", "den første Mai 1814", "Aar 1883 den 2den Februar", "Anno 1721"),
    ],
)
def test_a_date(date):
    assert dates.find(f"og {date}, saa") == [Entity("date", 3, 3 + len(date), True)]


@pytest.mark.parametrize("text", ["i 1800 Kroner", "14 Mark", "nr. 1.2.3", "3 Maler", "14\nMarts"])
def test_no_date(text):
    assert dates.find(text) == []


@pytest.mark.parametrize(
    ("text", "given", "language"),
    [
        (DANISH, "", "da"),
        (DANISH, "no", "no"),
        (SWEDISH, "da", "sv"),
        (SWEDISH, "de", "sv"),
        (GERMAN, "da", ""),
        (LATIN, "no", ""),
        ("Ole Olsen\nKari Larsdatter\n" * 30, "no", "no"),
        ("Matti Matinpoika", "fi", ""),
        ("Han bor i Bergen", "nb-NO", "nb"),
        ("Hon är från Visby och bor där", "", "sv"),
        ("John went to London with his wife", "", ""),
        ("", "", ""),
    ],
)
def test_the_language_of_a_page(text, given, language):
    assert language_of(text, given) == language


def test_a_broken_word_is_whole_and_leads_back_to_both_halves():
    page = running(files.page("hos Chris¬\ntopher Lund i Nord-\nTrøndelag"))
    assert page.text == "hos Christopher Lund i Nord-Trøndelag"
    assert page.words(4, 15) == (1, 2)
    assert page.words(16, 20) == (3, 3)


def test_cells_and_blocks_are_parted():
    body = files.table(["Ole\nOlsen", "Haugen"]) + files.region("Etne")
    assert running(files.page_of(body)).text == "Ole Olsen\nHaugen\nEtne"


def test_tags_lose_their_punctuation_and_win():
    custom = 'custom="place {offset:4;length:5;} name {offset:14;length:4;}"'
    page = running(files.page_of(f"<TextRegion>{files.text_line('Ole (Berg), og Etne.', more=custom)}</TextRegion>"))
    predicted = [Entity("person", 0, 9), Entity("place", 15, 19)]
    assert [(one.type, page.text[one.start : one.end]) for one in with_tags(page.tags, predicted)] == [
        ("place", "Berg"),
        ("place", "Etne"),
    ]


def test_a_clear_name_settles_its_unclear_and_missed_uses():
    known, first, later = Known(), "paa Gaarden Tveitane", "Tveitane solgt. Kjøberen fik Tveitane"
    known.learn(first, [at(first, "Tveitane", "place", True)])
    assert known.settle(later, [at(later, "Tveitane", "person")]) == [Entity("place", 0, 8), Entity("place", 29, 37)]


def test_a_name_that_is_clearly_two_things_settles_nothing():
    known = Known()
    for kind in ("person", "place"):
        known.learn("Tveitane", [Entity(kind, 0, 8, True)])
    assert known.settle("Tveitane, Tveitane", [Entity("person", 0, 8)]) == [Entity("person", 0, 8)]


def test_a_common_word_is_not_taken_for_a_missed_name():
    known = Known()
    known.learn("Hans", [Entity("person", 0, 4, True)])
    assert known.settle("Hans Hustru", []) == []


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("hr Ekman", "Ekman"),
        ("Hemmansegaren Anders Persson", "Anders Persson"),
        ("Guvernören grefwe C. von Born", "C. von Born"),
        *((name, name) for name in ("Karen Marie Olsen", "Morten Olsen", "Maren Jens datter", "Ole paa Haugen")),
        *((name, name) for name in ("Carsten Anker", "Tor Berg", "Gunnar Berg")),
    ],
)
def test_a_name_without_its_titles(written, name):
    assert bare_name(written) == name


def test_another_models_labels_become_ours(monkeypatch):
    labels = ["B-PER", "I-PER", "B-PER", "O", "S-GPE_LOC", "B-MISC", "I-ORG", "I-ORG", "I-ORG"]
    monkeypatch.setattr(hugging_face, "_labels", lambda words: [(label, 0.5) for label in labels])
    text = "Ole Olsen Kari i Etne norsk Bank ██ Kasse"
    assert [(one.type, text[one.start : one.end]) for one in hugging_face.names(text)] == [
        *(("person", "Ole Olsen"), ("person", "Kari"), ("place", "Etne")),
        *(("organisation", "Bank"), ("organisation", "Kasse")),
    ]
