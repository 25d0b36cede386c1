"""What the JSON API answers. These only describe it; msgspec writes it, several times faster than validating."""

from ninja import Schema

from search.transcript import Box


class Problem(Schema):
    detail: str


class Hit(Schema):
    before: str
    match: str
    after: str
    boxes: list[Box]


class Result(Schema):
    source: str
    title: str
    period: str
    page: int
    id: str
    url: str
    hit_count: int
    hits: list[Hit]
    source_pages: int | None = None


class Count(Schema):
    value: str
    label: str
    pages: int


class Spelling(Schema):
    word: str
    spelling: str
    pages: int
    on: bool
    doubtful: bool


class Suggestion(Schema):
    text: str
    pages: int


class Suggestions(Schema):
    suggestions: list[Suggestion]


class Results(Schema):
    total: int
    undated: int
    partial: bool
    cut_off: bool
    after: str | None
    results: list[Result]
    facets: dict[str, list[Count]] | None = None
    spellings: list[Spelling] | None = None
    related: list[Suggestion] | None = None
    near: list[Suggestion] | None = None


class Word(Schema):
    text: str
    box: Box | None


class Line(Word):
    id: str
    corrected: bool
    words: list[Word]


class Pin(Schema):
    id: int
    name: str
    lat: float
    lon: float


class Entity(Schema):
    type: str
    text: str
    name: str | None
    boxes: list[Box]
    place: Pin | None


class Page(Schema):
    id: str
    source: str
    page: int
    original_number: int | None
    period: str
    width: int
    height: int
    reading: str | None
    corrected_lines: int
    lines: list[Line]
    entities: list[Entity]
