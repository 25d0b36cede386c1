from django.db import models

from search.models import Page, PageKind, Source

ODD = 0
"""The cluster of a page that is like too few others."""


class SortedSource(models.Model):
    """Its pages are sorted by layout, and so are those that come later."""

    source = models.OneToOneField(Source, models.CASCADE, primary_key=True, related_name="sorting")


class Look(models.Model):
    """A page's layout, and what has been made of it."""

    page = models.OneToOneField(Page, models.CASCADE, primary_key=True)
    source_id = models.BigIntegerField()
    scan_digest = models.BigIntegerField()
    layout = models.BinaryField()
    turn = models.SmallIntegerField(help_text="Degrees clockwise that make it upright.")
    is_blank = models.BooleanField()
    cluster = models.BigIntegerField(null=True, help_text="No number is used twice.")
    is_by_staff = models.BooleanField(default=False, help_text="Staff have said what kind it is, or that it has none.")
    guess = models.ForeignKey(PageKind, models.SET_NULL, null=True, related_name="+", help_text="A doubtful kind.")

    class Meta:
        indexes = [models.Index(fields=["source_id", "cluster"], name="clusters")]
