"""The passages that the tagger learns from: marked sets, the same made to look old, and made-up records."""

import csv
import gzip
import re
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

import wordfreq

from benchmarks import entity_sets
from benchmarks.entity_sets import REFERENCE, Mark, Passage
from indexer.analysis import fetching, modernising
from search.spellings import names, patronymics

_ALL = frozenset({"person", "place", "organisation", "product", "work", "event"})
_THREE = frozenset({"person", "place", "organisation"})
_AGEING = (("å", "aa"), ("Å", "Aa"), ("ej", "ei"), ("øj", "øi"), ("øy", "øi"), ("kæ", "kjæ"), ("kø", "kjø"))
_AGEING_MORE = (("gø", "gjø"), ("Kø", "Kjø"), ("kv", "qv"), ("ks", "x"), ("hus", "huus"), ("kt", "ct"))
_POLITE = {"du", "dig", "din", "dit", "dine", "alt", "intet", "noget", "ingen"}
_NOUN_ENDINGS = ("hed", "else", "ing", "skab", "tion", "en", "et", "erne", "dom", "eri", "ie", "um", "ur", "ance")
_SLOT = re.compile(r"\{(\w+)(?::(\w+))?\}")


class Course(NamedTuple):
    passages: list[Passage]
    language: str
    is_old: bool
    types: frozenset[str]
    """Those that are marked. An unmarked word may be a name of any other."""
    share: float = 1
    """How often a passage with names is seen in one round."""


def courses() -> Iterator[Course]:
    random = Random(1)
    bokmal, danish = _read("norne-nb-train"), _read("uner-da-ddt-train")
    yield Course(bokmal, "nb", False, _ALL)
    yield Course(_read("norne-nn-train"), "nb", False, _ALL, 0.7)
    yield Course(danish, "da", False, _THREE)
    yield Course(_read("uner-sv-talbanken-train"), "sv", False, _THREE)
    for is_spaced in (True, False):
        newspapers = _read("newseye-sv-train", is_spaced)
        yield Course(newspapers, "sv", True, _THREE | {"work"})
        yield Course(_renamed(newspapers * 4, "se", random), "sv", True, _THREE | {"work"}, 0.2)
    old_danish, old_bokmal = _aged(danish, "da", random), _aged(bokmal[::2], "nb", random)
    yield Course(old_danish, "da", True, _THREE, 0.7)
    yield Course(_renamed(old_danish * 2, "dk", random), "da", True, _THREE, 0.25)
    yield Course(old_bokmal[::2], "nb", True, _ALL, 0.4)
    yield Course(old_bokmal[1::2], "da", True, _ALL, 0.4)
    letters, _ = entity_sets.halves(entity_sets.documents("kierkegaard-letters-da-dev"))
    yield Course([one for letter in letters for one in letter], "da", True, frozenset({"person", "place"}), 1.5)
    yield Course(_made_up("da", "dk", 5000, random), "da", True, _ALL, 0.2)
    yield Course(_made_up("da", "no", 5000, random), "nb", True, _ALL, 0.2)
    yield Course(_made_up("new", "no", 600, random), "nb", False, _ALL, 0.2)
    yield Course(_made_up("sv", "se", 1500, random), "sv", True, _ALL, 0.25)


def _read(name: str, is_spaced: bool = False) -> list[Passage]:
    return [passage for document in entity_sets.documents(name, is_spaced=is_spaced) for passage in document]


def _aged(passages: list[Passage], language: str, random: Random) -> list[Passage]:
    import spacy

    tagger = spacy.load(fetching.pipeline(language), enable=["tok2vec", "morphologizer"])
    aged = []
    for passage, tagged in zip(passages, tagger.pipe(passage.text for passage in passages), strict=True):
        letters = list(passage.text)
        for token in tagged:
            if token.pos_ == "NOUN" or token.text in _POLITE:
                letters[token.idx] = letters[token.idx].upper()
        for old, new in (*_AGEING, *random.sample(_AGEING_MORE, 3)):
            for match in re.finditer(old, passage.text):
                has_capital = letters[match.start()].isupper()
                letters[match.start() : match.end()] = [new.capitalize() if has_capital else new, *[""] * len(old[1:])]
        marks = [(tag, len("".join(letters[:start])), len("".join(letters[:end]))) for tag, start, end in passage.marks]
        aged.append(Passage("".join(letters), marks))
    return aged


