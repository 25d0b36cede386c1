"""Weighs a candidate by its shape, its check digits and the words around it."""

import re
from enum import IntEnum

from indexer.masking import checks
from indexer.masking.candidates import DASHES, Candidate, Form, end_of_date
from indexer.masking.labels import Cue


class Weight(IntEnum):
    NONE = 0
    FAINT = 1  # Masked on a page that has identity numbers.
    DOUBTFUL = 2  # And on any other, unless it seems to list amounts.
    LIKELY = 3
    CERTAIN = 4


UNIT = re.compile(
    rf"[.,:] ?[{DASHES}](?! ?\w)|,[{DASHES}]|[.,][0-9]{{2,3}}(?![0-9.])| 000\b(?![ ,.]?\d)"
    r"| ?(?:kr|kron[eo]r|nok|dkk|sek|mk|m2|m²|kvm|kg|daa)\b(?!\.? ?\d)",
    re.IGNORECASE,
)
_BEFORE_A_MASK = re.compile(r"[^\w█]{0,5}█")
_RUNS_IN = re.compile(rf"[0-9][{DASHES}.,/]|\+|.\+")
_ACCOUNT = re.compile(r"\d{4}[. ]\d\d[. ]\d{5}")
_YEAR = re.compile(r"1[5-9]\d\d|20[0-3]\d")


def weigh(text: str, one: Candidate, before_date: Cue | None, over_secret: Cue | None) -> Weight:
    size, written = sum(map(len, one.groups)), text[one.start : one.secret[1]]
    is_tidy = len(one.groups) == 1 or [*map(len, one.groups)] == [3, 2]
    is_amount = over_secret in (Cue.AMOUNT, Cue.OTHER) or UNIT.match(text, one.secret[1]) is not None
    is_amount &= not (one.form is Form.COMPACT and size == 5 and one.gap == "-")
    if _is_something_else(text, one, written):
        return Weight.NONE
    # Ten digits pass one time in ten, however they are cut.
    if Cue.IDENTITY in (before_date, over_secret) and one.passes and (size == 5 or (is_tidy and _is_cut_cleanly(one))):
        return Weight.CERTAIN
    if over_secret is Cue.IDENTITY and is_tidy and one.gap and one.form is not Form.SCATTERED:
        return Weight.LIKELY if not UNIT.match(text, one.secret[1]) else Weight.NONE
    if before_date is Cue.IDENTITY and not (is_amount and one.gap):
        if one.form is Form.GARBLED and not (is_tidy and size == 5):
            return Weight.NONE
        return Weight.LIKELY if is_tidy and _is_cut_cleanly(one) and "\n" not in one.gap else Weight.DOUBTFUL
    if before_date is Cue.BIRTH and (weight := _after_birth(one, is_tidy=is_tidy, is_amount=is_amount)):
        return weight
    if _RUNS_IN.fullmatch(text[max(one.start - 2, 0) : one.start]) and not (one.passes and one.form is Form.COMPACT):
        return Weight.NONE
    is_other = is_amount or before_date in (Cue.AMOUNT, Cue.OTHER)
    if size == 5 and one.passes:
        return _passing_norwegian(one, written, is_tidy=is_tidy, is_other=is_other)
    if before_date is Cue.EVENT and one.form is Form.DATED:
        return Weight.NONE
    if size == 4 and one.kind and len(one.groups) == 1:
        return _ten_digits(one, is_other=is_other)
    return _failing_norwegian(one, written) if is_tidy and size > 4 and not is_other else Weight.NONE


def _is_round(one: Candidate) -> bool:
    return one.groups[-1].endswith("00")


def _is_cut_cleanly(one: Candidate) -> bool:
    return bool(one.gap) or one.form is Form.COMPACT


def _is_something_else(text: str, one: Candidate, written: str) -> bool:
    """Whether what seems a secret part is the rest of a year, as in "23.12 1905 154", or the next date."""
    if one.form is Form.SCATTERED and re.match(r"\d\d?\D+\d\d?\D+(?:1[6-9]|20)\d\d(?!\d)", written):
        return True
    if one.form in (Form.DATED, Form.GARBLED) and not one.gap:
        return True
    size = sum(map(len, one.groups))
    if one.form is Form.SCATTERED and not one.passes and re.match(r"\w{5}\W|.*\s[|!]\s.*\w\s", written):
        return True
    if one.form is Form.GARBLED and len(one.date) == 5 and "\n" in one.gap:
        return True
    if size == 5 and (one.passes or len(one.groups) == 1):
        return False
    is_a_date = end_of_date(text, one.secret[0]) or (
        size == 6 and checks.is_day_first(one.groups[0]) and "\n" in one.gap
    )
    return bool(is_a_date or _BEFORE_A_MASK.match(text, one.secret[1]))


