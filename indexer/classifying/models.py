from django.db import models
from django.utils.translation import gettext_lazy as _

from search.models import Page

RESTRICT, OPEN = "restrict", "open"
"""The two classes of a classifier that says what should be restricted."""
LONGEST_LABEL = 60


class Classifier(models.Model):
    class Purpose(models.TextChoices):
        SUBJECT = "subject", _("Subjects, by which readers can narrow a search")
        RESTRICTION = "restriction", _("Should this be restricted?")
        TONE = "tone", _("The tone of readers’ reports")

    name = models.SlugField(_("name"), max_length=40, unique=True)
    purpose = models.CharField(_("purpose"), choices=Purpose)
    is_on = models.BooleanField(default=False)
    edition = models.IntegerField(default=0, help_text="Raised when its examples change.")
    trained = models.BinaryField(null=True, help_text="The latest training, until staff put it to use.")
    figures = models.JSONField(null=True, help_text="Of the latest training, as indexer.classifying.training.Figures.")
    problem = models.JSONField(null=True, help_text="Why the latest training could not be done.")
    in_use = models.BinaryField(null=True)
    stamp = models.BigIntegerField(default=0, help_text="Changed with what is in use.")
    pages_learned = models.JSONField(default=list, help_text="The ids of the pages that taught what is in use.")

    def __str__(self) -> str:
        return self.name


class Example(models.Model):
    """A page as it is served when the training is done, or else a text."""

    classifier = models.ForeignKey(Classifier, models.CASCADE, related_name="examples")
    label = models.CharField(max_length=LONGEST_LABEL)
    page = models.ForeignKey(Page, models.CASCADE, null=True, related_name="examples")
    text = models.TextField(default="")
    digest = models.BigIntegerField(null=True, help_text="Of the text.")
    document = models.TextField(default="", help_text="Texts of one document are held out together.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["classifier", "page"], name="one_label_a_page"),
            models.UniqueConstraint(fields=["classifier", "digest"], name="one_label_a_text"),
        ]


class Flag(models.Model):
    """A page that staff should look at, as it may have to be restricted."""

    page = models.ForeignKey(Page, models.CASCADE, related_name="flags")
    classifier = models.ForeignKey(Classifier, models.CASCADE, related_name="flags")
    score = models.FloatField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["classifier", "page"], name="one_flag")]
