"""What an export holds. Of a page that the reader may no longer see, it has only what the reader wrote."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Choices
from django.urls import reverse
from django.utils.translation import gettext as _

from iiif import addresses
from indexer.correcting.models import Correction
from portal.answers.models import Turn
from portal.correcting.entries import exported
from portal.notebook import showing
from portal.notebook.models import Notebook, Opened
from search.gate import Reader, reader_for


class Table(NamedTuple):
    headings: dict[str, str]
    """For each key in the JSON, its heading in the reader's language."""
    rows: list[dict[str, Any]]

    @classmethod
    def of(cls, headings: dict[str, str], rows: Iterable[Iterable[Any]]) -> Table:
        return cls(headings, [dict(zip(headings, row, strict=True)) for row in rows])

    def for_a_sheet(self) -> Iterator[Iterable[Any]]:
        yield self.headings.values()
        for row in self.rows:
            yield map(_as_cell, row.values())


def _as_cell(value: Any) -> Any:
    if isinstance(value, bool):
        return _("Yes") if value else _("No")
    if isinstance(value, datetime):
        return value.date()
    if isinstance(value, Choices):
        return str(value.label)
    return value


def account(notebook: Notebook) -> dict[str, Any]:
    """Without its secrets: the password, the tokens and the feed's address."""
    user = notebook.owner
    details = ("username", "first_name", "last_name", "email", "date_joined", "last_login", "is_member", "is_staff")
    return {
        **{name: getattr(user, name) for name in details},
        "groups": [group.name for group in user.groups.all()],
        "tokens": list(user.tokens.values("beginning", "made", "last_used")),
        "language": notebook.language,
        "keeps_history": notebook.keeps_history,
        "has_feed": bool(notebook.feed_secret),
        "digest": {"address": notebook.address, "is_confirmed": notebook.is_confirmed, "days_between": notebook.pace},
    }


def tables(notebook: Notebook) -> dict[str, Table]:
    reader = reader_for(notebook.owner)
    entries = notebook.entries.select_related("list", "watch").defer("watch__old_pages").order_by("id")
    searches: list[list[Any]] = []
    clippings: list[list[Any]] = []
    for one in showing.shown(list(entries), reader):
        entry = one.entry
        own = [entry.id, entry.list.name if entry.list else "", entry.name, entry.note, entry.made]
        rows, flag = (searches, hasattr(entry, "watch")) if one.is_search else (clippings, bool(one.spot))
        rows.append([*own, one.text, one.details, one.address, flag])
    common = {"id": _("Number"), "list": _("List"), "title": _("Title"), "note": _("Note"), "saved": _("Saved")}
    of_searches = {"words": _("Words"), "limits": _("Narrowed to"), "link": _("Link"), "is_watched": _("Watched")}
    of_clippings = {"text": _("Text"), "reference": _("Reference"), "link": _("Link"), "is_available": _("Available")}
    return {
        "lists": Table.of({"name": _("List")}, notebook.lists.values_list("name")),
        "searches": Table.of(common | of_searches, searches),
        "clippings": Table.of(common | of_clippings, clippings),
        "opened": _opened(notebook, reader),
        "corrections": _corrections(notebook, reader),
        "questions": _questions(notebook),
    }


def _opened(notebook: Notebook, reader: Reader) -> Table:
    opened = Opened.objects.filter(owner=notebook.pk, page__rule__in=reader.rules()).order_by("day", "id")
    rows = opened.values_list("day", "page__source__title", "page__number", "page")
    headings = {"day": _("Last opened"), "source": _("Source"), "page": _("Page"), "link": _("Link")}
    return Table.of(headings, ((*row, _link(page_id)) for *row, page_id in rows))


def _corrections(notebook: Notebook, reader: Reader) -> Table:
    where = {"source": _("Source"), "page": _("Page"), "line": _("Line"), "url": _("Link")}
    headings = where | {"before": _("Before"), "after": _("After"), "state": _("State"), "made": _("Saved")}
    rows = exported(notebook.owner, reader)
    for row in rows:
        row |= {"state": Correction.State(str(row["state"])), "made": datetime.fromisoformat(str(row["made"]))}
    return Table.of(headings, (map(row.get, headings) for row in rows))


def _questions(notebook: Notebook) -> Table:
    turns = Turn.objects.filter(conversation__user=notebook.owner).order_by("id")
    headings = {"question": _("question"), "made": _("time"), "rating": _("rating"), "comment": _("comment")}
    rows = ((one.question, one.time, one.rating and Turn.Rating(one.rating), one.comment) for one in turns)
    return Table.of({name: heading.capitalize() for name, heading in headings.items()}, rows)


def _link(page_id: int) -> str:
    return addresses.absolute(reverse("permanent", args=[page_id]))
