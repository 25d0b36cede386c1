"""The names of organisations. The word lists are model-written."""

import re

from indexer.gazetteer import wording

_LEGAL_FORM = re.compile(
    r"(?i)(?<![\w/])(?:a\s?[/.]\s?[slb]\.?|asa?|ab|aps|ans|da|ba|sa|oy|ltd\.?|[ik]/s|nuf"
    r"|a[kc](?:ti|sj)e(?:sel?s[kc]a[bp]|bolag)(?:et)?)(?![\w/])"
)
_OF_PERSONS = re.compile(r"(?i)&|\b(?:co|comp|s[øö]nn?e?r?|eftf|enke|br[øö]dr\w+)\b|^\w\. ")
_SEATED = re.compile(r" (?:i|paa|på|for|för|ved|vid|til) (?=[A-ZÆØÅÄÖ])|, ")
_OF_A_MUNICIPALITY = re.compile(
    r"(?i)(?:li[gk]nings|lensman[dn]s|trygde|folkeregister|herreds?|herads|kommune|kommunal|forman[dn]s|fattig|skole?"
    r"|skule|sogne|sokne|menigheds|menighets|forli[gk]s|spare)"
    r"(?:kontor|styre|styrelse|kasse|[ck]ommiss?[ij]on|v[æe]sen|r(?:aa|å)d|n[æe]vnd?|nemnd|ska[bp]|bank)(?:e?[nt])?s?"
)
_ARTICLE = re.compile(r"(?i)^(?:de[nt]?) ")
_LONGEST_NAME = 3


def without_legal_form(text: str) -> str:
    return " ".join(_LEGAL_FORM.sub(" ", text).split()).strip(" ,.") or text


def has_legal_form(text: str) -> bool:
    return bool(_LEGAL_FORM.search(text))


def says_seat(text: str, place_name: str) -> bool:
    """Yes for "Universitetet i Sofia" and "Sofias Universitet", but "Sofia Menighed" may be named after anyone."""
    return place_name.endswith("s") or place_name in _SEATED.split(without_legal_form(text))[1:]


def place_names(text: str) -> list[str]:
    """The parts that may be the place that it is named after, the likeliest first."""
    name, *seats = _SEATED.split(_ARTICLE.sub("", without_legal_form(text)))
    words = [] if _OF_PERSONS.search(name) else name.split()
    starts = [" ".join(words[:count]) for count in range(min(len(words) - 1, _LONGEST_NAME), 0, -1)]
    if 1 < len(words) <= _LONGEST_NAME + 1 and wording.without_kind(name) != name:
        starts.insert(0, name)
    elif starts and _OF_A_MUNICIPALITY.fullmatch(words[-1]):
        starts.insert(0, " ".join([*words[:-1], "herred"]))
    if starts and (adjective := re.fullmatch(r"(\w{5,})sk[ea]", starts[-1])):
        starts.append(adjective[1])
    return [*seats[-1:], *starts]
