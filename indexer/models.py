from django.db import models

from search.models import Source


class Receipt(models.Model):
    """Says that a folder or an archive, in exactly this state, has been loaded whole."""

    signature = models.TextField(primary_key=True)
    sources = models.ManyToManyField(Source, related_name="receipts")
