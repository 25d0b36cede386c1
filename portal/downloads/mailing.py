"""Says by mail that a download has ended. The mail holds nothing that a reader or a source has written."""

import logging
from datetime import timedelta

from django.conf import settings
from django.core.mail import send_mail
from django.db import transaction
from django.db.models.functions import Now
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.translation import gettext as _

from iiif.addresses import absolute
from portal.downloads.models import KEPT_DAYS, Download
from portal.models import User
from portal.notebook.models import Notebook

logger = logging.getLogger(__name__)
_RETRY = timedelta(minutes=10)


def address_of(user: User | None) -> str:
    """One that its owner has confirmed, or that staff have entered. Whoever registers can type anyone's."""
    if not (settings.SENDS_MAIL and user and user.is_active):
        return ""
    confirmed = Notebook.objects.filter(owner=user, is_confirmed=True).values_list("address", flat=True).first()
    return confirmed or (user.email if user.is_staff or settings.REGISTRATION == "closed" else "")


@transaction.atomic
def send_next() -> bool:
    ended = Download.objects.filter(wants_mail=True, due__lte=Now()).exclude(state=Download.State.MAKING)
    if not (download := ended.select_for_update(skip_locked=True).defer("page_ids").first()):
        return False
    try:
        if download.state != Download.State.CANCELLED and (address := address_of(download.owner)):
            _send(download, address)
    except OSError as error:
        logger.warning("The mail about download %s waits: %s", download.id, error)
        ended.filter(id=download.id).update(due=Now() + _RETRY)
    else:
        Download.objects.filter(id=download.id).update(wants_mail=False)
    return True


def _send(download: Download, address: str) -> None:
    is_ready = download.state == Download.State.READY
    context = {"is_ready": is_ready, "address": absolute(download.get_absolute_url()), "days": KEPT_DAYS}
    with translation.override(download.language):
        subject = _("Your download is ready") if is_ready else _("Your download could not be made")
        send_mail(subject, render_to_string("downloads/mail.txt", context), None, [address])
