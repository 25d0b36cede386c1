"""Farm and holding numbers, as land registers write them: gnr. 42 bnr. 7, Gaards-No. 42, Matr. No. 42."""

import re

from indexer.analysis.entities import HOLDING, Entity

_NUMBER_SIGN = r"(?:n(?:umm?e?r|umer|[ro]|º|°)(?:et)?|№)"
_JOINT = r"[ .:\-=⸗]{0,3}"
_FARM = rf"(?:g(?:(?:aa|å|a)rds?|r?ds?|r)?|matr(?:i[ck]+u?e?l+s?)?|mtr){_JOINT}{_NUMBER_SIGN}"
_HOLDING = rf"b(?:ru[gk]s?|r)?{_JOINT}{_NUMBER_SIGN}"
_NOT_GOING_ON = r"(?![\w█])"
_PATTERN = re.compile(
    rf"(?<!\w)(?:(?:{_FARM}|g(?:aa|å|a)rds-)\.? ?(?:/|og|,|&)? ?{_HOLDING}{_JOINT}(\d{{1,4}}) ?[/,-] ?(\d{{1,4}})"
    rf"|{_FARM}{_JOINT}(\d{{1,4}})(?: ?[a-h](?=[ ,.;]|$)(?! ?\. ?n))?"
    rf"(?:(?: ?/ ?|[ ,.;/]{{0,3}}(?:og )?{_HOLDING}{_JOINT})(\d{{1,4}})[a-h]?)?"
    rf"|{_HOLDING}{_JOINT}(\d{{1,4}})[ ,]{{1,3}}(?:a[fv]|under|i|p(?:aa|å)) {_FARM}{_JOINT}(\d{{1,4}})){_NOT_GOING_ON}",
    re.IGNORECASE,
)


def find(text: str) -> list[Entity]:
    return [Entity(HOLDING, *match.span(), True, _value(match)) for match in _PATTERN.finditer(text)]


def value_of(text: str) -> str:
    match = _PATTERN.search(text)
    return _value(match) if match else ""


def _value(match: re.Match[str]) -> str:
    numbers = [str(int(number)) for number in match.groups() if number]
    is_holding_first = bool(match[5])
    return "/".join(reversed(numbers) if is_holding_first else numbers)
