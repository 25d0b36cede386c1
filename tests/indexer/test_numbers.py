"""Every number here is made up. «» marks what must be hidden."""

import re
from itertools import count

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from indexer.masking import checks, labels, numbers
from tests import files


def transcript(xml):
    return files.reading(xml).transcript


def hidden(page):
    words = page.words()
    for found in numbers.find(page):
        for word, start, end in found.pieces:
            words[word] = words[word][:start] + "█" * (end - start) + words[word][end:]
    return "\n".join(" ".join(words[page.starts[n] : page.starts[n + 1]]) for n in range(len(page.lines)))


def plain(marked):
    return re.sub("[«»]", "", marked)


def blacked(marked):
    return re.sub("«(.*?)»", lambda match: re.sub(r"\S", "█", match[1]), marked, flags=re.DOTALL)


def completed(date, passes=checks.passes_norwegian, first=12345):
    return next(str(secret) for secret in count(first) if passes(f"{date}{secret}"))


VALID = completed("120550", first=23456)
D_NUMBER = completed("520550")
SWEDISH = completed("500512", checks.passes_swedish, 1234)
FINNISH = "123" + checks.finnish_check("120550123")


@pytest.mark.parametrize(
    "marked",
    [
        f"Ola 120550«{VALID}», Kari",
        f"Ola 120550 «{VALID}» og Kari",
        f"120550–«{VALID}»",
        f"12.05.50 «{VALID}»",
        f"12 05 50 «{VALID[:3]} {VALID[3:]}»",
        f"12.05.1950 «{VALID}»",
        f"1205 50 «{VALID}»",
        f"1 2 0 5 5 0 «{' '.join(VALID)}»",
        f"Ola 120550-\n«{VALID}» og",
        f"Ola 1205\n50«{VALID}» og",
        f"Ola 120550«{VALID[:2]}\n{VALID[2:]}» og",
        f"120550 | «{VALID}»",
        f"Hansen(120550«{VALID}»).",
        f"kr. 25 000 til 120550 «{VALID}»",
        f"520550 «{D_NUMBER}»",
        "l2O55O «l2345»",
        "120550 «12845»",
        f"920550 «{VALID}»",
        f"1205550 «{VALID}»",
        f"120550 «{VALID}{VALID[-1]}»",
        "120550«12345»\n130651«23456»\n140752«34567»\n150853«45678»",
        "f. 12. mai 1950 «12345»",
        "f. 12. rnai 1950 «12345»",
        "født 12/5-50, «12345»",
        "født 12/5 1950 («12345»)",
        "f.12.5.50-«12345»",
        "f. 12.05.50 «1234»",
        "Ola Hansen 12. mai 1950 «12345»",
        "f. 24/8-72, Fint. «12345»",
        "pers.nr. 120550-«123%»",
        "120550 «12#45»",
        "120550-«12345»/130651-«23456»",
        "Ola 1205-\n50«12345»",
        "f.nr. «12345»\n7 av",
        "f.nr. «12345»",
        "f.nr.«12345»",
        "Personnr: «123 45»",
        "pers. nr.\n«12345»",
        "Fodselsnurnmer «l2345»",
        "fnr120550«12345»",
        "f.nr. «12050 12345»",
        "f.nr. 12x550 «12#45»",
        "f.nr./org.nr. 120550 «12345»",
        "f. 12.05.50 personnr. «12345»",
        "120550-«1234»",
        "120510«4321»\n130611«4322»\n140712«4323»\n150813«4324»",
        "120550«1234»",
        "12.05.50-«1234»",
        "CPR-nr. 12 05 50 «1234»",
        "CPR «1234»",
        f"500512-«{SWEDISH}»",
        f"500512+«{SWEDISH}»",
        f"19500512«{SWEDISH}»",
        f"19500512-«{SWEDISH}»",
        f"1950-05-12-«{SWEDISH}»",
        "500572-«1234»",
        f"120550-«{FINNISH}»",
        "120505A«123K»",
        "henkilötunnus 120550-«123X».",
    ],
)
def test_hides_the_secret_part_once(marked):
    assert hidden(transcript(files.alto(plain(marked)))) == blacked(marked)
    assert not numbers.find(transcript(files.alto(blacked(marked))))


@pytest.mark.parametrize(
    "text",
    [
        "10051 16131",
        "23.12 1905 154",
        "12.05.1950 kr. 12345",
        "12.05.1950 12345,50",
        "12.05.1950 25000",
        "12.05.1950 12 345",
        "f. 12.05.1950 12345 kroner",
        "f. 12.05.1850 - 1920",
        "f. 12.05.50, 2640 Vinstra",
        "12.05.1950-13.06.1951",
        "120550-130651",
        "kr 120 550 123",
        "gnr. 120 bnr. 55 fnr. 1234",
        "tlf. 22 05 50 12",
        "+47 22055012",
        "konto 1205.50.12345",
        "kontonr. 12055012345",
        "org.nr. 912 055 012",
        "f.nr./org.nr. 912055012",
        "f.nr. 120550",
        "f.nr. 12.5.50",
        "dagboknr. 12345/1950",
        "personer 12345",
        "tinglyst 12.05.1975 12345",
        "fødselsår 1950",
        "12.05.50 12345\n13.06.51 23456\n14.07.52 34567\n15.08.53 45678",
    ],
)
def test_leaves_alone(text):
    assert hidden(transcript(files.alto(text))) == text


