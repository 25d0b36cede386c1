import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexer.analysis import letters

BODY = "Vi viser til deres brev av 2. mars 2001 om den saken som er nevnt over, og svarer slik."
LETTERS = {
    f"Etne kommune\nPlan og bygg\n\nKari Berg\nSjøvegen 4\n5590 Etne\n\nDeres ref. Vår ref. Saksbehandler Dato\n01/22 2001/113 Ole J. Monsen 14.03.2001\n\nSvar på søknad om naust\n{BODY}\nMed hilsen\nPer Vik": (
        "Svar på søknad om naust",
        "14.03.2001",
        "Etne kommune",
        "Kari Berg",
        "Ole J. Monsen",
    ),
    f"Fra: Vegkontoret\r\nTil: Fylkesmannen i Troms\r\nDeres dato: 1.2.1988   Vår dato: 9.2.1988\r\nSaksbehandler: Anne Lie, tlf. 22 33 44 55\r\nEmne: Ny bru\r\n{BODY}": (
        "Ny bru",
        "9.2.1988",
        "Vegkontoret",
        "Fylkesmannen i Troms",
        "Anne Lie",
    ),
    f"Kjøbenhavn, den 3die Mai 1851.\nHerr Amtmand Hansen\nAngaaende Branden i Nyhavn\n{BODY}\nÆrbødigst\nP. Olsen": (
        "Branden i Nyhavn",
        "den 3die Mai 1851",
        "P. Olsen",
        "Herr Amtmand Hansen",
        None,
    ),
    f"Datum\n2019-04-02\nHandläggare\nEva Ek\nTill Lunds tingsrätt\nYttrande över förslag 2019\n{BODY}\nMed vänliga hälsningar\nNils Åberg": (
        "Yttrande över förslag 2019",
        "2019-04-02",
        "Nils Åberg",
        "Lunds tingsrätt",
        "Eva Ek",
    ),
    f"Kjære Marit,\n{BODY}\nHilsen Ola": (None, None, "Ola", "Marit", None),
    BODY: (None,) * 5,
}


@pytest.mark.parametrize(("text", "parts"), LETTERS.items())
def test_a_letters_parts(text, parts):
    found = letters.find(text)
    assert tuple(text[slice(*found[part])] if part in found else None for part in letters.PARTS) == parts


@given(
    st.lists(st.sampled_from([word for text in LETTERS for word in text.replace("\n", " \n ").split(" ")] + [",", ":"]))
)
def test_a_part_is_never_empty_and_stays_on_its_line(words):
    text = " ".join(words)
    for start, end in letters.find(text).values():
        assert text[start:end].strip() == text[start:end] != "" and "\n" not in text[start:end]
