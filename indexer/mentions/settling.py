"""Settles a source's names as a whole, links them, and writes them into the pages whose names have changed.

Pages that are closed beyond their source learn from the open ones, but teach only those that are closed alike.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from django.db import transaction
from django.db.models import F, Q, QuerySet

from indexer.analysis.entities import Entity
from indexer.analysis.running import Running, with_tags
from indexer.analysis.settling import Known
from indexer.analysis.titles import bare_name
from indexer.gazetteer import linking
from indexer.gazetteer.linking import About, Linked, Occurrence
from indexer.locking import lock_sources
from indexer.masking import keeping
from indexer.mentions import reading
from indexer.serving import serve
from indexer.work import queue
from search import changes, naming, packing
from search.models import Entry, Mention, Page, Place, Source, Text, Work
from search.spellings import names as given_names
from search.transcript import Named, Pin

NEAR = 20  # pages on each side
_AT_ONCE = 100
_LONGEST = 200  # characters of a name
_SHORTEST_GENITIVE = 5  # Hans, Lars and Nils are no one's genitives.
_UNLINKED = Linked(None, None)


class _Read(NamedTuple):
    page_id: int
    number: int
    rule: int | None
    """Its own, if it is closed beyond its source."""
    running: Running
    entities: list[Entity] | None
    """None on a page in another language."""
    named: list[Named]


class _Found(NamedTuple):
    word: int
    words: int
    type: str
    text: str
    bare: str
    """Without a title before it."""
    value: str
    before: str


class _Sheet(NamedTuple):
    page_id: int
    number: int
    rule: int | None
    text_digest: int
    found: list[_Found]
    stored_hash: int


def about(source: Source) -> About:
    return About(source.place, source.title, source.language, source.year_to)


def settle(source: Source) -> None:
    sheets, ruled = _sheets(source.pages.all()), _rulings(source)
    for rule in {sheet.rule for sheet in sheets}:
        name = _namer(source, [sheet for sheet in sheets if sheet.rule in (None, rule)], ruled)
        own = [sheet for sheet in sheets if sheet.rule == rule]
        for start in range(0, len(own), _AT_ONCE):
            _write(source, [(sheet, name(sheet)) for sheet in own[start : start + _AT_ONCE]])


def settle_one(page: Page) -> None:
    """After a correction in a long source: by the pages near it, and by the links that the source has already."""
    source, readable = page.source, Q(own_rule=None) | Q(own_rule=page.own_rule_id)
    sheets = _sheets(source.pages.filter(readable, number__range=(page.number - NEAR, page.number + NEAR)))
    if not (own := next((sheet for sheet in sheets if sheet.page_id == page.id), None)):
        return
    keys = {naming.key(text) for one in own.found for text in (one.bare, one.bare[:-1])}
    named = _namer(source, sheets, _links(source, keys) | _rulings(source))(own)
    taken = {word for one in named for word in range(one.word, one.word + one.count)}
    # Pages far away may have taught it these.
    earlier = Text.objects.get(page=page).transcript.details.named
    named += [one for one in earlier if taken.isdisjoint(range(one.word, one.word + one.count))]
    _write(source, [(own, sorted(named, key=lambda one: one.word))])


def _sheets(pages: QuerySet[Page]) -> list[_Sheet]:
    known = Known()
    for page in _pages(pages):
        if page.rule is None and page.entities is not None:
            known.learn(page.running.text, with_tags(page.running.tags, page.entities))
    return [_sheet(page, known) for page in _pages(pages)]


def _links(source: Source, keys: set[str]) -> dict[tuple[str, str], Linked]:
    """Those that its open pages have."""
    mentions = Mention.objects.filter(page__source=source, page__own_rule=None, type__in=naming.LINKED, key__in=keys)
    rows = list(mentions.values_list("type", "key", "place_id", "entry_id").distinct())
    places, entries = Place.objects.in_bulk({row[2] for row in rows}), Entry.objects.in_bulk({row[3] for row in rows})
    return {(type, key): Linked(places.get(place), entries.get(entry)) for type, key, place, entry in rows}


def _rulings(source: Source) -> dict[tuple[str, str], Linked]:
    return {
        # A later gazetteer may have brought the row that is now shown for the place.
        (one.type, one.key): Linked(one.place and (one.place.same_as or one.place), one.entry)
        for one in source.rulings.select_related("place__same_as", "entry")
    }


def _namer(source: Source, seen: list[_Sheet], ruled: dict[tuple[str, str], Linked]) -> Callable[[_Sheet], list[Named]]:
    """Names pages by what their readers may see."""
    spelled = {(one.type, naming.key(one.bare)): one.bare for sheet in seen for one in sheet.found}

    def plain(one: _Found) -> str:
        """Without a genitive s, where the source has the name without it too."""
        return spelled.get((one.type, naming.key(one.bare[:-1])), one.bare) if _may_be_genitive(one) else one.bare

    found = ((sheet.number, one) for sheet in seen for one in sheet.found if one.type in naming.LINKED)
    occurrences = [Occurrence(one.type, plain(one), number, one.word, one.before) for number, one in found]
    present = ruled.keys() & {(one.type, naming.key(one.text)) for one in occurrences}
    links = linking.link(occurrences, about(source), {name: ruled[name] for name in present}) if occurrences else {}
    return lambda sheet: [_named(one, plain(one), links) for one in sheet.found]


def _may_be_genitive(one: _Found) -> bool:
    """Johannes is not Johanne's, nor Andreas Andrea's."""
    if len(one.text) < _SHORTEST_GENITIVE or one.text[-1] not in "sS":
        return False
    return one.type != "person" or not given_names.of_name(naming.key(one.text).rpartition(" ")[2]).close


def _pages(pages: QuerySet[Page]) -> Iterator[_Read]:
    """Without those whose text has changed since it was read: that has asked for all this again."""
    ids = list(pages.order_by("number").values_list("id", flat=True))
    for start in range(0, len(ids), _AT_ONCE):
        rows = Page.objects.filter(id__in=ids[start : start + _AT_ONCE]).order_by("number")
        for page_id, number, own_rule, packed, digest, entities in rows.values_list(
            "id", "number", "own_rule", "text__packed", "analysis__text_digest", "analysis__entities"
        ):
            transcript = packing.unpack(packed)
            running = Running(transcript)
            if digest in (None, reading.digest(running)):
                found = None if digest is None else reading.unpack(entities)
                yield _Read(page_id, number, own_rule, running, found, transcript.details.named)


def _sheet(page: _Read, known: Known) -> _Sheet:
    running, found = page.running, []
    predicted = [] if page.entities is None else known.settle(running.text, page.entities)
    for one in with_tags(running.tags, predicted):
        first, last = running.words(one.start, one.end)
        text = " ".join(running.text[one.start : one.end].split())[:_LONGEST]
        before = "".join(running.text[max(one.start - 30, 0) : one.start].split()[-1:])
        found.append(_Found(first, last - first + 1, one.type, text, bare_name(text, one.type), one.value, before))
    return _Sheet(page.page_id, page.number, page.rule, reading.digest(running), found, hash(tuple(page.named)))


def _named(one: _Found, plain: str, links: dict[tuple[str, str], Linked]) -> Named:
    key = one.value or naming.key(plain)
    place, entry = links.get((one.type, key), _UNLINKED)
    pin = Pin(place.id, place.name, round(place.lat, 5), round(place.lon, 5)) if place else None
    entry_id = entry.id if entry else None
    name = naming.name_of(one.type, key, place.id if place else None, entry_id)
    return Named(one.word, one.words, one.type, one.text, key, name, pin, entry_id)


@transaction.atomic
def _write(source: Source, sheets: list[tuple[_Sheet, list[Named]]]) -> None:
    changed = {sheet.page_id: (sheet, named) for sheet, named in sheets if hash(tuple(named)) != sheet.stored_hash}
    if not changed:
        return
    lock_sources(source.id)
    written = []
    for page_id, served, unmasked in Text.objects.filter(page__in=changed).values_list(
        "page", "packed", "page__unmasked__packed"
    ):
        sheet, named = changed[page_id]
        if reading.digest(Running(transcript := packing.unpack(served))) == sheet.text_digest:
            whole = packing.unpack(unmasked) if unmasked else transcript
            keeping.replace_reading(page_id, serve(whole.with_details(named=named)))
            written.append(page_id)
    pages = Page.objects.filter(id__in=written)
    pages.update(version=F("version") + 1)
    queue.ask(pages, Work.Stage.INDEX)
    if most_open := pages.order_by(F("own_rule").asc(nulls_first=True)).first():
        changes.record_on(most_open)
