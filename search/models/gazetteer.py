"""What names can be linked to: places, and the persons and organisations of registers."""

from django.db import models


class Place(models.Model):
    name = models.TextField()
    kind = models.TextField(help_text="In plain English, as town or farm.")
    lat = models.FloatField()
    lon = models.FloatField()
    municipality = models.TextField(default="")
    region = models.TextField(default="")
    country = models.TextField(default="", help_text="Its two-letter code.")

    def __str__(self) -> str:
        return ", ".join(dict.fromkeys(filter(None, (self.name, self.municipality, self.region, self.country))))


class Entry(models.Model):
    """A person or an organisation in a register."""

    type = models.TextField()
    name = models.TextField()
    register = models.TextField()
    identifier = models.TextField()
    url = models.TextField(default="")
    note = models.TextField(default="")
    place = models.ForeignKey(Place, models.SET_NULL, null=True, related_name="+")

    def __str__(self) -> str:
        return self.name
