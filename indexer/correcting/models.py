"""People's work on the text. No text in these tables is shown as it is stored: see `veiling`."""

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from search.models import Page, Source


class CorrectedPage(models.Model):
    """The delivered reading of a page that people have worked on. It waits while a load leaves the page out."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="+")
    page = models.OneToOneField(Page, models.SET_NULL, null=True, related_name="+")
    packed = models.BinaryField()
    stem = models.TextField(default="", help_text="With the digests, what the page is known by if it comes back.")
    text_digest = models.BigIntegerField()
    scan_digest = models.BigIntegerField(null=True)
    masks = models.JSONField(default=list, help_text="While it waits, the fields of its page's masks.")


class CorrectedLine(models.Model):
    """A delivered line, and what it is to read."""

    sheet = models.ForeignKey(CorrectedPage, models.CASCADE, related_name="lines")
    index = models.IntegerField(help_text="Its place on the page; of one that is adrift, the likeliest.")
    line_id = models.TextField()
    box = models.JSONField(null=True, help_text="In shares of the canvas's sides.")
    original = models.TextField()
    text_digest = models.BigIntegerField(help_text="The page's, when the line was last found on it.")
    text = models.TextField()
    pins = models.JSONField(default=list, help_text="Of each masked word, its place in the original and in the text.")
    is_adrift = models.BooleanField(default=False, help_text="The page has been loaded again, and no line fits.")
    needs_review = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["sheet", "index"], condition=models.Q(is_adrift=False), name="one_a_line")
        ]
        indexes = [models.Index(fields=["id"], condition=models.Q(needs_review=True), name="adrift")]


class Correction(models.Model):
    """One person's change to a line. Its texts are as that person saw them, with the masks of that time."""

    class State(models.TextChoices):
        PENDING = "pending", _("Waiting for staff")
        PUBLISHED = "published", _("Published")
        REWORKED = "reworked", _("Used with changes")
        REJECTED = "rejected", _("Not accepted")
        WITHDRAWN = "withdrawn", _("Withdrawn")

    line = models.ForeignKey(CorrectedLine, models.CASCADE, related_name="corrections")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="corrections")
    before = models.TextField()
    after = models.TextField()
    masked_then = models.JSONField(default=list, help_text="The words that were hidden on the page at that time.")
    state = models.CharField(choices=State, default=State.PENDING)
    made = models.DateTimeField(auto_now_add=True)
    decided = models.DateTimeField(null=True)
    decider = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    undoes = models.ForeignKey("self", models.SET_NULL, null=True, related_name="undoings")

    class Meta:
        default_permissions = ()
        permissions = [("publish_correction", "Can publish corrections without review")]
        indexes = [models.Index(fields=["id"], condition=models.Q(state="pending"), name="pending")]
