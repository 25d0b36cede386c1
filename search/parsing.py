"""Parses what a reader typed into a query."""

import re
from contextlib import suppress
from itertools import product

from django.utils.translation import gettext as _

from search import folding, naming, persons
from search.query import (
    FARTHEST,
    MOST_NEAR_WORDS,
    All,
    Condition,
    Near,
    Node,
    OneOf,
    Phrase,
    Query,
    QueryError,
    Word,
)
from search.spellings import patronymics

LONGEST_QUERY = 1000
MOST_WORDS = 32
QUOTES = '"“”„‟«»″'
_MOST_EDITS = 2
_DEEPEST = 8
_CLOSE, _MOST_CLOSE_WORDS = 3, 3
_MOST_JOINS = 3

_KINDS = {kind: kind for kind in naming.SEARCHED} | {"org": "organisation", "organization": "organisation"}
_KINDS |= {"organisasjon": "organisation", "sted": "place", "ort": "place", "plats": "place"}
_HOLDING = re.compile(r"0*(\d{1,9})(?:[/-]0*(\d{1,9}))?")
_EDITS_AT_END = re.compile(r"(?<=\S)~\d+(?!\S)")

_PIECE = re.compile(
    rf"""(?P<minus>(?<![^\s(])[-−](?=[\w*?({QUOTES}]))
    | (?i:person)\((?P<person>[^()]*)\)
    | (?i:gnr):\s?(?P<holding>[^\s(){QUOTES}]+)
    | (?P<kind>(?i:{"|".join(_KINDS)})):\s?(?=[\w*?({QUOTES}])
    | [{QUOTES}](?P<phrase>[^{QUOTES}]*)[{QUOTES}](?:\s*(?P<distance>~\w*))?
    | (?P<sign>[()]|(?:OR|NOT|AND)(?![^\s(){QUOTES}]))
    | (?P<word>[^\s(){QUOTES}]+)""",
    re.VERBOSE,
)
# The tokenizer takes private-use characters for letters, so wildcards pass through it as two of those.
_HIDE, _SHOW = str.maketrans("*?", "\uf8fd\uf8fe"), str.maketrans("\uf8fd\uf8fe", "*?")


def parse(text: str) -> Query:
    if len(text) > LONGEST_QUERY:
        raise QueryError(_("That search is too long. Use at most %(most)s characters.") % {"most": LONGEST_QUERY})
    if sum(map(text.count, QUOTES)) % 2:
        raise QueryError(_('A quotation mark is missing. Put one at each end of a phrase: "Ole Olsen".'))
    parser = _Parser(text)
    root = parser.all(0)
    if parser.pieces:
        raise QueryError(_("There is a closing bracket with no opening one."))
    return Query(root, tuple(parser.preferred), _close(root))


def kind_at_end(text: str) -> str:
    """What the last word of an unfinished query is asked for as: `place` in place:"Store Ber."""
    parser = _Parser(text + '"' * (sum(map(text.count, QUOTES)) % 2))
    with suppress(QueryError):
        parser.all(0)
    return parser.last_kind


def _close(root: Node) -> Near | None:
    parts = root.parts if isinstance(root, All) else ()
    words = [part.words[0] for part in parts if isinstance(part, Phrase) and len(part.words) == 1]
    return Near(tuple(words), _CLOSE) if 1 < len(words) <= _MOST_CLOSE_WORDS else None


class _Parser:
    """OR binds its neighbours, so `Ole OR Ola Haugen` is `(Ole OR Ola) Haugen`."""

    def __init__(self, text: str) -> None:
        self.pieces: list[re.Match[str]] = []
        for piece in _PIECE.finditer(text.translate(_SHOW)):
            if not _is_punctuation(piece):
                self.pieces.append(piece)
                continue
            # These must not pass on to the next word.
            while self.pieces and (self.pieces[-1]["minus"] or self.pieces[-1]["kind"]):
                self.pieces.pop()
        self.pieces.reverse()
        self.preferred: list[Node] = []
        self._word_count = 0
        self._kind = self.last_kind = ""

    def all(self, depth: int) -> Node:
        parts: list[Node] = []
        while self.pieces and self.pieces[-1]["sign"] != ")":
            if parts:
                self._takes("AND")
            parts.append(self._one_of(depth))
        if not parts:
            raise QueryError(_("Type a word or a number to search for. Punctuation alone cannot be found."))
        if all(isinstance(part, Condition) for part in parts):
            raise QueryError(_("NOT and the minus only leave pages out. Add a word that must be there: Haugen -Etne."))
        return parts[0] if len(parts) == 1 else All(tuple(dict.fromkeys(parts)))

    def _one_of(self, depth: int) -> Node:
        parts = [self._signed(depth)]
        while self._takes("OR"):
            parts.append(self._signed(depth))
        if len(parts) > 1 and any(isinstance(part, Condition) for part in parts):
            raise QueryError(
                _("OR cannot stand beside a word that is left out. Use brackets: Haugen -(Etne OR Skånevik).")
            )
        return _one_of(parts)

    def _signed(self, depth: int) -> Node:
        return Condition(self._term(depth), holds=False) if self._takes("NOT", "-", "−") else self._term(depth)

    def _term(self, depth: int) -> Node:
        if self._takes("("):
            if depth == _DEEPEST:
                raise QueryError(_("Brackets can lie at most %(most)s deep.") % {"most": _DEEPEST})
            inner = self.all(depth + 1)
            if not self._takes(")"):
                raise QueryError(_("A closing bracket is missing."))
            return inner
        if not self.pieces or self.pieces[-1]["sign"] or self.pieces[-1]["minus"]:
            raise QueryError(
                _("OR and AND need a word on each side, and NOT one after it. To find them, write or, and, not.")
            )
        piece = self.pieces.pop()
        if piece["kind"]:
            if self._kind:
                raise QueryError(_('A name can be of one kind only: person:Berg, place:"Store Berg".'))
            self._kind = _KINDS[piece["kind"].casefold()]
            typed, self._kind = self._term(depth), ""
            return typed
        if piece["holding"]:
            self._words("gnr")  # It counts as one.
            self.last_kind = "holding"
            return _holding(piece["holding"])
        if piece["person"] is not None:
            person = persons.query([self._words(field) for field in piece["person"].split(",")])
            self.preferred += person.preferred
            return person.root
        if piece["distance"]:
            return _near(self._words(piece["phrase"]), piece["distance"][1:])
        return _phrase([(typed, self._words(typed)) for typed in (piece["word"] or piece["phrase"]).split()])

    def _takes(self, *signs: str) -> bool:
        return bool(
            self.pieces and (self.pieces[-1]["sign"] or self.pieces[-1]["minus"]) in signs and self.pieces.pop()
        )

    def _words(self, text: str) -> list[Word]:
        words = [word._replace(kind=self._kind) for typed in text.split() for word in _cut(typed)]
        self._word_count += len(words)
        self.last_kind = self._kind
        if self._word_count > MOST_WORDS:
            raise QueryError(_("That search has too many words. Use at most %(most)s.") % {"most": MOST_WORDS})
        return words


