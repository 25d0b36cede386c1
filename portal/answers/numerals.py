"""Numbers, months and weekdays as they are written in words. The lists are model-written."""

import re

_ENGLISH = """zero; one; two second twice; three third; four fourth; five fifth; six sixth; seven seventh; eight eighth;
    nine ninth; ten tenth; eleven eleventh; twelve twelfth dozen; thirteen thirteenth; fourteen fourteenth;
    fifteen fifteenth; sixteen sixteenth; seventeen seventeenth; eighteen eighteenth; nineteen nineteenth;
    twenty twentieth twenties; thirty thirtieth thirties; forty forties; fifty fifties; sixty sixties;
    seventy seventies; eighty eighties; ninety nineties; hundred hundreds; thousand thousands; million millions; half"""
_NORDIC = """null nul noll; én ét een eet; to två tvende begge båda; tre trende tredje tredie; fire fyra fjerde fjärde;
    fem femte; seks sex sjette sjätte; sju syv sjuende syvende sjunde; åtte otte åtta åttende ottende åttonde;
    ni nio niende nionde; ti tio tiende tionde; elleve elva ellevte elfte; tolv tolvte tolfte dusin dussin;
    tretten tretton trettende trettonde; fjorten fjorton fjortende fjortonde; femten femton femtende femtonde;
    seksten sexten sexton sekstende sextende sextonde; sytten sjutton syttende sjuttonde;
    atten arton aderton attende artonde; nitten nitton nittende nittonde; tjue tyve tjugo tjuende tyvende tjugonde;
    tretti tredive trettio trettiende tredivte trettionde; førti fyrre fyrretyve fyrtio;
    femti halvtreds halvtredsindstyve femtio; seksti tres tresindstyve sextio;
    sytti halvfjerds halvfjerdsindstyve sjuttio; åtti firs firsindstyve åttio; nitti halvfems halvfemsindstyve nittio;
    hundre hundrede hundra hundrevis hundratals;
    tusen tusind tusinde tusende tusenvis tusindvis tusentals; million millioner miljon miljoner;
    halv halvt halve halvparten halvdelen hälften"""
_VALUES = [*map(str, (*range(20), *range(20, 101, 10), 1000, 10**6)), "½"]
_MONTHS = """januar januari january januarii jan; februar februari february februarii febr feb;
    mars marts march martii martz; april aprilis apr; mai maj may maji; juni june junii juny; juli july julii;
    august augusti aug; september septbr sept sep; oktober october octbr okt oct;
    november novbr nov; desember december decbr dec"""
_WEEKDAYS = """mandag måndag monday; tirsdag tisdag tuesday; onsdag wednesday; torsdag thursday; fredag friday;
    lørdag løverdag lördag saturday; søndag söndag sunday"""


def _table(listed: str, values: list[str]) -> dict[str, str]:
    return {word: value for words, value in zip(listed.split(";"), values, strict=True) for word in words.split()}


NORDIC = _table(_NORDIC, _VALUES)
NUMBERS = _table(_ENGLISH, _VALUES) | NORDIC
MONTHS = _table(_MONTHS, [f"month {number}" for number in range(1, 13)])
MONTH_NAMES = [words.split()[0] for words in _MONTHS.split(";")]
WEEKDAYS = {
    word + ending: value
    for word, value in _table(_WEEKDAYS, [f"weekday {number}" for number in range(1, 8)]).items()
    for ending in ("", "s", "en", "er", "ar")
}
ENGLISH_WORDS = frozenset(["to", "fire", "sex", "firs", "may", "march"])
"""In small letters in English, they are no number or month."""
ARTICLES = dict.fromkeys(["en", "et", "ett", "ei"], "1")
"""They bear out a claim's "one", but are no number in a claim."""
DAYS = dict.fromkeys(["første", "första", "first"], "1") | dict.fromkeys(["andre", "annen", "anden", "andra"], "2")
"""They are numbers only in a date."""
_PART = "|".join(sorted(NORDIC, key=len, reverse=True))
COMPOUND = re.compile(rf"(?:(?:{_PART}|en|ett?)(?:og|och)?){{1,5}}(?:{_PART})|(?:{_PART})(?<=\w{{4}})(?:en|ett)")
"""As tjuetre and femogtyve."""
PART = re.compile(rf"(og|och)?({_PART}|en|ett?)")
ENDING = re.compile(r"(?<=\w\w)(?:tall?et|årene|år(?:ig|ing)\w*)$")
"""As in femtitallet and tolvårig."""
