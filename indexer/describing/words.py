"""Recognises a word however it is typed."""

from collections.abc import Mapping

from search import folding


def plain(word: str) -> str:
    return folding.unmarked("".join(folding.cut(word)))


def by_synonym(table: Mapping[str, str]) -> dict[str, str]:
    return {word: name for name, words in table.items() for word in (name, *words.split())}
