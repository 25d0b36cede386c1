"""IIIF Content Search 1 and 2, on the portal's own search."""

import re
from collections.abc import Iterator, Mapping
from html import escape
from typing import Any, NamedTuple
from urllib.parse import urlencode

from iiif import addresses, contexts
from iiif.addresses import absolute
from iiif.text import annotations
from search import offers, parsing, results, searching
from search.excerpts import Hit, locate
from search.gate import Reader
from search.index import IndexingError
from search.models import PUBLIC_ID, Collection, Source, public_id
from search.query import QueryError
from search.retrieval import Filters, Window
from search.rows import Result, Shown
from search.transcript import Box

_PAGES_AT_ONCE = 50
_MOST_HITS_A_PAGE = 2000
_MOST_PAGES_COUNTED = 2000
_IGNORED = ("motivation", "date", "user")

Json = dict[str, Any]


class Asked(NamedTuple):
    reader: Reader
    within: Source | Collection | None
    version: int
    parameters: Mapping[str, str]

    @property
    def text(self) -> str:
        return self.parameters.get("q", "").replace("\0", " ").strip()

    @property
    def filters(self) -> Filters:
        field = "source" if isinstance(self.within, Source) else "collections"
        return Filters(terms={field: self.within.id} if self.within else {})

    @property
    def ignored(self) -> Json:
        return {"ignored": names} if (names := [name for name in _IGNORED if self.parameters.get(name)]) else {}

    def address(self, service: str, **changes: object) -> str:
        query = urlencode({name: value for name, value in {**self.parameters, **changes}.items() if value})
        return absolute(addresses.service(service, self.version, self.within)) + f"?{query}" * bool(query)


class _Piece(NamedTuple):
    """What a hit has on one line."""

    id: str
    text: str
    box: Box | None


class _Found(NamedTuple):
    canvas: str
    manifest: Json
    hit: Hit
    pieces: list[_Piece]


class _Page(NamedTuple):
    found: list[_Found]
    start: int = 0
    total: int | None = 0
    next: str = ""


def search(asked: Asked) -> Json:
    if asked.version == 2:
        return _second(asked, _find(asked))
    try:
        return _first(asked, _find(asked))
    except QueryError as error:
        if error.status != 400:
            raise
        # Universal Viewer waits for ever on any other answer than a list.
        return _first(asked, _Page([])) | {"description": escape(str(error))}


def autocomplete(asked: Asked) -> Json:
    least = int(number) if (number := asked.parameters.get("min", "")[:9]).isdecimal() else 1
    terms = [
        (text, pages) for text, pages in offers.completions(asked.text, asked.filters, asked.reader) if pages >= least
    ]
    if asked.version == 2:
        own = {"id": asked.address("autocomplete"), "type": "TermPage"}
        items = [{"value": text, "total": pages} for text, pages in terms]
        return {"@context": contexts.SEARCH_2, **own, **asked.ignored, "items": items}
    own = {"@id": asked.address("autocomplete"), "@type": "search:TermList"}
    listed = [{"match": text, "url": asked.address("search", q=text, min=None), "count": n} for text, n in terms]
    return {"@context": contexts.SEARCH_1, **own, **asked.ignored, "terms": listed}


def _find(asked: Asked) -> _Page:
    if not asked.text:
        return _Page([])
    choices = searching.Choices(is_exact=asked.parameters.get("exact") == "1")
    search = searching.of(parsing.parse(asked.text), asked.reader, choices)
    cursor = re.fullmatch(rf"({PUBLIC_ID})-(\d{{1,12}})", asked.parameters.get("after", ""))
    after, start = (int(cursor[1], 16), int(cursor[2])) if cursor else (None, 0)
    window = Window(_PAGES_AT_ONCE, order="source", after=after)
    pages = results.find(asked.reader, search, asked.filters, window, _MOST_HITS_A_PAGE)
    if pages.is_partial:  # The protocol cannot say so, and a viewer would show it as the whole.
        raise IndexingError("A part of the index could not be searched.")
    slugs = dict(Source.objects.filter(slug__in={one.slug for one in pages.results}).values_list("slug", "first_slug"))
    found = [one for result in pages.results for one in _hits(result, slugs.get(result.slug, result.slug))]
    # Mirador takes the total of version 1 to count hits. That of version 2 counts annotations, which the index cannot.
    end = start + (len(found) if asked.version == 1 else sum(len(one.pieces) for one in found))
    total: int | None = end
    if pages.after and (asked.version == 2 or pages.total > _MOST_PAGES_COUNTED):
        total = None
    elif pages.after:
        every = results.find(asked.reader, search, asked.filters, Window(pages.total, order="source"), 0).results
        total = sum(min(one.hit_count, _MOST_HITS_A_PAGE) for one in every)
    cursor_after = pages.after and f"{public_id(pages.after)}-{end}"
    return _Page(found, start, total, asked.address("search", after=cursor_after) if cursor_after else "")


