import pytest

from portal.answers import facts

CITED = "Den 3die Mai 1851 opkom Ild hos Ole Hansen i Christiania, og fjorten Gaarde brændte. Per Olsen anslog 7 Juni Skaden til 1.200 Daler."


@pytest.mark.parametrize(
    "claim",
    [
        "Det brant hos Ole Hansen i Kristiania 3. mai 1851.",
        "The fire broke out on the 3rd of May 1851, at Ole Hansen's.",
        "It may have burned 14 farms, and Per Olsen put the damage at 1,200 daler.",
        "Det var fjorten gårder som brant i mai 1851.",
        "Skaden ble anslått til 1 200 daler.",
        "Ifølge Olsen var det en stor skade på Hansens hus.",
        "Det var en sak om mat, og de ville även berätta om den.",
        "In 1851 fourteen farms burned.",
        "Det brant 3.5.1851, eller 1851-05-03.",
        "The damage was twelve hundred daler.",
        "Skaden var ett tusen to hundre daler.",
    ],
)
def test_what_is_cited_passes(claim):
    assert facts.unsupported(claim, [CITED], []) == []


@pytest.mark.parametrize(
    ("claim", "missing"),
    [
        ("Det brant hos Nils Hansen.", "Nils Hansen"),
        ("Det brant hos Ole Olsen.", "Ole Olsen"),
        ("Det brant hos nils.", "nils"),
        ("Det brant hos en larsen.", "larsen"),
        ("Bergen brant.", "Bergen"),
        ("Det brant. Bergen ble rammet.", "Bergen"),
        ("Det brant i BERGEN.", "BERGEN"),
        ("Det brant i drammen.", "drammen"),
        ("Det brant i 北京.", "北京"),
        ("Det brant i 1852.", "1852"),
        ("Det brant i 185.", "185"),
        ("Det brant i ١٨٥٢.", "١٨٥٢"),
        ("Det brant i MDCCCLII.", "MDCCCLII"),
        ("Det brant 7. mai.", "7 mai"),
        ("Det brant i juni 1851.", "juni 1851"),
        ("The fire came in April.", "April"),
        ("Det var femten gårder.", "femten"),
        ("Det var femogtyve gårder.", "femogtyve"),
        ("Det var fjortenhundre gårder.", "fjortenhundre"),
        ("It burned fourteen hundred farms.", "fourteen hundred"),
        ("It burned two farms.", "two"),
        ("Det kostet 200 daler.", "200"),
        ("Det kostet 12,00 daler.", "12,00"),
        ("Det brant på 1860-tallet.", "1860"),
        ("It was in the 1860s.", "1860"),
        ("Det brant på sekstitallet.", "sekstitallet"),
        ("Det brant 5.3.1851.", "5 mars 1851"),
        ("Det brant den første mai.", "første mai"),
        ("Det brant den femtende mai.", "femtende mai"),
        ("Det brant en søndag.", "søndag"),
        ("It was the femten farms.", "femten"),
    ],
)
def test_a_name_number_or_date_that_is_not_cited_is_found(claim, missing):
    assert facts.unsupported(claim, [CITED], ["Brant det i Drammen?"]) == [missing]


@pytest.mark.parametrize(
    ("cited", "true", "false"),
    [
        ("tre og tyve Mand", "Det var tjuetre.", "Det var 20."),
        ("femogtyve Mand", "It was twenty-five.", "Det var 5."),
        ("14 Tusinde Daler", "Det var 14 000.", "Det var 14."),
        ("døbt 3/5", "Det var 3/5.", "Det var 5/3."),
        ("1851 den 3 Mai", "Det var 3. mai 1851.", "Det var 3. mai 1852."),
        ("3 Mai, 7 Juni", "Det var 7. juni.", "Det var 7. mai."),
        ("3 Mai 1851, 7 Juni 1852", "It was June 7, 1852.", "Det var i mai 1852."),
        ("om Søndagen", "It was on a Sunday.", "Det var en mandag."),
        ("han og hans Kone Anne", "Det var Anne.", "Det var Hans."),
    ],
)
def test_it_is_borne_out_by_its_value_and_not_by_its_parts(cited, true, false):
    assert [bool(facts.unsupported(one, [cited], [])) for one in (true, false)] == [False, True]
