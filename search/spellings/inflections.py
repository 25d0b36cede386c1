"""The genitive, definite and plural forms that a noun may have in Norwegian, Danish or Swedish. Model-written.

Most are not words. That does no harm, as only those that stand on a page are used.
"""

_AFTER_CONSONANT = "en et er ene erne e a ar arna erna ane"
_AFTER_E = "en et er ene erne a ar arna erna ane an or orna"  # The e goes.
_AFTER_VOWEL = "n t en et er ene erne r rna"
_AFTER_SYNCOPE = "e en et er ene erne ar arna"  # nøkkel, nøkler
_PLURALS = {
    **{"mann": "menn", "mand": "mænd", "man": "män", "barn": "børn", "bonde": "bønder", "bok": "bøker böcker"},
    **{"bog": "bøger", "datter": "døtre", "dotter": "döttrar", "bror": "brødre bröder", "broder": "brødre bröder"},
    **{"far": "fedre fäder", "fader": "fædre fäder", "mor": "mødre mödrar", "moder": "mødre mödrar", "son": "söner"},
    **{"hånd": "hender", "hand": "händer", "fot": "føtter", "fod": "fødder", "ku": "kyr kjør", "ko": "køer kor"},
    **{"natt": "netter", "nat": "nætter", "stad": "städer", "gås": "gjess gæs", "strand": "strender", "tre": "trær"},
}
_LEAST_COMPOUND_HEAD = 4
_VOWELS = "aeiouyæøåäö"


def of(word: str) -> list[str]:
    if word[-1] not in _VOWELS:
        forms = [word + ending for ending in _AFTER_CONSONANT.split()]
        if word[-2:] in ("el", "er", "en") and len(word) > 4:
            stem = word[: -3 if word[-3] == word[-4] else -2] + word[-1]
            forms += [stem + ending for ending in _AFTER_SYNCOPE.split()] + [word + "ne", word + "n", word + "na"]
        elif len(word) > 2 and word[-2] in _VOWELS and word[-1] == "m":
            forms += [word + "m" + ending for ending in ("en", "et", "er", "ene", "erne")]
    elif word[-1] in "ea" and len(word) > 3:
        forms = [word[:-1] + ending for ending in _AFTER_E.split()]
    else:
        forms = [word + ending for ending in _AFTER_VOWEL.split()]
    for singular, plurals in _PLURALS.items():
        if word == singular or (word.endswith(singular) and len(singular) >= _LEAST_COMPOUND_HEAD):
            for plural in plurals.split():
                plural = word.removesuffix(singular) + plural
                forms += [plural, plural + ("ne" if plural.endswith(("e", "er")) else "ene"), plural + "na"]
    return [*forms, *(form + "s" for form in (word, *forms) if not form.endswith(("s", "a")) or form == word)]
