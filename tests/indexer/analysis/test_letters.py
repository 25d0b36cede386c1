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
    f"Statens vegvesen\nRegion vest\n\nOla Nordmann\nStorgata 1\n5003 BERGEN\n\nBehandlende enhet: Region vest\nSaksbehandler/telefon: Kari Lund / 55516000\nVår referanse: 19/12345-2\nDeres referanse:\nVår dato: 12.03.2019\n\nVedtak om avkjørsel fra fylkesveg 48\n\n{BODY}\n\nMed hilsen\nPer Dahl\nseksjonssjef": (
        "Vedtak om avkjørsel fra fylkesveg 48",
        "12.03.2019",
        "Statens vegvesen",
        "Ola Nordmann",
        "Kari Lund",
    ),
    f"Vinje kommune\n\nÅse Tveit\nHaukelivegen 12\n3890 Vinje\n\nDykkar ref.:\nVår ref.: 2020/55\nSakshandsamar: Olav Bø\nDato: 4. februar 2020\n\nLøyve til frådeling\n\n{BODY}\n\nMed helsing\nTor Lid": (
        "Løyve til frådeling",
        "4. februar 2020",
        "Vinje kommune",
        "Åse Tveit",
        "Olav Bø",
    ),
    f"Oslo, 5. juni 1975\n\nRiksarkivet\nPostboks 10\n0807 Oslo\n\nSøknad om innsyn i farens mappe etter krigen og om kopi av dommen\n\nJeg ber om innsyn.\n{BODY}\n\nMed vennlig hilsen\n\nAnne-Marie McDonald": (
        "Søknad om innsyn i farens mappe etter krigen og om kopi av dommen",
        "5. juni 1975",
        "Anne-Marie McDonald",
        "Riksarkivet",
        None,
    ),
    f"Aarhus Kommune\nTeknik og Miljø\n\nJens Møller\nVestergade 12, 2. tv.\n8000 Aarhus C\n\n14. maj 2018\nSagsnr.: 18/004512\nSagsbehandler: Mette Ø. Sørensen\n\nAfgørelse om byggetilladelse\n\nKære Jens Møller\n\n{BODY}\n\nVenlig hilsen\nMette Sørensen": (
        "Afgørelse om byggetilladelse",
        "14. maj 2018",
        "Aarhus Kommune",
        "Jens Møller",
        "Mette Ø. Sørensen",
    ),
    f"Länsstyrelsen i Skåne län\n\nBESLUT\n2017-09-21\nDnr 505-1234-17\n\nKarin Svensson\nStorgatan 5\n211 34 Malmö\n\nTillstånd till ingrepp i fornlämning\n\n{BODY}\n\nI detta ärende har länsantikvarie Bo Ek beslutat.\nHandläggare: Lena Öberg": (
        "Tillstånd till ingrepp i fornlämning",
        "2017-09-21",
        "Länsstyrelsen i Skåne län",
        "Karin Svensson",
        "Lena Öberg",
    ),
    f"Stockholm den 3 mars 1921\n\nTill Konungen.\n\n{BODY}\n\nUnderdånigst\nCarl Lind": (
        None,
        "den 3 mars 1921",
        "Carl Lind",
        "Konungen",
        None,
    ),
    f"Fra: Kari Lund <kari@example.org>\nSendt: tirsdag 3. mars 2020 10:15\nTil: Postmottak\nKopi: Per Dahl\nEmne: SV: Klage på vedtak\n\nHei!\n{BODY}\nMvh Kari": (
        "SV: Klage på vedtak",
        "3. mars 2020",
        "Kari Lund <kari@example.org>",
        "Postmottak",
        None,
    ),
    f"Etne kommune\nSak: 2019/123\nDato: 31.02.2019\nTil: Per Vik\nKlage på vedtak om naust\nVi viser til brevet av 1. mai 2018, der du skriver dette om saken og om naustet: det er for stort.\n{BODY}": (
        "Klage på vedtak om naust",
        "31.02.2019",
        "Etne kommune",
        "Per Vik",
        None,
    ),
    "Kjære mor!\nHer er alt vel.\nVi har fått snø.\nHils far.\nDin Ola\nTromsø 2/1 1950": (
        None,
        "2/1 1950",
        "Ola",
        "mor",
        None,
    ),
    f"Fylkesmannen i Troms\nVår dato\tVår ref.\n12.03.2015\t2015/12\nSaksbehandler\tDeres dato\nNils Aas\t01.02.2015\nTromsø kommune\nPostboks 6900\n9299 Tromsø\nTilsyn med arkivet\n{BODY}": (
        "Tilsyn med arkivet",
        "12.03.2015",
        "Fylkesmannen i Troms",
        "Tromsø kommune",
        "Nils Aas",
    ),
    f"Per Hansen\nBakken 3\n7010 Trondheim\n\nTrondheim kommune\nPostboks 2300\n7004 Trondheim\n\nTrondheim, 1. april 2005\n\nKlage på eiendomsskatt\n\n{BODY}\n\nPer Hansen": (
        "Klage på eiendomsskatt",
        "1. april 2005",
        "Per Hansen",
        "Trondheim kommune",
        None,
    ),
    f"Udenrigsministeriet\nKøbenhavn, den 4. Oktober 1943.\nHr. Gesandt Mohr,\nBerlin.\n{BODY}\nP. M. V.\nNils Svenningsen": (
        None,
        "den 4. Oktober 1943",
        "Udenrigsministeriet",
        "Hr. Gesandt Mohr",
        None,
    ),
    f"Aarhus, den 2. Maj 1942.\nHavnens Uddybning.\nEfter Byraadets Møde i Fredags blev Arbejdet stand-\nset indtil videre.\n{BODY}": (
        "Havnens Uddybning",
        "den 2. Maj 1942",
        None,
        None,
        None,
    ),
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


@pytest.mark.parametrize("word", ["a", "dato: ", "Ærbødigst", "Til Aa "])
def test_only_the_start_of_an_endless_line_is_looked_at(word):
    assert all(end <= 500 for _, end in letters.find(word * 50_000).values())
