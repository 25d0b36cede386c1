"""The names of persons. The word lists are model-written."""

import re

from indexer.gazetteer import wording
from search import naming

_TITLES = """
    hr herr fru frøken frk madame jomfru enke enken dr doktor professor pastor provst biskop sogneprest sognepræst
    lensmand lensmann foged sorenskriver amtmand kaptein capitain konsul kjøbmand gaardmand husmand lærer statsminister
"""
_COMMON_GIVEN = """
    ole ola olav oluf olof hans peder per peter petter lars nils niels anders andreas jens johan johannes jon john jan
    knut knud erik karl kristian kristen kristoffer rasmus søren sven svend jakob iver halvor tor tore gunnar mons
    mads morten martin paul poul jørgen henrik mikkel even arne bjørn gustaf anne anna ane maria marie mari karen kari
    kirsten kristine kristina ingeborg inger marte martha berit brita johanne else maren guri sigrid ingrid karin
"""
_TITLE_KEYS = frozenset(wording.keys_of(_TITLES.split()))
_GIVEN_KEYS = frozenset(wording.keys_of(_COMMON_GIVEN.split()))
_PATRONYMIC = re.compile(r"s(?:en|on|øn|d|dr|dtr|ater|oter|dater|doter)$")


def in_spoken_order(name: str) -> str:
    """Henrik Ibsen, from "Ibsen, Henrik (1828–1906)"."""
    surname, _, rest = re.sub(r"\(.*?\)|\d[\d\s–?-]*", "", name).partition(",")
    return " ".join([*rest.partition(",")[0].split(), *surname.split()])


def key(name: str) -> str:
    words = naming.key(in_spoken_order(name)).split()
    while len(words) > 1 and words[0] in _TITLE_KEYS:
        del words[0]
    return " ".join(words)


def keys_of_entry(name: str) -> list[str]:
    """Middle names are often left out."""
    words = key(name).split()
    return [" ".join(words), *([f"{words[0]} {words[-1]}"] if len(words) > 2 else [])]


def is_whole(name_key: str) -> bool:
    return len(name_key.split()) > 1


def is_common(name_key: str) -> bool:
    """Ole Olsen, O. Hansen and Anna Berg are; Henrik Ibsen and Roald Amundsen are not."""
    *given, surname = name_key.split()
    if not all(word in _GIVEN_KEYS or len(word) == 1 for word in given):
        return False
    father = _PATRONYMIC.sub("", surname)
    is_patronymic = father != surname and any(name.startswith(father[:4]) for name in _GIVEN_KEYS)
    return is_patronymic or wording.sounds_of([surname])[0] in wording.COMMON_SOUNDS or len(given[0]) == 1