def _after_birth(one: Candidate, *, is_tidy: bool, is_amount: bool) -> Weight:
    secret = "".join(one.groups)
    if len(secret) == 5 and one.passes:
        return Weight.CERTAIN
    if is_amount or (one.form is Form.SCATTERED and not (is_tidy and one.gap)):
        return Weight.NONE
    if len(secret) == 5:
        return Weight.LIKELY if is_tidy else Weight.NONE if _is_round(one) else Weight.FAINT
    # Four digits may as well be the year of death, or after a comma a postcode.
    if not is_tidy or _is_round(one) or _YEAR.fullmatch(secret) or "," in one.gap:
        return Weight.NONE
    return Weight.LIKELY if one.kind else Weight.FAINT


def _passing_norwegian(one: Candidate, written: str, *, is_tidy: bool, is_other: bool) -> Weight:
    """One in 121 of all dates with five digits after them pass."""
    if one.form is Form.COMPACT and is_tidy and not (one.gap and one.kind == checks.H_NUMBER):
        return Weight.NONE if is_other and _is_round(one) else Weight.CERTAIN
    if is_other or (_ACCOUNT.fullmatch(written) and "." in written):
        return Weight.NONE
    parts = re.findall(r"\w+", written)
    if one.form is Form.DATED:
        return Weight.DOUBTFUL if is_tidy or "\n" in written else Weight.FAINT
    if one.kind == checks.H_NUMBER:
        return Weight.DOUBTFUL if len(parts) == 2 else Weight.NONE
    if len(parts) <= 2 or (len(parts) == 3 and "\n" in written):
        return Weight.LIKELY
    return Weight.DOUBTFUL if len(parts) in (3, 11) or one.form is Form.COMPACT else Weight.FAINT


def _failing_norwegian(one: Candidate, written: str) -> Weight:
    number = one.date + "".join(one.groups)
    if one.form is Form.SCATTERED and not (one.gap and one.kind):
        return Weight.DOUBTFUL if one.kind and re.fullmatch(r"\w+\W?\n\w+", written) else Weight.NONE
    if _is_round(one) and one.gap:
        is_plain = one.form is Form.COMPACT and one.kind == checks.NORWEGIAN and not number.endswith("000")
        return Weight.DOUBTFUL if is_plain else Weight.NONE
    if len(number) == 12:
        if one.form is not Form.DATED and checks.is_norwegian_with_a_stray(number):
            return Weight.DOUBTFUL
        return Weight.FAINT if one.kind and not one.gap else Weight.NONE
    if one.form is Form.COMPACT and one.kind:
        return Weight.DOUBTFUL if "\n" in one.gap or one.kind == checks.H_NUMBER else Weight.LIKELY
    if one.form is Form.COMPACT:
        return Weight.DOUBTFUL if checks.is_norwegian_but_for_date(number) else Weight.FAINT
    if one.form is Form.DATED and one.kind == checks.NORWEGIAN and "\n" not in one.gap:
        return Weight.DOUBTFUL
    return Weight.FAINT if one.form is not Form.SCATTERED and "\n" not in one.gap else Weight.NONE


def _ten_digits(one: Candidate, *, is_other: bool) -> Weight:
    """One check digit, which not every number obeys, says little: the hyphen says more."""
    is_joined = re.search(f"[{DASHES}+]", one.gap) or (one.kind == checks.FINNISH and one.gap != " ")
    if one.form is Form.COMPACT and is_joined:
        return Weight.CERTAIN if one.passes and not is_other else Weight.NONE if is_other else Weight.LIKELY
    if is_other or _is_round(one):
        return Weight.NONE
    if one.form is Form.COMPACT:
        if one.passes or (one.kind == checks.DANISH and "\n" not in one.gap):
            return Weight.DOUBTFUL
        return Weight.FAINT
    if _YEAR.fullmatch(one.groups[0]):
        return Weight.NONE
    if is_joined and " " not in one.gap:
        return Weight.DOUBTFUL if one.form is Form.DATED or one.passes else Weight.FAINT
    return Weight.FAINT if one.passes and one.form is Form.DATED else Weight.NONE
