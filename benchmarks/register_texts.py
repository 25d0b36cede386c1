"""Makes up the text of land-register pages and of tables of amounts. «» marks the secret digits of a number."""

import datetime
from random import Random

Rows = list[list[str]]
"""Lines of cells. Prose has one cell to a row."""

_FIRST = ("Ola", "Kari", "Nils", "Bjørg", "Åse", "Sigurd", "Ingrid", "Leif", "Solveig", "Odd", "Gunvor", "Tor")
_LAST = ("Hansen", "Bø", "Lie", "Sæther", "Ødegård", "Nilsen", "Moen", "Solli", "Berg", "Aas", "Haugli", "Strøm")
_MONTHS = "januar februar mars april mai juni juli august september oktober november desember"
_LABELS = ("f.nr.", "F.nr.", "fnr.", "fnr", "fødselsnr.", "Fødselsnummer:", "pers.nr.", "personnr.", "p.nr.")
_DEEDS = ("Skjøte", "Pantobligasjon", "Festekontrakt", "Hjemmelserklæring", "Utleggsforretning", "Skifteskjøte")
LAYOUTS = ("Prose", "Journal", "Form", "Table, one column", "Table, two columns", "Plain list")


def page(layout: str, chance: Random) -> Rows:
    head = [[f"GRUNNBOK Gnr. {chance.randint(1, 250)} Bnr. {chance.randint(1, 900)}"], [""]]
    if layout == "Prose":
        return head + [[f"{_day(chance)} {_entry(chance)}"] for _ in range(8)]
    if layout == "Journal":
        rows = [[_day(chance), str(chance.randint(100, 19999)), _entry(chance)] for _ in range(7)]
        return [*head, ["Tinglyst", "Dagboknr.", "Hjemmel og heftelser"], *rows]
    if layout == "Form":
        label = chance.choice(_LABELS).capitalize()
        for role in ("Selger", "Kjøper", "Ektefelle", "Panthaver", "Fester"):
            head += [[f"{role}:", _name(chance)], [label, _number(chance)], ["Beløp:", _amount(chance)], [""]]
        return head
    if layout == "Table, one column":
        rows = [[_name(chance), _number(chance), _day(chance), _amount(chance)] for _ in range(12)]
        return [*head, ["Hjemmelshaver", chance.choice(_LABELS).capitalize(), "Tinglyst", "Kjøpesum"], *rows]
    if layout == "Table, two columns":
        form = chance.choice(("%d%m%y", "%d.%m.%y", "%d.%m.%Y"))
        people = [_person(chance) for _ in range(12)]
        rows = [[_name(chance), f"{born:{form}}", f"«{secret}»", _amount(chance)] for born, secret in people]
        return [*head, ["Navn", "Født", chance.choice(("Personnr.", "Pers.nr.", "Nr.")), "Beløp"], *rows]
    return head + [[f"{_name(chance)} {_number(chance)}"] for _ in range(12)]


def amounts(chance: Random) -> Rows:
    """Half have no headings, and half have amounts with nothing to mark them as such."""
    form, is_bare = chance.choice(("%d.%m.%y", "%d.%m.%Y", "%d/%m-%y", "%d%m%y")), chance.random() < 0.5
    rows = [["Tekst", "Dato", "Beløp", "Saldo"]] if chance.random() < 0.5 else []
    for _ in range(20):
        sums = [str(round(10 ** chance.uniform(2.5, 6))) if is_bare else _amount(chance) for _ in range(2)]
        rows.append([chance.choice(_DEEDS), f"{_date(chance, 1950, 1995):{form}}", *sums])
    return rows


def _entry(chance: Random) -> str:
    born, secret = _person(chance)
    written = chance.choice(
        (
            f"{born.day}. {_MONTHS.split()[born.month - 1]} {born.year}",
            f"{born.day}/{born.month}-{born:%y}",
            f"{born:%d.%m.%y}",
        )
    )
    who = chance.choice(
        (
            _number(chance),
            f"({_number(chance)})",
            f"{chance.choice(_LABELS)} {_number(chance)}",
            f"{chance.choice(('f.', 'født'))} {written} «{secret}»",
            f"{chance.choice(('f.', 'født'))} {written}, {chance.choice(_LABELS)} «{secret}»",
        )
    )
    holding = f"gnr. {chance.randint(1, 250)} bnr. {chance.randint(1, 900)}"
    return f"{chance.choice(_DEEDS)} til {_name(chance)}, {who}, for kr. {_amount(chance)}, vedr. {holding}."


def _number(chance: Random) -> str:
    is_d_number = chance.random() < 0.08
    born, secret = _person(chance, 40 * is_d_number)
    date = f"{born.day + 40 * is_d_number:02}{{0}}{born:%m}{{0}}{born:%y}"
    inside, gap = chance.choice((("", " "), ("", " "), ("", ""), ("", "-"), (".", " "), (".", "-"), (" ", " ")))
    return f"{date.format(inside)}{gap}«{secret}»"


def _person(chance: Random, added_days: int = 0) -> tuple[datetime.date, str]:
    """Works out its own check digits, so that a fault in the finder's would show."""
    while True:
        born = _date(chance, 1900, 1975)
        digits = [*map(int, f"{born.day + added_days:02}{born:%m%y}{chance.randrange(500):03}")]
        for weights in ((3, 7, 6, 1, 8, 9, 4, 5, 2), (5, 4, 3, 2, 7, 6, 5, 4, 3, 2)):
            digits.append(-sum(digit * weight for digit, weight in zip(digits, weights, strict=True)) % 11)
        if 10 not in digits:
            return born, "".join(map(str, digits[6:]))


def _date(chance: Random, first_year: int, last_year: int) -> datetime.date:
    return datetime.date(chance.randint(first_year, last_year), 1, 1) + datetime.timedelta(chance.randrange(365))


def _day(chance: Random) -> str:
    return f"{_date(chance, 1965, 1992):%d.%m.%y}"


def _name(chance: Random) -> str:
    return f"{chance.choice(_FIRST)} {chance.choice(_LAST)}"


def _amount(chance: Random) -> str:
    kroner = round(round(10 ** chance.uniform(3, 6)), -chance.randrange(4))
    return f"{kroner:,}".replace(",", chance.choice((".", " ", ""))) + chance.choice((",-", ",00", ""))
