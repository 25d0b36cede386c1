import secrets

from django.conf import settings
from django.db import models
from django.db.models.functions import Now
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from portal.answers import records

LONGEST_COMMENT = 1000


def new_id() -> str:
    return secrets.token_hex(16)


class Conversation(models.Model):
    """One with no user is open to whoever has its address."""

    id = models.CharField(primary_key=True, default=new_id)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    filters = models.JSONField(default=dict)
    changed = models.DateTimeField(auto_now=True, db_index=True)

    def get_absolute_url(self) -> str:
        return reverse("conversation", args=[self.id])


class Turn(models.Model):
    class Rating(models.TextChoices):
        GOOD = "good", _("Helpful")
        BAD = "bad", _("Not helpful")

    conversation = models.ForeignKey(Conversation, models.SET_NULL, null=True, related_name="turns")
    number = models.SmallIntegerField()
    question = models.TextField(_("question"))
    packed = models.BinaryField()
    time = models.DateTimeField(_("time"), db_default=Now())
    rating = models.CharField(_("rating"), choices=Rating, blank=True)
    comment = models.TextField(_("comment"), blank=True)

    class Meta:
        verbose_name, verbose_name_plural = _("rated answer"), _("rated answers")
        constraints = [models.UniqueConstraint(fields=["conversation", "number"], name="one_turn")]

    def __str__(self) -> str:
        """Not the question: the admin's log keeps this after the reader has deleted that."""
        return f"{self.get_rating_display()}, {self.time:%Y-%m-%d}"

    @property
    def answer(self) -> records.Answer:
        return records.FORMAT.unpack(self.packed)
