from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils.translation import gettext_lazy as _


class User(AbstractUser):
    is_member = models.BooleanField(
        _("member"), default=True, help_text=_("May read the sources that are open to members.")
    )


class Token(models.Model):
    """Lets a program act with its owner's rights. Only a hash of the secret is kept."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="tokens", verbose_name=_("owner"))
    digest = models.CharField(max_length=64, unique=True, editable=False)
    beginning = models.CharField(_("begins with"), max_length=16, editable=False)
    made = models.DateTimeField(_("made"), auto_now_add=True)
    last_used = models.DateField(_("last used"), null=True, editable=False)

    class Meta:
        ordering = ["-id"]
        verbose_name, verbose_name_plural = _("API token"), _("API tokens")

    def __str__(self) -> str:
        return f"{self.beginning}…"


class Tally(models.Model):
    """Attempts at something that is throttled. The key is a keyed hash, so no name or address is kept."""

    key = models.CharField(max_length=64, primary_key=True)
    attempts = models.IntegerField()
    ends = models.DateTimeField(db_index=True)
