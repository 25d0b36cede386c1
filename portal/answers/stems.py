"""How many of one text's telling words another has, whatever their spellings and endings."""

from search import folding
from search.meaning import wording
from search.spellings import keys


def telling(text: str) -> set[str]:
    return _of(wording.telling_words(text))


def share(wanted: set[str], text: str) -> float:
    return len(wanted & _of(folding.cut(text))) / (len(wanted) or 1)


def _of(forms: list[str]) -> set[str]:
    return {key[:5] for key in keys.plain_of_forms(forms)}
