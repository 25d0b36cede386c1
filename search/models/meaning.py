"""Search by meaning. Its vectors lie in tables that `search.meaning.vectors` makes, as only they need pgvector."""

from django.contrib.postgres.fields import ArrayField
from django.db import models


class Meaning(models.Model):
    """One row while it is turned on."""

    model = models.TextField(help_text="A name on Hugging Face, or a folder.")
    width = models.SmallIntegerField()
    learned_from = models.BigIntegerField(default=0, help_text="The public pages when related words were learned.")
    learned_epoch = models.BigIntegerField(default=0)
    learned = models.DateTimeField(null=True)


class RelatedWords(models.Model):
    """Learned from public pages. They only propose: a word is shown once it has been counted through the gate."""

    form = models.TextField(primary_key=True, db_collation="C")
    related = ArrayField(models.TextField())
