"""Decides whether a line's last word goes on in the next line."""

import re

from search.folding import PART
from search.transcript import BROKEN, COMPOUND, HALVES_ARE_WORDS

_ONLY_FOR_BREAKS = "¬\u00ad"
HYPHENS = _ONLY_FOR_BREAKS + "-‐‑⸗="
# Older printers repeat the hyphen at the start of the next line.
_SECOND_HALF = re.compile(f"[{re.escape(HYPHENS)}]?({PART.pattern})")
_AFTER_A_SUSPENDED_HYPHEN = {"og", "och", "eller", "samt", "und", "oder", "and", "or", "ja"}


def break_flags(last_word: str, next_word: str, *, is_declared: bool, is_same_block: bool) -> int:
    """The flags of a line that ends in a hyphen. `is_declared`: the file itself calls it a break."""
    first_half = last_word.rstrip(HYPHENS)
    parts = PART.findall(first_half)
    following = _SECOND_HALF.match(next_word)
    if not (parts and following and first_half.endswith(parts[-1])):
        return 0
    first, second = parts[-1], following[1]
    is_certain = is_declared or any(char in _ONLY_FOR_BREAKS for char in last_word[len(first_half) :])
    if first[-1].isdigit() or second[0].isdigit():  # "1883-/1891" is two numbers.
        return BROKEN | HALVES_ARE_WORDS | COMPOUND if is_certain else 0
    is_capitalised = second[0].isupper() and not (first + second).isupper()
    if is_capitalised or (second in _AFTER_A_SUSPENDED_HYPHEN and not is_certain):
        return BROKEN | HALVES_ARE_WORDS | COMPOUND
    # What follows a block may be a footnote or a marginal note, whose first word must not be lost.
    return BROKEN if is_certain and is_same_block else BROKEN | HALVES_ARE_WORDS
