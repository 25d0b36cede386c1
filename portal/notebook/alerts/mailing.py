"""The digest of new hits, and the mail that asks whether its address wants it."""

import email.policy
import hashlib
import logging
import time
from collections.abc import Iterable
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core import signing
from django.core.mail import EmailMessage
from django.db import transaction
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from iiif import addresses
from portal.branding import looks
from portal.notebook.alerts import matching
from portal.notebook.alerts.news import News
from portal.notebook.models import Hit, Notebook
from search.gate import reader_for

logger = logging.getLogger(__name__)
_CONFIRMING, _STOPPING = "notebook.confirm", "notebook.unsubscribe"
_CONFIRM_WITHIN = timedelta(days=7)
_TRY_AGAIN_AFTER = timedelta(hours=1)


class _Digest(EmailMessage):
    def message(self, *, policy: Any = email.policy.default) -> Any:
        """At the usual length of a line, List-Unsubscribe would be encoded, and no mailbox could follow it."""
        return super().message(policy=policy.clone(max_line_length=998))


def ask_to_confirm(notebook: Notebook) -> None:
    """It may reach a stranger, so it holds no word of the reader's. Raises OSError if it cannot be sent."""
    token = signing.dumps([notebook.pk, _digest([notebook.address])], salt=_CONFIRMING)
    link = addresses.absolute(reverse("notebook-confirm", args=[token]))
    body = render_to_string("notebook/confirm_mail.txt", {"link": link, "site": looks.current().name})
    EmailMessage(_("Confirm that you want mail about new hits"), body, to=[notebook.address]).send()


def to_confirm(token: str) -> Notebook | None:
    try:
        owner, address = signing.loads(token, salt=_CONFIRMING, max_age=_CONFIRM_WITHIN)
    except signing.BadSignature:
        return None
    notebook = Notebook.objects.filter(owner=owner).first()
    return notebook if notebook and _digest([notebook.address]) == address else None


def owner_to_stop(token: str) -> int | None:
    """Such a link never expires, and can do nothing else."""
    try:
        return int(signing.Signer(salt=_STOPPING).unsign(token))
    except signing.BadSignature:
        return None


def stop(owner: int) -> None:
    Notebook.objects.filter(owner=owner).update(address="", is_confirmed=False)


def send_digests(seconds: float) -> None:
    if not settings.SENDS_MAIL:
        return
    deadline = time.monotonic() + seconds
    due = Notebook.objects.filter(is_confirmed=True, owner__is_active=True, digest_due__lte=timezone.now())
    waiting = due.filter(owner__in=Hit.objects.filter(is_mailed=False).values("watch__entry__notebook"))
    for owner in waiting.order_by("digest_due").values_list("owner", flat=True):
        if notebook := due.select_related("owner").filter(owner=owner).first():  # It may have said stop meanwhile.
            _attempt(notebook)
        if time.monotonic() > deadline:
            return


def _attempt(notebook: Notebook) -> None:
    """Hits are marked after the mail has left. A crash in between sends it again, rather than never."""
    try:
        with translation.override(notebook.language or settings.LANGUAGE_CODE):
            sent = _send(notebook)
    except (OSError, ValueError, matching.Incomplete) as error:
        logger.warning("A digest could not be sent, and is tried again in an hour: %s", type(error).__name__)
        sent = []
    wait = timedelta(days=notebook.pace) if sent else _TRY_AGAIN_AFTER
    with transaction.atomic():
        Notebook.objects.filter(pk=notebook.pk).update(digest_due=timezone.now() + wait)
        Hit.objects.filter(id__in=sent).update(is_mailed=True)


def _send(notebook: Notebook) -> list[int]:
    """Returns the ids of the hits that it told of. Those that are closed just now wait for a later digest."""
    reader = reader_for(notebook.owner)
    notices, told = [], []
    for entry in notebook.entries.filter(watch__hits__is_mailed=False).distinct():
        news = News(entry, reader)
        if hits := news.standing(is_mailed=False):
            notices.append(news.notice(hits))
            told += [hit.id for hit in hits]
    if not told:
        return []
    token = signing.Signer(salt=_STOPPING).sign(str(notebook.pk))
    unsubscribe = addresses.absolute(reverse("notebook-unsubscribe", args=[token]))
    several = ngettext("%(count)s new page for your searches", "%(count)s new pages for your searches", len(told))
    subject = notices[0].title if len(notices) == 1 else several % {"count": len(told)}
    headers = {
        "List-Unsubscribe": f"<{unsubscribe}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
        "Auto-Submitted": "auto-generated",
        # The same hits give the same id, by which a mailbox can drop a mail that comes twice.
        "Message-ID": f"<{_digest([token, *told])}@{urlsplit(settings.BASE_URL).hostname}>",
    }
    context = {"notices": notices, "unsubscribe": unsubscribe, "site": looks.current().name}
    body = render_to_string("notebook/digest_mail.txt", context)
    _Digest(" ".join(subject.split()), body, to=[notebook.address], headers=headers).send()
    return told


def _digest(parts: Iterable[object]) -> str:
    return hashlib.sha256(" ".join(map(str, parts)).encode()).hexdigest()[:24]
