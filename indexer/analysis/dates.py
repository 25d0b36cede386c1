"""Dates in old and new forms: den 14de Marts 1883, d. 3 7bris, 14/3 1883. The lists are model-written."""

import re

from indexer.analysis.entities import DATE, Entity

_WHOLE_MONTH = (
    r"(?:[ji]anuar|februar)(?:i|ii|ij|y|ius)?|mar(?:s|ts|ti[ij]?|ty|tius)|april(?:is|l)?|ma[ij](?:[ij]|us)?|may"
    r"|ju[nl](?:i[ij]?|y|ius)|august(?:i|us)?|(?:septem|o[ck]to|no[vw]em|de[cs]em)b(?:er|ris)"
)
_SHORT_MONTH = (
    r"janr?|febr?|mar|apr|ju[nl]|aug|sept?|o[ck]t|no[vw]|de[cs]|(?:sept?|o[ck]t|no[vw]|de[cs]|[789x])b(?:r|er|ris)?"
)
_MONTH = rf"(?:{_WHOLE_MONTH}|{_SHORT_MONTH})\b"
_DAY_NUMBER = r"(?:[12]\d|3[01]|0?[1-9])"
_ORDINAL = (
    r"f[øö]rst[ea]|and(?:en|re|ra)|tred[ij]e|f[ij][eä]rde|femte|s[ij][eä]tte|syvende|sjunde|[oå]tt[eo]nde|ni[eo]nde"
    r"|ti[eo]nde|ellevte|el[fv]te|tol[fv]te|(?:tret|fjor|fem|se(?:x|ks)|syt|sjut|at|ader|nit)t[eo]nde|tyvende|tjug?[eo]nde"
)
_DAY = rf"(?:{_DAY_NUMBER}(?: ?[.:]? ?(?:de|te|ste|den|die|dje|dre|e|a)\b)?(?: ?[.:])?|{_ORDINAL})"
_YEAR = r"(?:1[0-9]|20)\d\d(?![\d█])"
_OF_YEAR = rf"(?: ?[.:,])? ?(?:(?:aar|år|anno|ao\.?) )?{_YEAR}"
_MONTH_NUMBER = r"(?:1[0-2]|0?[1-9])"
_PATTERN = re.compile(
    rf"(?<![\w█/])(?<!\d[.,-])(?:"
    rf"(?:(?:aar|år|anno) {_YEAR},? )?(?:(?:den|d ?[.:]) ?)?{_DAY} ?(?:sistl\w+ |i )?{_MONTH}(?:{_OF_YEAR})?"
    rf"|(?:{_WHOLE_MONTH}|{_SHORT_MONTH})(?: m(?:aa|å)n[ea]d)?{_OF_YEAR}"
    rf"|{_DAY_NUMBER}(?:\. ?{_MONTH_NUMBER}[. ] ?|/{_MONTH_NUMBER}[ /-]{{1,3}}|-{_MONTH_NUMBER}-){_YEAR}"
    rf"|{_DAY_NUMBER}(?:\.(?:0[1-9]|1[0-2])\.|/{_MONTH_NUMBER}[/-])\d\d(?![.,]?\d)"
    rf"|{_YEAR}-(?:0[1-9]|1[0-2])-(?:[0-2]\d|3[01])"
    rf"|(?:aar|år|anno)(?:et)? {_YEAR}"
    # A year alone is a date only after a word of time, and not where it counts something.
    rf"|(?:(?<=\bi )|(?<=\bfra )|(?<=\bfrån )|(?<=\bsiden )|(?<=\bsedan )|(?<=\bfødt )|(?<=\bfödd )|(?<=\bdød ))"
    rf"(?:1[4-9]|20)\d\d(?! ?(?:kr|r[dbi]|sp|mark|meter|(?:m|aar|år)\b|%|[.,]\d))"
    rf")(?![\w█])",
    re.IGNORECASE,
)


def find(text: str) -> list[Entity]:
    return [Entity(DATE, *match.span(), True) for match in _PATTERN.finditer(text)]
