from django.db import models

from search.models import Page

LEAST_CONFIDENCE = 55
"""Below this, a page is most likely not print."""


class MachineReading(models.Model):
    """How a page that came with no text was read."""

    page = models.OneToOneField(Page, models.CASCADE, primary_key=True, related_name="machine_reading")
    engine = models.TextField(help_text="Tesseract's model, or the outside command's name.")
    turn = models.SmallIntegerField(null=True, help_text="Degrees clockwise that make it upright, if that was tried.")
    confidence = models.FloatField(null=True, help_text="Tesseract's own, from 0 to 100.")
