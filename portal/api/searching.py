"""The API's search: its parameters, and its answer."""

from typing import Any
from urllib.parse import quote_plus

from django.conf import settings

from portal.asking import MARKING, Asked
from search import queueing
from search.index import COUNTED
from search.models import public_id
from search.results import Results
from search.retrieval import ORDERS

_MOST = 100
PARAMETERS = {
    "s": (
        "string",
        'Words, "phrases", OR, NOT, brackets, * and ?, word~1, "near words"~5, person(Ole, Monsen), place:Berg.',
    ),
    "meaning": ("integer", "1: `s` is a question or a description. Gives the 40 nearest pages, with a passage each."),
    "exact": ("integer", "1: only what was typed, ignoring case."),
    "on": ("string", "Doubtful spellings to search for too, with commas between them."),
    "off": ("string", "Spellings to leave out, with commas between them."),
    "periodFrom": ("integer", "A page's period must overlap the years from this one on."),
    "periodTo": ("integer", "A page's period must overlap the years up to this one."),
    "undated": ("integer", "1: only pages with no date."),
    "source": ("string", "The slug of a source."),
    "archive": ("string", "The slug of an archive or series."),
    **{name: ("string", f"A value of the facet {name}.") for name in COUNTED},
    "name": ("string", "Ids of names that the page must have, from the facets persons, places and organisations."),
    "pin": ("string", "Ids of places that the page must have, with commas between them."),
    "area": ("string", "West, south, east and north: the page must have a pin inside."),
    "sort": ("string", f"One of {', '.join(ORDERS)}."),
    "group": ("string", "source: only each source's first page, with its count of pages."),
    "page": ("integer", "The page of results, from 1."),
    "after": ("string", "The `after` of the answer before, to go on from there, however deep."),
    "size": ("integer", f"Results a page: 20, at most {_MOST}."),
    "hits": ("integer", f"Hits shown for each result: 3, at most {_MOST}."),
    "facets": ("integer", "1: also facets, spellings, related words and, where nothing is found, near searches."),
}


def answer(asked: Asked) -> dict[str, Any]:
    size = asked.number("size", f"The size must be a number from 0 to {_MOST}.", 0, _MOST)
    hits = asked.number("hits", f"The number of hits must be from 0 to {_MOST}.", 0, _MOST)
    size, hits = 20 if size is None else size, 3 if hits is None else hits
    if asked.is_by_meaning:
        return whole(asked.passages(size=size))
    with queueing.turn(is_heavy=asked.search.is_heavy):  # One for all its parts, lest the last be refused.
        return _by_words(asked, size, hits)


def _by_words(asked: Asked, size: int, hits: int) -> dict[str, Any]:
    found = asked.results(size=size, hit_limit=hits)
    marking = "&".join([f"{name}={quote_plus(value)}" for name in MARKING if (value := asked.get(name))])
    written = whole(found, marking, is_cut_off=asked.search.is_cut_off)
    if by_source := asked.pages_by_source(found):
        written["results"] = [one | {"source_pages": by_source.get(one["source"], 1)} for one in written["results"]]
    return written | _overview(asked, is_empty=not found.total) if asked.is_on("facets") else written


def whole(found: Results, marking: str = "passage=", *, is_cut_off: bool = False) -> dict[str, Any]:
    base = settings.BASE_URL
    return {
        "total": found.total,
        "undated": found.undated,
        "partial": found.is_partial,
        "cut_off": is_cut_off,
        "after": found.after and public_id(found.after),
        "results": [
            {
                "source": one.slug,
                "title": one.title,
                "period": one.period,
                "page": one.number,
                "id": public_id(one.page_id),
                "url": f"{base}/sources/{one.slug}/{one.number}/?{marking}{one.passage}",
                "hit_count": one.hit_count,
                "hits": [shown.hit for shown in one.shown],
            }
            for one in found.results
        ],
    }


def _overview(asked: Asked, *, is_empty: bool) -> dict[str, Any]:
    facets, spellings = asked.begin_overview()()
    decades = [
        {"value": str(start), "label": f"{start}–{start + 9}", "pages": n} for start, n in facets.decades.items()
    ]
    return {
        "facets": {"decade": decades, **{name: [one._asdict() for one in own] for name, own in facets.values.items()}},
        "spellings": [
            {
                "word": one.word,
                "spelling": one.label,
                "pages": one.pages,
                "on": one.is_on,
                "doubtful": not one.is_likely,
            }
            for one in spellings
        ],
        "related": counted(asked.related_words()),
        "near": counted(asked.near_searches() if is_empty else []),
        **({"partial": True} if facets.is_partial else {}),
    }


def counted(searches: list[tuple[str, int]]) -> list[dict[str, Any]]:
    return [{"text": text, "pages": pages} for text, pages in searches]
