"""Corrections as they may be shown now: through the gate, and with what is masked now hidden."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.functional import cached_property

from iiif import addresses
from indexer.correcting import acts, wording
from indexer.correcting.models import Correction
from indexer.correcting.veiling import Veil, with_texts
from portal.correcting import strips
from search.gate import Reader
from search.models import Page

Marked = list[tuple[str, bool]]
"""Runs of words, and whether each differs from the other text's."""


@dataclass
class Entry:
    correction: Correction
    veil: Veil
    reader: Reader

    @property
    def page(self) -> Page:
        return self.veil.page

    @property
    def index(self) -> int:
        return self.correction.line.index

    @property
    def is_withheld(self) -> bool:
        """With no line to compare it with, there is no telling what in it a mask would hide."""
        return self.correction.line.is_adrift and self.page.blackouts is not None and not self.reader.is_staff

    @cached_property
    def texts(self) -> list[str]:
        """Before and after."""
        both = self.correction.before, self.correction.after
        return ["" if self.is_withheld else self.veil.shown(self.correction, text) for text in both]

    @cached_property
    def difference(self) -> tuple[Marked, Marked]:
        old, new = (text.split() for text in self.texts)
        runs = list(wording.runs(old, new))
        return (
            [(" ".join(old[n] for n in run.old), not run.is_same) for run in runs if run.old],
            [(" ".join(new[n] for n in run.new), not run.is_same) for run in runs if run.new],
        )

    @property
    def now(self) -> str:
        return "".join(self.veil.served.lines[self.index :][:1])

    @cached_property
    def outcome(self) -> str | None:
        """The line with this suggestion in it; None if the two no longer go together."""
        try:
            return acts.outcome(self.veil, self.correction)
        except acts.Unchanged:
            return self.now
        except acts.Refused:
            return None

    @cached_property
    def strips(self) -> strips.LineStrips | None:
        return strips.of_line(self.page, self.veil.served, self.index)


def visible(reader: Reader) -> QuerySet[Correction]:
    """Newest first."""
    found = Correction.objects.filter(line__sheet__page__rule__in=reader.rules())
    return found.select_related("line__sheet", "author").defer("line__sheet__packed").order_by("-id")


def entries(corrections: Iterable[Correction], reader: Reader) -> Iterator[Entry]:
    veil = None
    for correction in corrections:
        if not veil or veil.page.id != correction.line.sheet.page_id:
            page = with_texts(reader.pages()).filter(id=correction.line.sheet.page_id or -1).first()
            veil = Veil(page) if page else None
        if veil:
            yield Entry(correction, veil, reader)


def exported(user: Any, reader: Reader) -> list[dict[str, object]]:
    own = visible(reader).filter(author=user).order_by("line__sheet", "id")
    return [
        {
            "source": entry.page.source.title,
            "page": entry.page.number,
            "url": addresses.absolute(reverse("permanent", args=[entry.page.id])),
            "line": entry.index + 1,
            "before": entry.texts[0],
            "after": entry.texts[1],
            "state": entry.correction.state,
            "made": entry.correction.made.isoformat(),
        }
        for entry in entries(own.iterator(), reader)
    ]


def number(text: str | None) -> int | None:
    """As an address or a form gives it."""
    return int(text) if text and text.isascii() and text.isdecimal() and len(text) < 18 else None
