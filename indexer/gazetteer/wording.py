"""The ways in which a place's name is written. The word lists are model-written."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum
from typing import NamedTuple

from search import folding, naming
from search.spellings import keys


class Hint(Enum):
    """What a word beside the name says that it is."""

    NONE = ""
    FARM = "gaard gaarden gard garden plads pladsen plassen husmandspladsen bruget bruket torpet hemmanet hemman"
    PARISH = (
        "sogn sognet sokn socken sn hovedsogn annex anneks annexsogn præstegjeld prestegjeld pgd thinglag tinglaug"
        " tingslag tingsted herred herad härad kommune kommun församling menighed menighet skibrede skipreide birk"
        " kirke kyrkje kyrka kapel landsogn pastorat provsti prosti sorenskriveri fogderi fögderi lensmandsdistrikt"
    )
    TOWN = "by byen kjøbstad kjøpstad kjøbstaden ladested ladestedet stad staden havn hamn red rhed"
    REGION = "amt fylke län len stift county"


class Reading(NamedTuple):
    text: str
    weight: float


def keys_of(texts: Iterable[str]) -> list[str]:
    """As `search.naming.key`, for many at once."""
    cuts = [folding.cut(text) for text in texts]
    folded = iter(keys.plain_of_forms(word for cut in cuts for word in cut))
    return [" ".join([next(folded) for _ in cut]) for cut in cuts]


def sounds_of(name_keys: Iterable[str]) -> list[str]:
    """The same for Skaanevig and Skånevik, Stenkjær and Steinkjer, St. Paul and Saint Paul."""
    joined = (_SAINT.sub("st", key).replace(" ", "") for key in name_keys)
    return keys.spoken(key.replace("øi", "ø").replace("ei", "e").replace("freder", "fredr") for key in joined)


def sound(text: str) -> str:
    return sounds_of([naming.key(text)])[0]


_SAINT = re.compile(r"^(?:s t|saint|sankte?)(?= )")
_HINTS = {key: hint for hint in Hint for key in keys_of(hint.value.split())}
_PART_OF_A_FARM = re.compile(
    r"(?i)(?:øvre|nedre|ytt?re|indre|s[øö](?:nd|d|)r[ea]|nord?r[ea]|[øö]str[ea]|v[eä]str[ea]) "
)
_INSIDE = re.compile(r"\s*[,(]\s*| (?:i|ved|vid|pr\.?|paa|på|under) ")
_LEADING_WORDS = re.compile(r"^(?:[a-zæøåäö]{4,} )+(?=[A-ZÆØÅÄÖ])")  # nabolandet Sverige
_ENDINGS = [
    (re.compile(old), new)
    for old, new in (
        ("(?<=...)en$", ""),
        ("(?<=...)en$", "a"),
        ("(?<=..ø)e?n$", "ya"),
        ("(?<=..)øer$", "ør"),
        ("(?<=dal)$", "en"),
        ("(?<=..b)o$", "u"),
    )
]
# Found in parish after parish, whether or not the gazetteer shows it.
_COMMON = """
    aas aasen aker bakke bakken berg berge berget borg borge brekke bråten by bø dal dale dalen eide eidet eik elven eng
    engen fjeld fjorden foss fossen gaarden grande gran hage hagen hall haug hauge haugen heim helle hof hoff hol holm
    holmen holt holte hove huse husby haga kirken kleven lande land li lie lien lund lunde lunden mark marken mo moe
    moen myhre myren nes nesset nygaard nordby nordgaard næs ness rud rød rønning rønningen rygg sand sande sandvik
    sandnes skog skogen skoven sletten solberg solheim stad sten strand stranden strøm sund sundet sæter sætre sørby
    torp torpet torvet tveit vang vangen vestby vik viken vold volden vaage østby øen øye ødegaard aune evje myra
    åby berga näs näset boda backa ekeby sörby torup tårup borup højby lyngby byen havnen broen hamre haugland sundby
"""
_FIRST_PARTS = (
    "sand bre breid lang sol ny nord sør øst øster vest vester sten stor lille grøn furu bjørk eik haug myr rør"
)
_LAST_PARTS = "nes vik vika by berg dal land heim gaard torp rud li lund bakken haug vold stad"
_COMPOUNDS = (first + last for first in _FIRST_PARTS.split() for last in _LAST_PARTS.split())
COMMON_SOUNDS = frozenset(sounds_of(keys_of([*_COMMON.split(), *_COMPOUNDS])))


def without_kind(text: str) -> str:
    return split_kind(text)[0]


def split_kind(text: str) -> tuple[str, Hint]:
    """Etne and PARISH, from "Etne Sogn"."""
    words, hint = text.split(), Hint.NONE
    if len(words) > 1 and (found := _HINTS.get(naming.key(words[0]))) and words[0].lower().endswith(("en", "et")):
        words, hint = words[1:], found
    while len(words) > 1 and (found := _HINTS.get(naming.key(words[-1]))):
        words, hint = words[:-1], found
        if len(words) > 1 and words[-1] in ("og", "och"):
            words.pop()
    return " ".join(words), hint


def is_farm_word(word: str) -> bool:
    """Whether the name after it is a farm's. With a comma or a stop, it belongs to what went before."""
    return word.isalpha() and split_kind(f"{word} X")[1] is Hint.FARM


def with_part_first(name: str) -> list[str]:
    """Øvre Haugen, from a land register's "Haugen, øvre"."""
    *farm, part = re.sub("[,()]", " ", name).split() or [""]
    return [" ".join([part.capitalize(), *farm])] if farm and _PART_OF_A_FARM.fullmatch(f"{part} ") else []


def split_inside(text: str) -> tuple[str, str]:
    """Haugen and Etne, from "Haugen, Etne" or "Haugen i Etne"."""
    name, *outer = _INSIDE.split(text, maxsplit=1)
    return (name, outer[0].strip(" )")) if name and outer else (text, "")


def readings(text: str) -> Iterator[Reading]:
    """What the gazetteer may call it, with how likely each is."""
    bare, hint = split_kind(text)
    if bare != text:
        yield Reading(text, 3)
    bare = _LEADING_WORDS.sub("", bare).lower().rstrip(".,'’")
    stems = [Reading(bare, 1)]
    if len(bare) > 3 and bare.endswith("s"):
        stems.append(Reading(bare[:-1].rstrip(":'’"), 0.5 if hint is Hint.NONE else 1))
    for stem in stems:
        yield stem
        for ending, new in _ENDINGS:
            if (changed := ending.sub(new, stem.text)) != stem.text:
                yield Reading(changed, stem.weight * 0.3)
    if hint in (Hint.NONE, Hint.FARM) and (part := _PART_OF_A_FARM.match(bare)):
        yield Reading(bare[part.end() :], 0.2)