def _is_punctuation(piece: re.Match[str]) -> bool:
    text = piece["word"] or piece["phrase"]
    return text is not None and not folding.PART.search(_EDITS_AT_END.sub("", text))


def _cut(typed: str) -> list[Word]:
    if typed.isalnum():
        return [Word(folding.exact(typed))]
    text, edits = typed, None
    if re.search(r".~\d*[.,]\d", typed):
        raise QueryError(_("After ~, say how many letters may differ: Haugen~1 or Haugen~2."))
    if blurred := re.fullmatch(r"(.+)~(\d*)", typed):
        text, edits = blurred[1], int(blurred[2][:9] or 1)
        if edits > _MOST_EDITS:
            complaint = _("A word can differ by at most %(most)s letters: write %(word)s~%(most)s.")
            raise QueryError(complaint % {"most": _MOST_EDITS, "word": text})
    words = [Word(form.translate(_SHOW), edits) for form in folding.cut(text.translate(_HIDE))]
    words = [word for word in words if word.form != "?"]  # A question mark that stands alone is just that.
    for word in words:
        if word.is_pattern and (edits is not None or len(word.form.replace("*", "").replace("?", "")) < 2):
            complaint = _("“%(word)s” is too vague. Beside * and ?, give at least two letters, and no ~.")
            raise QueryError(complaint % {"word": typed})
    return words


def _holding(text: str) -> Node:
    if not (numbers := _HOLDING.fullmatch(text)):
        raise QueryError(_("After gnr:, give the farm's number, and the holding's if you know it: gnr:42 or gnr:42/7."))
    return Phrase((Word("/".join(filter(None, numbers.groups())), kind="holding"),))


def _near(words: list[Word], distance: str) -> Node:
    if not distance.isdecimal() or int(distance[:9]) > FARTHEST:
        complaint = _('After ~, say how many words may stand between, from 0 to %(most)s: "Ole Haugen"~5.')
        raise QueryError(complaint % {"most": FARTHEST})
    if len(words) > MOST_NEAR_WORDS:
        raise QueryError(_("At most %(most)s words can be near each other.") % {"most": MOST_NEAR_WORDS})
    return Near(tuple(words), int(distance)) if len(words) > 1 else Phrase(tuple(words))


def _phrase(typed: list[tuple[str, list[Word]]]) -> Node:
    """Some neighbours may be one word on the page: "well-known", "Fin- nerne", "Mons Datter"."""
    words: list[Word] = []
    joins: dict[int, str] = {}
    follows_hyphen = False
    for text, parts in typed:
        for number, word in enumerate(parts):
            first = words[-1].form if words else ""
            if (number or follows_hyphen) and first.isalpha() and word.form.isalpha():
                joins[len(words)] = ""
            elif patronymics.joined(re.sub("[*?]", "s", first), word.form):
                joins[len(words)] = patronymics.JOINER
            words.append(word)
        follows_hyphen = text[-1] in "-¬⸗="
    if len(words) == 1:
        return Phrase((words[0],))
    readings: list[Node] = []
    places = list(joins)[:_MOST_JOINS]
    for chosen in product((False, True), repeat=len(places)):
        reading = list(words)
        for at, is_joined in reversed(list(zip(places, chosen, strict=True))):
            if is_joined:
                whole = folding.exact(reading[at - 1].form + joins[at] + reading[at].form)
                reading[at - 1 : at + 1] = [Word(whole, kind=reading[at].kind)]
        readings.append(Phrase(tuple(word._replace(in_phrase=len(reading) > 1) for word in reading)))
    return _one_of(readings)


def _one_of(parts: list[Node]) -> Node:
    return parts[0] if len(parts) == 1 else OneOf(tuple(dict.fromkeys(parts)))