def _hits(result: Result, first_slug: str) -> Iterator[_Found]:
    canvas = absolute(addresses.canvas(result.page_id))
    manifest = {"id": absolute(addresses.manifest(first_slug)), "label": result.title}
    for shown in sorted(result.shown, key=lambda one: one.match):
        yield _Found(canvas, manifest, shown.hit, list(_pieces(canvas, shown)))


def _pieces(canvas: str, shown: Shown) -> Iterator[_Piece]:
    text, match = shown.transcript, shown.match
    first, start, last, end = locate(text, match)
    name = f"{match.first_word}-{match.first_part}-{match.last_word}-{match.last_part}"
    for line in range(first, last + 1):
        words = max(match.first_word, text.starts[line]), min(match.last_word, text.starts[line + 1] - 1)
        own = text.lines[line][start if line == first else None : end if line == last else None]
        yield _Piece(f"{canvas}/hit/{name}/{line - first + 1}", own, text.box(*words))


def _first(asked: Asked, page: _Page) -> Json:
    def on(found: _Found, piece: _Piece) -> object:
        # Viewers cannot do without a region, and an empty one marks nothing.
        region = annotations.target(found.canvas, piece.box or (0, 0, 0, 0))
        within = {"@id": found.manifest["id"], "@type": "sc:Manifest", "label": escape(found.manifest["label"])}
        return region if isinstance(asked.within, Source) else {"@id": region, "within": within}

    resources = [
        {
            "@id": piece.id,
            "@type": "oa:Annotation",
            "motivation": "sc:painting",
            "resource": {"@type": "cnt:ContentAsText", "chars": _html(piece.text)},
            "on": on(found, piece),
        }
        for found in page.found
        for piece in found.pieces
    ]
    hits = [
        {
            "@type": "search:Hit",
            "annotations": [piece.id for piece in found.pieces],
            **{name: _html(getattr(found.hit, name)) for name in ("match", "before", "after")},
        }
        for found in page.found
    ]
    total = {} if page.total is None else {"total": page.total}
    return {
        "@context": [contexts.PRESENTATION_2, contexts.SEARCH_1],
        "@id": asked.address("search"),
        "@type": "sc:AnnotationList",
        "within": {"@type": "sc:Layer", **total, "first": asked.address("search", after=None), **asked.ignored},
        **({"next": page.next} if page.next else {}),
        "startIndex": page.start,
        "resources": resources,
        "hits": hits,
    }


def _html(text: str) -> str:
    """Mirador writes these into its page as they are."""
    return escape(text, quote=False)


def _second(asked: Asked, page: _Page) -> Json:
    def on(found: _Found, piece: _Piece) -> object:
        region = annotations.target(found.canvas, piece.box)
        manifest = {"id": found.manifest["id"], "type": "Manifest", "label": {"none": [found.manifest["label"]]}}
        return region if isinstance(asked.within, Source) else {"id": region, "type": "Canvas", "partOf": manifest}

    def context(found: _Found) -> Json:
        selectors = [{"type": "TextQuoteSelector", "exact": piece.text} for piece in found.pieces]
        selectors[0]["prefix"], selectors[-1]["suffix"] = found.hit.before, found.hit.after
        targets = [
            {"type": "SpecificResource", "source": piece.id, "selector": [selector]}
            for piece, selector in zip(found.pieces, selectors, strict=True)
        ]
        address, target = found.pieces[0].id.rpartition("/")[0], targets if len(targets) > 1 else targets[0]
        return {"id": address, "type": "Annotation", "motivation": "contextualizing", "target": target}

    first = {"id": asked.address("search", after=None), "type": "AnnotationPage"}
    total = {} if page.total is None else {"total": page.total}
    return {
        "@context": contexts.SEARCH_2,
        "id": asked.address("search"),
        "type": "AnnotationPage",
        "partOf": {"id": f"{first['id']}#all", "type": "AnnotationCollection", **total, "first": first},
        **({"next": {"id": page.next, "type": "AnnotationPage"}} if page.next else {}),
        "startIndex": page.start,
        **asked.ignored,
        "items": [
            annotations.annotation(piece.id, piece.text, on(one, piece)) for one in page.found for piece in one.pieces
        ],
        "annotations": [{"type": "AnnotationPage", "items": list(map(context, page.found))}],
    }
