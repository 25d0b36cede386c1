"""What is kept while the index and the vocabulary are built again. All three tables are empty otherwise."""

from django.contrib.postgres.fields import ArrayField
from django.db import models

from search.models.corpus import random_id


class Rebuild(models.Model):
    """At most one row. It says how far the work has come, so that any process can go on with it."""

    class Step(models.IntegerChoices):
        PAGES = 1, "Indexing pages"
        SPELLINGS = 2, "Renewing spellings"
        SWITCH = 3, "Catching up with changes"
        TIDY = 4, "Deleting the old index"

    id = models.BigIntegerField(primary_key=True, default=random_id)
    edition = models.TextField()
    step = models.SmallIntegerField(choices=Step, default=Step.PAGES)
    done = models.BigIntegerField(default=0, help_text="Of this step.")
    total = models.BigIntegerField(default=0)
    last_source = models.BigIntegerField(default=-1)
    last_page = models.BigIntegerField(default=-1)
    last_form = models.TextField(default="")


class Rewritten(models.Model):
    """A page that the new index has yet to get: it has since been written to the live one, or it has failed."""

    page_id = models.BigIntegerField(db_index=True)
    has_failed = models.BooleanField(db_default=False)


class FreshSpelling(models.Model):
    """The vocabulary as it is gathered anew. Readers never look here."""

    form = models.TextField(primary_key=True, db_collation="C")
    key = models.TextField(db_collation="C")
    pages = models.IntegerField()
    rules = ArrayField(models.BigIntegerField(), null=True)
    source_id = models.BigIntegerField()
    is_doubtful = models.BooleanField(db_default=False, help_text="A page with it has since been closed or masked.")
