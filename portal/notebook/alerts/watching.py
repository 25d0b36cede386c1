"""A hit is new if its page was not found when the watch began, and has not been found since."""

import logging
import time
from itertools import islice

from django.contrib.postgres.expressions import ArraySubquery
from django.db import transaction
from django.db.models import F, Func, OuterRef, Q, Subquery, TextField
from django.utils import timezone
from django.utils.formats import number_format
from django.utils.translation import gettext as _
from opensearchpy import OpenSearchException

from portal.asking import Asked
from portal.models import User
from portal.notebook.alerts import matching, sightings
from portal.notebook.models import Entry, Hit, Watch
from search.gate import reader_for
from search.query import QueryError

logger = logging.getLogger(__name__)
MOST_WATCHES = 100
MOST_OLD_PAGES = 10_000
MOST_HITS = 50_000  # One search can name 65,536 pages.
_GROUPS = ArraySubquery(User.groups.through.objects.filter(user=OuterRef("id")).order_by("group").values("group"))
# Of a user. When these change, pages may have opened in any source.
_RIGHTS = Func("is_member", "is_staff", _GROUPS, function="concat", output_field=TextField())


class Refusal(Exception):
    """Why a search cannot be watched, for the reader."""


def begin(entry: Entry) -> None:
    if Watch.objects.filter(entry__notebook=entry.notebook_id).count() >= MOST_WATCHES:
        raise Refusal(_("You can watch at most %(most)s searches. Stop watching one first.") % {"most": MOST_WATCHES})
    # Both are read before the search, so whatever changes during it is looked at again.
    round, (rights, asked) = sightings.last_round(), _as_its_owner(entry)
    try:
        old_pages = list(islice(matching.pages(asked), MOST_OLD_PAGES + 1))
    except QueryError as error:
        raise Refusal(str(error)) from error
    except (OpenSearchException, matching.Incomplete) as error:
        raise Refusal(_("The search cannot be watched just now. Try again in a minute.")) from error
    if len(old_pages) > MOST_OLD_PAGES:
        complaint = _("A search that finds more than %(most)s pages cannot be watched. Add a word or a period.")
        raise Refusal(complaint % {"most": number_format(MOST_OLD_PAGES, force_grouping=True)})
    Watch.objects.bulk_create(
        [Watch(entry=entry, old_pages=old_pages, round=round, rights=rights)], ignore_conflicts=True
    )


def check_all(seconds: float) -> None:
    """What time does not allow waits for the next call. The order is random, so that slow ones hold up no others."""
    watches = Watch.objects.filter(is_stopped=False, entry__notebook__owner__is_active=True)
    if not watches.exists():
        return
    round, deadline = sightings.look(), time.monotonic() + seconds
    rights_now = Subquery(User.objects.filter(id=OuterRef("entry__notebook")).values_list(_RIGHTS)[:1])
    behind = watches.annotate(now=rights_now).filter(Q(round__lt=round) | ~Q(rights=F("now"))).order_by("?")
    for entry_id in behind.values_list("entry", flat=True):
        if watch := Watch.objects.select_related("entry").defer("old_pages").filter(entry=entry_id).first():
            try:
                _check(watch, round)
            except matching.Incomplete:
                logger.warning("A watched search did not finish, and is tried again later")
            except QueryError:
                Watch.objects.filter(entry=entry_id).update(is_stopped=True)
            except User.DoesNotExist:  # The account was deleted just now.
                pass
        if time.monotonic() > deadline:
            return


def _check(watch: Watch, round: int) -> None:
    rights, asked = _as_its_owner(watch.entry)
    sources = sightings.changed_since(watch.round) if rights == watch.rights else None
    found = set(islice(matching.pages(asked, in_sources=sources), MOST_OLD_PAGES + MOST_HITS + 1))
    with transaction.atomic():  # The hits and the place that it has come to are kept together, or not at all.
        same = Watch.objects.filter(entry=watch.entry_id, round=watch.round)
        if not same.update(round=round, rights=rights) or not found:
            return
        told = set(watch.hits.values_list("page", flat=True))
        new = sorted(found.difference(watch.old_pages, told))
        if len(new) > (room := MOST_HITS - len(told)):
            Watch.objects.filter(entry=watch.entry_id).update(is_stopped=True)
        now = timezone.now()
        Hit.objects.bulk_create([Hit(watch=watch, page_id=page_id, found=now) for page_id in new[:room]], 5000)


def _as_its_owner(entry: Entry) -> tuple[str, Asked]:
    rights = User.objects.values_list(_RIGHTS, flat=True).get(id=entry.notebook_id)
    return rights, Asked(reader_for(User.objects.get(id=entry.notebook_id)), entry.parameters)
