"""Made-up people and farms, a few common and many rare, as in church books."""

from functools import cache
from importlib.resources import files
from itertools import accumulate, product
from random import Random

from search.transcript import Pin

_STARTS = """Haug Berg Lund Vik Dal Bakk Ås Mo Li Nes Sand Stein Sol Skog Eik Bjørk Gran Hol Myr Vang Tveit Fjell
    Aker Eng Brekk Foss Strand Øy Hamar Rud Lang Nord Sør Øst Vest
    Kirke Preste Ul Ravn Sel Ask Alm Rogn Hauk Kvam Sæter Voll Tors"""
_ENDS = "en e land stad heim rud set vik dal nes tveit by um berg li vold gård hagen bakken moen åsen holt tun sund"


@cache
def _given_names() -> list[str]:
    lines = files("search.spellings").joinpath("given_names.txt").read_text("utf-8").splitlines()
    forms = [form.title() for line in lines if line[:1].isalpha() for form in line.split()[:3] if form.isalpha()]
    return Random(1).sample(forms, len(forms))


@cache
def _farms() -> list[Pin]:
    chance = Random(1)
    parts = product(_STARTS.split(), ["", *_ENDS.split()], _ENDS.split())
    names = sorted(dict.fromkeys(map("".join, parts)), key=lambda name: len(name) + 6 * chance.random())
    return [
        Pin(10**9 + n, name, round(chance.uniform(55, 70), 5), round(chance.uniform(5, 25), 5))
        for n, name in enumerate(names)
    ]


@cache
def _weights(count: int) -> list[float]:
    return list(accumulate(1 / (rank + 3) for rank in range(count)))


def person(chance: Random) -> tuple[str, str]:
    own, father = chance.choices(_given_names(), cum_weights=_weights(len(_given_names())), k=2)
    return own, father.removesuffix("s") + chance.choice(("sen", "sen", "sdatter", "søn"))


def farm(chance: Random) -> Pin:
    return chance.choices(_farms(), cum_weights=_weights(len(_farms())))[0]
