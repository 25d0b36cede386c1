import secrets
from datetime import timedelta

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models.functions import Now
from django.http import QueryDict
from django.urls import reverse
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _

from search.gate import Reader, reader_for
from search.models import Page, Source

KEPT_DAYS = 3
KEPT = timedelta(days=KEPT_DAYS)


def new_token() -> str:
    return secrets.token_hex(16)


class Download(models.Model):
    """A file that someone has asked for. One that is made at once is never saved."""

    class Format(models.TextChoices):
        PDF = "pdf", _("Searchable PDF")
        TEXT = "text", _("Plain text")
        ALTO = "alto", _("ALTO XML")
        CSV = "csv", _("Spreadsheet (CSV)")

    class State(models.TextChoices):
        MAKING = "making", _("Being made")
        READY = "ready", _("Ready")
        OUTDATED = "outdated", _("Withdrawn")
        FAILED = "failed", _("Failed")
        CANCELLED = "cancelled", _("Cancelled")

    token = models.TextField(unique=True, default=new_token)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="downloads")
    client = models.TextField(db_index=True)  # A keyed hash of the account or the network address, for the limits.
    language = models.TextField()
    wants_mail = models.BooleanField(default=False)

    format = models.TextField(choices=Format)
    source_id = models.BigIntegerField(null=True)  # No foreign key, so that closing and removal look alike.
    first = models.IntegerField(default=0)
    last = models.IntegerField(default=0)
    query = models.TextField(default="")
    delimiter = models.TextField(default="")

    state = models.TextField(choices=State, default=State.MAKING)
    total = models.IntegerField(default=0)
    done = models.IntegerField(default=0)
    page_ids = ArrayField(models.BigIntegerField(), default=list)  # Those that are in it so far.
    seal = models.BigIntegerField(default=0)
    missing_scans = models.IntegerField(default=0)
    files = ArrayField(models.TextField(), default=list)  # In the storage: its parts, and in the end the file alone.
    size = models.BigIntegerField(default=0)
    attempts = models.SmallIntegerField(default=0)  # Since it last got any further.
    restarts = models.SmallIntegerField(default=0)
    due = models.DateTimeField(db_default=Now())
    expires = models.DateTimeField(db_default=Now() + KEPT, db_index=True)

    def get_absolute_url(self) -> str:
        return reverse("download", args=[self.token])

    @property
    def reader(self) -> Reader:
        return reader_for(self.owner)

    @cached_property
    def source(self) -> Source | None:
        """If its reader may still see it."""
        return self.reader.sources().filter(id=self.source_id).first() if self.source_id else None

    @property
    def parameters(self) -> dict[str, str]:
        return {name: str(value) for name, value in QueryDict(self.query).items()}

    @property
    def percent(self) -> int:
        return min(100 * self.done // max(self.total, 1), 99)

    def pages(self) -> models.QuerySet[Page]:
        return self.reader.pages().filter(source=self.source_id or 0, number__range=(self.first, self.last))
