"""Name registers: what staff have said of a source's tables, and the rows that are derived from them."""

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.utils.translation import gettext_lazy as _

from search.models.corpus import Page, Source

SORTED_FIELDS = ("name", "date", "born", "origin", "destination")
"""Each has a column of its own in a row, with indexes."""


def _sort_key() -> models.TextField[str | None, str | None]:
    """Null where the row has none, so that it lies in no range of dates."""
    return models.TextField(null=True, db_collation="C")


class TableLayout(models.Model):
    """What the columns of a source's tables hold."""

    source = models.OneToOneField(Source, models.CASCADE, primary_key=True, related_name="table_layout")
    columns = models.JSONField(help_text="From the left, each a search.registers.columns.Column.")
    sample_number = models.IntegerField(help_text="The page that they were described by.")
    heading_rows = models.SmallIntegerField(default=0)
    is_spread = models.BooleanField(default=False, help_text="Tables side by side on a page are one table.")
    fills_dates = models.BooleanField(default=True, help_text="A row with no date has that of the row above.")


class TablePage(models.Model):
    """A page of a source that has a layout: what staff have said of it, and how it was last read."""

    class Fit(models.TextChoices):
        FITS = "fits", _("Fits the description")
        MATCHED = "matched", _("Its columns differ, and were matched by where they stand")
        LEFT_HALF = "left", _("Its rows go on across the next page")
        RIGHT_HALF = "right", _("It holds the right half of the previous page’s rows")
        MISFIT = "misfit", _("A table does not fit, and is kept out of the register")
        OVERRIDDEN = "overridden", _("Its columns are set by staff")
        LEFT_OUT = "left-out", _("Left out by staff")
        NO_TABLE = "no-table", _("It has no table")

    page = models.OneToOneField(Page, models.CASCADE, primary_key=True, related_name="table_page")
    source_id = models.BigIntegerField()
    tables = models.JSONField(null=True, help_text="For each table and column, the layout's column that it is.")
    year = models.SmallIntegerField(null=True, help_text="The year at the top of the page.")
    is_left_out = models.BooleanField(default=False)
    edition = models.IntegerField(default=0, help_text="Raised when its text, or what staff say of it, changes.")
    stamp = models.TextField(default="", help_text="A digest of all that its rows were made from.")
    fit = models.CharField(choices=Fit, default="")
    row_count = models.IntegerField(default=0)
    carry = models.BinaryField(default=b"", help_text="What the next page starts from.")
    carry_stamp = models.TextField(default="")

    class Meta:
        indexes = [models.Index(fields=["source_id", "fit"], name="table_pages")]


class RegisterRow(models.Model):
    """One entry of a name register. It knows its fields and its place on the page, but nothing of tables."""

    page = models.ForeignKey(Page, models.CASCADE, related_name="register_rows")
    source_id = models.BigIntegerField()
    rank = models.FloatField(help_text="Its page's.")
    draws_on = ArrayField(models.BigIntegerField(), help_text="The other pages that it has something from.")
    places = models.JSONField(help_text="Where it is written, each a search.registers.entries.Place.")
    values = models.JSONField(help_text="By field, each a search.registers.entries.Value.")
    keys = models.JSONField(help_text="What the fields that have no column here are sorted by.")
    is_of_form = models.BooleanField(db_default=False, help_text="It is read from a form's fields, not from a table.")
    terms = ArrayField(models.TextField())
    name = _sort_key()
    date = _sort_key()
    born = _sort_key()
    origin = _sort_key()
    destination = _sort_key()

    class Meta:
        indexes = [
            GinIndex(fields=["terms"], name="row_terms"),
            GinIndex(fields=["draws_on"], name="row_draws_on"),
            models.Index(fields=["source_id", "rank", "id"], name="rows_as_written"),
            *(models.Index(fields=[field, "id"], name=f"rows_by_{field}") for field in SORTED_FIELDS),
            *(models.Index(fields=["source_id", field, "id"], name=f"own_rows_by_{field}") for field in SORTED_FIELDS),
        ]
