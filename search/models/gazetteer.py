"""What names can be linked to: places, and the persons and organisations of registers."""

from django.db import models


class Dataset(models.Model):
    """One loaded file, of places or of a register's entries."""

    name = models.TextField(primary_key=True)
    is_register = models.BooleanField(default=False)
    credit = models.TextField(default="")
    rank = models.SmallIntegerField(default=0, help_text="Of several rows for one place, the lowest rank is shown.")
    edition = models.TextField(default="", help_text="Of the default: what it was made from.")
    size = models.IntegerField(default=0)

    def __str__(self) -> str:
        return self.name


class Place(models.Model):
    name = models.TextField()
    kind = models.TextField(help_text="In plain English, as town or farm.")
    lat = models.FloatField()
    lon = models.FloatField()
    parish = models.TextField(default="")
    municipality = models.TextField(default="")
    region = models.TextField(default="")
    country = models.TextField(default="", help_text="Its two-letter code.")
    population = models.BigIntegerField(default=0)
    farm_number = models.TextField(default="", help_text="As 12, or 12/3 with the holding.")
    dataset = models.TextField(default="")
    code = models.TextField(default="", help_text="Its id in the dataset, by which it is known when loaded again.")
    geonames_id = models.BigIntegerField(null=True)
    digest = models.BigIntegerField(null=True, help_text="Of its row in the file; none once it has left the file.")
    same_as = models.ForeignKey(
        "self", models.SET_NULL, null=True, related_name="+", help_text="The row that is shown for this place."
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["dataset", "code"], condition=~models.Q(code=""), name="place_code")
        ]

    def __str__(self) -> str:
        return ", ".join(dict.fromkeys(filter(None, (self.name, self.municipality, self.region, self.country))))


class PlaceName(models.Model):
    place = models.ForeignKey(Place, models.CASCADE, related_name="names", db_constraint=False)
    key = models.TextField()
    sound = models.TextField(db_collation="C", help_text="A wider key, by which it is looked up.")
    trust = models.FloatField(help_text="1 for its own name; less for a name that it is only said to have.")
    fame = models.FloatField(help_text="How well known the place is by this name, from 0 to 1.")

    class Meta:
        indexes = [models.Index(fields=["sound", "fame"], name="place_name_sound")]


class Entry(models.Model):
    """A person or an organisation in a register."""

    type = models.TextField()
    name = models.TextField()
    register = models.TextField()
    identifier = models.TextField()
    url = models.TextField(default="")
    note = models.TextField(default="")
    place = models.ForeignKey(Place, models.SET_NULL, null=True, related_name="+")
    first_year = models.SmallIntegerField(null=True, help_text="Born or founded.")
    last_year = models.SmallIntegerField(null=True, help_text="Died or dissolved.")
    code = models.TextField(default="", help_text="Its identifier, or else what tells its row from the others.")
    digest = models.BigIntegerField(null=True, help_text="Of its row in the file; none once it has left the file.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["register", "code"], condition=~models.Q(code=""), name="entry_code")
        ]

    def __str__(self) -> str:
        return self.name


class EntryName(models.Model):
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="names", db_constraint=False)
    key = models.TextField(db_collation="C")

    class Meta:
        indexes = [models.Index(fields=["key"], name="entry_name_key")]
