"""Searches to try. They are taken from pages that the reader may see, so they find something in any archive."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Q, QuerySet, Sum
from django.utils.translation import gettext as _

from portal.branding.models import Branding
from portal.sample.searches import SEARCHES
from search.gate import Reader
from search.models import Mention, Page, Text

_SOURCES, _FIRST_PAGES = 8, 30
_OFFERED = 4
_NAME = r"[A-ZÆØÅÄÖ][a-zæøåäöé]{2,}"
_TWO_WORDS = re.compile(rf"(?<!\S)({_NAME}|[a-zæøåäö]{{5,}}) ({_NAME}[a-zæøåäö]{{2}}|[a-zæøåäö]{{6,}})(?= )")


class Example(NamedTuple):
    text: str
    meaning: str


def for_the_front_page(reader: Reader, branding: Branding) -> list[str]:
    if own := [line.strip() for line in branding.searches.splitlines() if line.strip()]:
        return own
    slugs = set(reader.sources().filter(slug__in=[one.slug for one in SEARCHES]).values_list("slug", flat=True))
    if of_the_sample := [one.text for one in SEARCHES if one.slug in slugs]:
        return of_the_sample
    offered = [*_places(reader)[: _OFFERED // 2], *(f'"{name}"' for name in _persons(reader))][:_OFFERED]
    return offered or list(_two_words(reader))


def of_the_syntax(reader: Reader) -> list[Example]:
    """With nothing in the archive to take them from, there are none."""
    person = next(iter(_persons(reader)), "")
    if not (words := person.split() or _two_words(reader)):
        return []
    return list(_examples(words[0], words[1], is_person=bool(person), place=next(iter(_places(reader)), "")))


def _examples(one: str, other: str, *, is_person: bool, place: str) -> Iterator[Example]:
    yield Example(other, _("The word, with its old spellings and likely misreadings"))
    yield Example(f"{one} {other}", _("Both words, anywhere on one page"))
    yield Example(f'"{one} {other}"', _("The words together, in this order"))
    yield Example(f'"{other} {one}"~5', _("In any order, with at most five words between"))
    yield Example(f"{one} OR {other}", _("Either word"))
    yield Example(f"{other} -Timbuktu", _("The first word, on pages without the second"))
    yield Example(f"{other[:-2]}*", _("Words that begin like this"))
    yield Example(f"{other[:2]}?{other[3:]}", _("Any one letter in place of the question mark"))
    yield Example(f"{other}~1", _("One letter may differ"))
    if is_person:
        yield Example(f"person({one}, {other})", _("A person, in any form of the name. Add a farm after another comma"))
        yield Example(f"person:{other}", _("The word where it names a person"))
    if place:
        yield Example(f"place:{place}", _("The word where it names a place"))


def _some_pages(reader: Reader) -> QuerySet[Page]:
    newest = list(reader.sources().order_by("-id").values_list("id", flat=True)[:_SOURCES])
    return reader.pages().filter(source__in=newest, number__lte=_FIRST_PAGES)


def _commonest(reader: Reader, kind: Q) -> list[str]:
    mentions = Mention.objects.filter(kind, page__in=_some_pages(reader))
    counted = mentions.values("text").annotate(all=Sum("count")).order_by("-all", "text")
    return [one["text"] for one in counted[:_OFFERED]]


def _persons(reader: Reader) -> list[str]:
    return _commonest(reader, Q(type="person", text__regex=f"^{_NAME} {_NAME}[a-zæøåäö]{{2}}$"))


def _places(reader: Reader) -> list[str]:
    return _commonest(reader, Q(type="place", place_id__isnull=False, text__regex=f"^{_NAME}$"))


def _two_words(reader: Reader) -> tuple[str, ...]:
    """Not the first or last of a line, which may be halves."""
    for page_id in _some_pages(reader).order_by("-number", "id").values_list("id", flat=True)[:_FIRST_PAGES]:
        for text in Text.objects.filter(page=page_id):
            for line in text.transcript.lines:
                if pair := _TWO_WORDS.search(line, 1):
                    return pair.groups()
    return ()
