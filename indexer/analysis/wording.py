"""What a single word says about the name that it stands in or beside. The lists are model-written."""

import re
from functools import lru_cache

from indexer.analysis import modernising, vectors
from indexer.analysis.modernising import Style
from search.spellings import keys, lexicon, names, patronymics

OFFICE = re.compile(
    r"\w*(?:li[kg]nings|lensmanns|trygde|skatte|folkeregister|sorenskriver|fo[gu]e?d|post|toll)(?:kontor|emb[ea][dt]e)s?"
    r"|(?:spare?bank|sparekasse|forman[nd]ska[pb]|\w*(?:herreds|skole|fattig|kommune)styre|folkeregister"
    r"|(?:herreds|by|ting|skifte)rett?|(?:härads|rådhus)rätt|politikammer|fattig(?:væsen|vesen|kommis+[ij]on))s?",
    re.IGNORECASE,
)
DISTRICT = re.compile(
    r"(?:so[gk]n|socken|pr[æe]steg[ij][æe]ld|herred|härad|th?inglag|skibrede|skipreide|fogderi|amt|län)s?",
    re.IGNORECASE,
)
TITLE = re.compile(
    r"hr|herr?|frue?|frk|frøken|jfr|jomfru|mad|madame?|dr|prof|professor|mag|magister|cand|pastor|onkel|tante|neveu"
    r"|monsieur|exc|conf|fætter|cousine|svoger|(?:enke|pige|kone|søn|sønn|datter|hustru|broder|søster|ungkarl)(?:e?n)?|kong|grev|biskop|etatsr|\w+raad(?:inde)?"
    r"|(?:gaard|hu+s|lens|k[ij]?øb)mand(?:en)?|gaardbruger|\w*(?:ærværdige?|ærede|velbaarne|ærværdighed)",
    re.IGNORECASE,
)
"""Danish and Norwegian ones, which are no part of the name."""
NO_NAME = re.compile(r"(?:Gud|Herren?|Vorherre|Majestæt|Fanden|Himlen)s?|[IVXL]{2,}")
MEASURE = re.compile(r"Tønder?|Mark|Ort|Daler|Skilling|Lod|Alen|Pund|Vog|Skjæpper?|Mile?|Fod|Favne?|Kroner|Øre")
NUMBER = re.compile(r"\d+|e[nt]|een|to|tre|fire|fem|se(?:x|ks)|syv|otte|ni|ti|tolv|tyve|halv", re.IGNORECASE)
_NOT_OWNED = re.compile(r"og|er|har|var|i|at|som|til|paa|med|for|af|eller|ikke|vil|skal|kan|ha[vf]de|blev|om|fra|\W|")
DETERMINER = re.compile(r"e[nt]|denne|dette|disse|ingen|nogen|hver|saadant?")
_KIND_OF_PLACE = re.compile(r"g(?:aa|å)rden|pla[ds]sen|bru[gk]et|e[ij]endommen|byen|øen", re.IGNORECASE)
_ARTICLE = re.compile(r"(?<=\w{4})(?:e[nt]|e?rne|ene)?s?$")
_RARE = 100_000
_COMMON_ABROAD = 4.2


def announces_a_name(word: str) -> bool:
    return bool(TITLE.fullmatch(word) or _KIND_OF_PLACE.fullmatch(word))


def is_given_name(word: str) -> bool:
    return word[0].isupper() and bool(names.of_name(keys.plain_of_forms([word.lower()])[0]).close)


def is_patronymic(word: str) -> bool:
    found = patronymics.parse(word.lower()) if word[0].isupper() else None
    return bool(found and (found.is_daughter or names.of_father(keys.plain_of_forms([found.father])[0]).close))


def is_noun(word: str, style: Style) -> bool:
    """Whether it is far likelier an ordinary word than a name, where nouns have capitals."""
    danish, form = vectors.listed("da"), modernising.respelled(word, style)
    for stem in (form, _ARTICLE.sub("", form), form.rpartition("-")[2]):
        small, capitalised = danish.rank(stem.lower()), danish.rank(stem.capitalize())
        if len(stem) > 1 and min(small, capitalised) < vectors.UNKNOWN:
            return small * 2 < capitalised
    return False


@lru_cache(maxsize=50_000)
def seems_a_name(word: str, style: Style) -> bool:
    """Where nouns have capitals: whether nothing else explains this word's."""
    danish, form = vectors.listed("da"), modernising.respelled(word, style)
    if is_given_name(word):
        return True
    for stem in (form, form.removesuffix("s")):
        small, capitalised = danish.rank(stem.lower()), danish.rank(stem.capitalize())
        if min(small, capitalised) < vectors.UNKNOWN:
            return capitalised < small and (capitalised < _RARE or not _is_foreign_word(form))
    return not (is_noun(word, style) or _is_foreign_word(form) or _is_compound(form.lower(), style))


def _is_foreign_word(word: str) -> bool:
    return lexicon.commonness([word.lower()])[0][3] >= _COMMON_ABROAD


def _is_compound(small: str, style: Style) -> bool:
    def is_word(part: str) -> bool:
        return vectors.listed("da").rank(modernising.respelled(part, style)) < _RARE

    cuts = range(3, min(len(small), 30) - 3)
    return any(is_word(small[cut:]) and (is_word(small[:cut]) or is_word(small[:cut].rstrip("se-"))) for cut in cuts)


def is_rare(word: str, style: Style) -> bool:
    small = modernising.respelled(word, style).lower()
    return all(vectors.listed(language).rank(small) > _RARE for language in ("nb", "da"))


def is_genitive(word: str, following: str, style: Style) -> bool:
    """Hegels is, but not Steffens or Paris."""
    if len(word) < 4 or word[-1] != "s" or _NOT_OWNED.fullmatch(following) or is_given_name(word):
        return False
    danish = vectors.listed("da")
    whole, stem = (danish.rank(modernising.respelled(form, style)) for form in (word, word[:-1]))
    return stem < whole or (whole == vectors.UNKNOWN and word[-2] not in "uis")