def _renamed(passages: list[Passage], country: str, random: Random) -> list[Passage]:
    """With other names in the same places, so that the tagger must learn from what surrounds them."""
    lists, renamed = _names(country), []
    everywhere = [one.text[start:end] for one in passages + _read("norne-nb-train") for tag, start, end in one.marks
                  if tag.endswith("LOC")]  # fmt: skip
    for passage in filter(lambda one: one.marks, passages):
        pieces, done = [], 0
        for tag, start, end in passage.marks:
            name = passage.text[start:end]
            if tag == "PER" and name.split()[-1].istitle():
                before = "".join(name.rpartition(" ")[:2]) if country == "se" or random.random() < 0.4 else ""
                name = before + random.choice(lists["family" if before or random.random() < 0.7 else "given"])
            elif tag == "LOC" and name.isalpha():
                name = random.choice(random.choice([lists["town"], everywhere]))
            pieces += [Passage(passage.text[done:start], []), Passage(name, [(tag, 0, len(name))])]
            done = end
        renamed.append(entity_sets.joined([*pieces, Passage(passage.text[done:], [])], ""))
    return renamed


def _made_up(group: str, country: str, count: int, random: Random) -> list[Passage]:
    lists = _frames(group) | _names(country)

    def drawn(name: str) -> Passage:
        frame, text, done = random.choice(lists[name]), "", 0
        marks: list[Mark] = []
        for slot in _SLOT.finditer(frame):
            text += frame[done : slot.start()]
            word, done = drawn(slot[1]).text, slot.end()
            marks += [(slot[2], len(text), len(text) + len(word))] if slot[2] else []
            text += word
        return Passage(text + frame[done:], marks)

    return [drawn("frame") for _ in range(count)]


def _is_noun(word: str) -> bool:
    return word.endswith(_NOUN_ENDINGS) and word.isalpha() and modernising.is_common_word(word)


def _frames(group: str) -> dict[str, list[str]]:
    parts = (Path(__file__).parent / "sets" / "entity_frames.txt").read_text("utf-8").split("\n= ")[1:]
    lists = {name: re.split(r" \| |\n", body.strip()) for name, _, body in (part.partition("\n") for part in parts)}
    return {name.partition(".")[2]: choices for name, choices in lists.items() if name.startswith(f"{group}.")}


def _names(country: str) -> dict[str, list[str]]:
    with gzip.open(REFERENCE / "gazetteer" / f"wof-{country}.tsv.gz", "rt", encoding="utf-8") as file:
        towns = [row["name"] for row in csv.DictReader(file, delimiter="\t") if row["name"].isalpha()]
    if country == "dk":  # Farms bear common words as names, but in a Danish text those are nearly always nouns.
        towns = [town for town in towns if not modernising.is_common_word(town)]
    towns += [] if country == "se" else [town.replace("å", "aa").replace("Å", "Aa") for town in towns]
    men, women = (
        [name.capitalize() for line in part.splitlines() if line[:1].isalpha() for name in line.split()[:3]]
        for part in Path(names.__file__).with_name("given_names.txt").read_text("utf-8").split("# Women")
    )
    marked = ("newseye-sv-train",) if country == "se" else ("uner-da-ddt-train", "norne-nb-train")
    people = [
        one.text[start:end] for name in marked for one in _read(name) for tag, start, end in one.marks if tag == "PER"
    ]
    return {
        "town": towns,
        "given": [name for name in men + women * 2 if name.isalpha()],
        "father": [patronymics.genitive(name) for name in men if name.isalpha()],
        "family": sorted({name.split()[-1] for name in people if " " in name and name.split()[-1].istitle()}),
        "noun": [
            word.capitalize().replace("å", "aa") for word in wordfreq.top_n_list("da", 40_000)[2000:] if _is_noun(word)
        ],
        "initial": [f"{letter}." for letter in "ABCEFGHJKLMNOPRSTW"],
        "number": [str(number) for number in range(1, 31)],
        "year": [str(year) for year in range(1700, 1930)],
    }
