from django.db import models

from search.models.corpus import Page


class Mention(models.Model):
    """One spelling of a name on a page. It is derived from the served text, and written together with it."""

    page = models.ForeignKey(Page, models.CASCADE, related_name="mentions")
    name = models.BigIntegerField()
    type = models.TextField()
    text = models.TextField()
    key = models.TextField()
    count = models.IntegerField()
    place_id = models.BigIntegerField(null=True)
    entry_id = models.BigIntegerField(null=True)

    class Meta:
        indexes = [models.Index(fields=["name", "page"], name="of_a_name")]
