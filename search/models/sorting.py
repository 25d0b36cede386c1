"""What staff have said of kinds of page, and of where documents begin."""

from django.db import models

from search.models.corpus import Page

LONGEST_NAME = 100


class PageKind(models.Model):
    """The same in every source."""

    name = models.CharField(max_length=LONGEST_NAME, unique=True)
    begins_document = models.BooleanField(default=False)
    form = models.JSONField(null=True, help_text="Its fields, as a search.registers.forms.Form.")

    def __str__(self) -> str:
        return self.name


class DocumentStart(models.Model):
    """The document runs up to the next one's start."""

    page = models.OneToOneField(Page, models.CASCADE, primary_key=True, related_name="document_start")
    source_id = models.BigIntegerField(db_index=True)
    label = models.TextField(help_text="Empty if staff have turned the suggestion down.")
