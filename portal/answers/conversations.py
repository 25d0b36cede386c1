"""Who may open a conversation, what is stored in it, and how long it is kept."""

import re
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _

from portal.answers import records
from portal.answers.models import LONGEST_COMMENT, Conversation, Turn
from portal.asking import NARROWING
from search.query import QueryError

ID = "[0-9a-f]{32}"
KEPT_DAYS, RATINGS_KEPT_DAYS = 30, 365
_LONGEST_FILTER = 500


class Gone(QueryError, Http404):
    status = 404

    def __init__(self) -> None:
        super().__init__(_("This conversation has been deleted, or is not open to you. Begin a new one."))


def storable(text: str) -> str:
    """JSON can carry NUL and halves of a character, and PostgreSQL cannot."""
    return re.sub("[\0\ud800-\udfff]", " ", text).strip()


def filters_in(given: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name in NARROWING if (value := storable(given.get(name, ""))[:_LONGEST_FILTER])}


def opened(user: Any, own_id: str, *, for_update: bool = False) -> Conversation:
    own = Conversation.objects.filter(Q(user=None) | Q(user=_owner(user)), id=storable(own_id))
    if not (conversation := (own.select_for_update() if for_update else own).first()):
        raise Gone
    return conversation


@transaction.atomic
def add(conversation: Conversation, user: Any, revised: int | None, question: str, answer: records.Answer) -> Turn:
    if conversation.changed:  # While the answer was made, another tab may have deleted it, or signed in and taken it.
        conversation = opened(user, conversation.id, for_update=True)
    conversation.user_id = _owner(user)  # What a signed-in reader may see is not for all who have the address.
    conversation.save()
    if revised:
        _drop(conversation.turns.filter(number__gte=revised))
    number = conversation.turns.count() + 1
    return conversation.turns.create(number=number, question=question, packed=records.FORMAT.pack(answer))


def rate(conversation: Conversation, number: int, rating: str, comment: str) -> None:
    if rating not in Turn.Rating or len(comment) > LONGEST_COMMENT:
        complaint = _("A rating is good or bad, with a comment of at most %(most)s characters.")
        raise QueryError(complaint % {"most": LONGEST_COMMENT})
    if not conversation.turns.filter(number=number).update(rating=rating, comment=storable(comment)):
        raise Http404


def forget_ratings(turns: QuerySet[Turn]) -> None:
    """The answers stay in their conversations."""
    turns.update(rating="", comment="")


@transaction.atomic
def delete(user: Any, own_id: str) -> None:
    """At the reader's wish, so the ratings go too."""
    conversation = opened(user, own_id, for_update=True)
    conversation.turns.all().delete()
    conversation.delete()


def tidy() -> None:
    now = timezone.now()
    Conversation.objects.filter(changed__lt=now - timedelta(KEPT_DAYS)).delete()
    Turn.objects.filter(Q(rating="") | Q(time__lt=now - timedelta(RATINGS_KEPT_DAYS)), conversation=None).delete()


def _owner(user: Any) -> int | None:
    return user.id if user and user.is_active else None


def _drop(turns: QuerySet[Turn]) -> None:
    """A rated one stays for staff, with no tie to its reader."""
    turns.filter(rating="").delete()
    turns.update(conversation=None)