@pytest.mark.parametrize(
    ("text", "kind", "is_labelled", "is_sure"),
    [
        (f"120550 {VALID}", checks.NORWEGIAN, False, True),
        (f"520550 {D_NUMBER}", checks.D_NUMBER, False, True),
        ("124550" + completed("124550"), checks.H_NUMBER, False, True),
        ("f. 12. mai 1950 12345", checks.NORWEGIAN, False, False),
        ("CPR 120550-1234", checks.DANISH, True, True),
        (f"500512-{SWEDISH}", checks.SWEDISH, False, True),
        (f"120550-{FINNISH}", checks.FINNISH, False, True),
    ],
)
def test_says_what_it_found(text, kind, is_labelled, is_sure):
    [found] = numbers.find(transcript(files.alto(text)))
    assert (found.kind, found.is_labelled, found.is_sure) == (kind, is_labelled, is_sure)


@pytest.mark.parametrize(
    "month",
    [
        "januar",
        "februar",
        "mars",
        "marts",
        "april",
        "mai",
        "maj",
        "juni",
        "juli",
        "august",
        "augusti",
        "september",
        "oktober",
        "okt.",
        "november",
        "desember",
        "december",
        "tammikuuta",
        "marraskuuta",
    ],
)
def test_every_month_is_read_to_its_end(month):
    assert hidden(transcript(files.alto(f"f. 13. {month} 1908 12345"))) == f"f. 13. {month} 1908 █████"


def test_a_heading_labels_its_own_column_of_cells():
    page = transcript(files.page_of(files.table(["Personnr.", "Navn", "Beløp"], ["12345", "Ola", "23456"])))
    assert hidden(page).split()[3:] == ["█████", "Ola", "23456"]
    assert numbers.find(page)[0].is_labelled


def test_a_number_runs_into_the_next_cell_but_not_the_next_row():
    assert "█████" in hidden(transcript(files.page_of(files.table(["Ola", "120550", "12345"]))))
    assert "█" not in hidden(transcript(files.page_of(files.table(["Ola", "120550"], ["12345", "Kari"]))))


def by_columns(*columns):
    lines = [
        files.string(word, (50 + 300 * x, 50 + 60 * y, 20 * len(word), 40))
        for x, column in enumerate(columns)
        for y, word in enumerate(column)
    ]
    return transcript(files.alto_of(lines))


def test_columns_read_one_after_the_other():
    page = by_columns(["120550", "520550", "Oslo"], [VALID, D_NUMBER, "Bergen"])
    assert hidden(page).split() == ["120550", "520550", "Oslo", "█████", "█████", "Bergen"]


def test_a_number_that_wraps_inside_its_column():
    lines = [("Ola", "120550", "Oslo"), ("Bø", VALID, "Norge")]
    xml = files.alto_of(
        [
            "".join(files.string(word, (50 + 300 * x, 50 + 60 * y, 120, 40)) for x, word in enumerate(line))
            for y, line in enumerate(lines)
        ]
    )
    assert hidden(transcript(xml)) == "Ola 120550 Oslo\nBø █████ Norge"


def test_a_heading_labels_what_stands_under_it():
    page = by_columns(["Beløp", "45678", "56789"], ["Personnr.", "12345", "23456"])
    assert hidden(page).split() == ["Beløp", "45678", "56789", "Personnr.", "█████", "█████"]


@pytest.mark.parametrize("label", ["ıd-nr", "İD NUMBER", "Perſonnr", "FÖDSELSNR", "f.\nnr", "£nr", "fɵdt", "kr"])
@pytest.mark.parametrize("around", ["{}", "Bjørg Åsø,{}1", "{} {}/{}", "½ {}ø1"])
def test_a_label_is_found_in_odd_letters_and_wherever_it_stands(label, around):
    text = around.replace("{}", label)
    assert [text[one.start : one.end] for one in labels.find(text)].count(label) >= around.count("{}")


def test_a_number_in_another_reading_hides_the_word_whole():
    word = files.string("ulæselig", inside=f"<ALTERNATIVE>120550{VALID}</ALTERNATIVE>")
    assert hidden(transcript(files.alto_of([files.string("Ola") + word]))) == "Ola ████████"


@seed(6)
@settings(max_examples=150, deadline=None, database=None)
@given(
    born=st.dates(),
    secret=st.from_regex(r"[0-9]{4}[1-9]", fullmatch=True),
    gap=st.sampled_from(["", " ", "-", " – ", ".", "\n", "\xa0"]),
    before=st.sampled_from(["", "Ola Hansen ", "f.nr. ", "gnr. 12, ", "("]),
    after=st.sampled_from(["", ".", ", Oslo", " og Kari", ")", "\n1950"]),
)
def test_any_date_with_five_digits_is_hidden_and_stays_so(born, secret, gap, before, after):
    masked = hidden(transcript(files.alto(f"{before}{born:%d%m%y}{gap}{secret}{after}")))
    assert f"{born:%d%m%y}" in masked
    assert masked.count("█") == 5
    assert not numbers.find(transcript(files.alto(masked)))
