"""A search as a small tree that knows no search engine, and the forms that its words may take on a page."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from search import naming

MOST_NEAR_WORDS = 4
FARTHEST = 40  # Less than the gap between table rows.


class QueryError(Exception):
    """A search that cannot be run, explained for the reader."""

    status = 400


class Word(NamedTuple):
    form: str
    edits: int | None = None
    """As in word~1."""
    in_phrase: bool = False
    kind: str = ""
    """As in person:Berg; or name, pin or holding, for a token that is no word."""

    @property
    def is_literal(self) -> bool:
        return self.kind in ("name", "pin", "holding")

    def tokens(self, forms: tuple[str, ...]) -> tuple[str, ...]:
        """As they stand in the index."""
        return tuple([naming.token(self.kind, form) for form in forms]) if self.kind else forms

    @property
    def is_pattern(self) -> bool:
        return "*" in self.form or "?" in self.form


@dataclass(frozen=True)
class Phrase:
    """Words that follow each other; often just one."""

    words: tuple[Word, ...]


@dataclass(frozen=True)
class Near:
    """Words in any order, with at most `distance` others among them."""

    words: tuple[Word, ...]
    distance: int


@dataclass(frozen=True)
class All:
    parts: tuple[Node, ...]


@dataclass(frozen=True)
class OneOf:
    parts: tuple[Node, ...]


@dataclass(frozen=True)
class Condition:
    """Must hold, or must not, but is not marked."""

    part: Node
    holds: bool


@dataclass(frozen=True)
class HasTable:
    pass


Node = Phrase | Near | All | OneOf | Condition | HasTable
Forms = Mapping[Word, tuple[str, ...]]


class Query(NamedTuple):
    root: Node
    preferred: tuple[Node, ...] = ()
    """Each of these that a page has moves it up the list."""
    close: Near | None = None
    """Words typed side by side are most likely wanted so. This moves a page up among those spelled as well."""


def leaves(node: Node, *, only_marked: bool = False) -> Iterator[Phrase | Near]:
    if isinstance(node, Phrase | Near):
        yield node
    elif isinstance(node, All | OneOf):
        for part in node.parts:
            yield from leaves(part, only_marked=only_marked)
    elif isinstance(node, Condition) and not only_marked:
        yield from leaves(node.part)


def words_of(node: Node, *, only_marked: bool = False) -> list[Word]:
    return list(dict.fromkeys([word for leaf in leaves(node, only_marked=only_marked) for word in leaf.words]))


def share_forms(near: Near, forms: Forms) -> bool:
    """Whether one word on the page could pass for two of these, as Ole could in "Ole Ola"~3."""
    every = [form for word in near.words for form in forms[word]]
    return len(set(every)) < len(every)
