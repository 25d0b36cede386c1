"""The birth dates and check digits of Nordic identity numbers. Every function takes digits only."""

from operator import mul

# The usual one loads the settings, which would take a second in each process that reads pages.
from django.utils.translation.trans_null import gettext_noop

NORWEGIAN = gettext_noop("Norwegian fødselsnummer")
D_NUMBER = gettext_noop("Norwegian D-number")
H_NUMBER = gettext_noop("Norwegian H-number")
DANISH = gettext_noop("Danish CPR number")
SWEDISH = gettext_noop("Swedish personnummer")
COORDINATION = gettext_noop("Swedish samordningsnummer")
FINNISH = gettext_noop("Finnish henkilötunnus")
UNKNOWN = gettext_noop("Identity number")

_DAYS = (31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
_FINNISH_CHECKS = "0123456789ABCDEFHJKLMNPRSTUVWXY"


def is_day(day: int, month: int) -> bool:
    return 1 <= month <= 12 and 1 <= day <= _DAYS[month - 1]


def is_day_first(date: str) -> bool:
    return is_day(int(date[:2]), int(date[2:4]))


def norwegian_kind(date: str) -> str | None:
    """A D-number adds 40 to the day, and an H-number 40 to the month."""
    day, month = int(date[:2]), int(date[2:4])
    if is_day(day, month):
        return NORWEGIAN
    if is_day(day - 40, month):
        return D_NUMBER
    return H_NUMBER if is_day(day, month - 40) else None


def swedish_kind(date: str) -> str | None:
    """The year comes first, and a samordningsnummer adds 60 to the day."""
    month, day = int(date[2:4]), int(date[4:6])
    if is_day(day, month):
        return SWEDISH
    return COORDINATION if is_day(day - 60, month) else None


def passes_norwegian(number: str) -> bool:
    return (
        _divides(number, (3, 7, 6, 1, 8, 9, 4, 5, 2, 1))
        and _divides(number, (5, 4, 3, 2, 7, 6, 5, 4, 3, 2, 1))
        and norwegian_kind(number) is not None
    )


def passes_danish(number: str) -> bool:
    """Numbers issued since 2007 need not."""
    return _divides(number, (4, 3, 2, 7, 6, 5, 4, 3, 2, 1))


def passes_swedish(number: str) -> bool:
    doubled = sum(sum(divmod(2 * int(digit), 10)) for digit in number[::2])
    return (doubled + sum(map(int, number[1::2]))) % 10 == 0


def finnish_check(nine_digits: str) -> str:
    return _FINNISH_CHECKS[int(nine_digits) % 31]


def is_norwegian_but_for_date(number: str) -> bool:
    """Whether it would pass with one other digit in the day or the month."""
    return any(passes_norwegian(number[:at] + digit + number[at + 1 :]) for at in range(4) for digit in "0123456789")


def is_norwegian_with_a_stray(number: str) -> bool:
    """Whether twelve digits would pass without one that is doubled, or a table's rule that was read as 1."""
    strays = [at for at, digit in enumerate(number) if digit == "1" or digit == number[at - 1 : at]]
    return any(passes_norwegian(number[:at] + number[at + 1 :]) for at in strays)


def _divides(number: str, weights: tuple[int, ...]) -> bool:
    total: int = sum(map(mul, map(int, number), weights, strict=False))
    return total % 11 == 0
