"""The record: sources, their pages, and what remains to be done to them."""

import secrets
from typing import Any

from django.conf.global_settings import LANGUAGES
from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.db.models.functions import Length, Now, Reverse
from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver
from django.utils.formats import date_format
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from search import packing
from search.spellings import keys
from search.transcript import UNREAD, Transcript

_LANGUAGES = {**dict(LANGUAGES), "no": _("Norwegian"), "se": _("Northern Sámi"), "fo": _("Faroese"), "la": _("Latin")}


def random_id() -> int:
    return secrets.randbits(63)


PUBLIC_ID = "[0-7][0-9a-f]{15}"
"""What `public_id` gives, as a regular expression."""


def public_id(page_id: int) -> str:
    return f"{page_id:016x}"


SERVES_ITS_SCAN = "(scan_origin <> '' OR (remote_scan IS NOT NULL AND blackouts IS NOT NULL))"
"""Of a page, in SQL. Another archive's image is shown through a copy of our own once it has a mask."""


def serves_its_scan(page: Page) -> bool:
    return bool(page.scan_origin or (page.remote_scan and page.blackouts is not None))


def language_name(code: str) -> str:
    return gettext(str(_LANGUAGES[code])) if code in _LANGUAGES else code


class Installation(models.Model):
    """One row. Its id names the index, so that installations can share an OpenSearch."""

    id = models.BigIntegerField(primary_key=True, default=random_id)
    withholdings = models.BigIntegerField(db_default=0, help_text="Raised whenever pages are withheld.")
    vocabulary_epoch = models.BigIntegerField(db_default=0, help_text="Changed with what must count at once.")
    vocabulary_version = models.BigIntegerField(db_default=0, help_text="Changed with any spelling or equivalence.")


class AccessRule(models.Model):
    """Who may see something. A rule never changes: what is to be seen by others gets another."""

    class Audience(models.TextChoices):
        PUBLIC = "public", _("Public")
        MEMBERS = "members", _("Members")
        GROUP = "group"
        STAFF = "staff", _("Staff")

    audience = models.CharField(choices=Audience)
    group = models.ForeignKey("auth.Group", models.CASCADE, null=True, related_name="+")
    opens = models.DateField(null=True, help_text="From this day, everyone passes.")
    within = models.ForeignKey(
        "self", models.CASCADE, null=True, related_name="+", help_text="A page's reader must pass its source's too."
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["audience", "group", "opens", "within"], nulls_distinct=False, name="one_rule"
            )
        ]

    def __str__(self) -> str:
        who = self.group.name if self.group else self.get_audience_display()
        if self.opens:
            return gettext("%(who)s only until %(day)s") % {
                "who": who,
                "day": date_format(self.opens, gettext("j F Y")),
            }
        return gettext("%(who)s only") % {"who": who}

    @property
    def is_public(self) -> bool:
        return self.audience == self.Audience.PUBLIC


class Collection(models.Model):
    """An archive, or a series inside an archive or another series."""

    parent = models.ForeignKey("self", models.CASCADE, null=True, related_name="children")
    name = models.TextField()
    slug = models.SlugField(max_length=120, unique=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["parent", "name"], nulls_distinct=False, name="one_name")]

    def __str__(self) -> str:
        return self.name

    def trail(self) -> list[Collection]:
        """From its archive down to itself."""
        return [*(self.parent.trail() if self.parent else ()), self]


class Dated(models.Model):
    period = models.TextField(_("period"), default="", db_default="", blank=True)
    year_from = models.SmallIntegerField(null=True)
    year_to = models.SmallIntegerField(null=True)

    class Meta:
        abstract = True


class Source(Dated):
    slug = models.SlugField(_("name in the address"), max_length=120, unique=True)
    first_slug = models.TextField(help_text="Its IIIF ids keep this one.")
    changed = models.DateTimeField(db_default=Now(), help_text="When anything that is shown of it last changed.")
    title = models.TextField(_("title"))
    collection = models.ForeignKey(Collection, models.PROTECT, null=True, related_name="sources")
    lineage = models.JSONField(default=list, help_text="The ids of its archive and series, outermost first.")
    reference = models.TextField(blank=True)
    creator = models.TextField(blank=True)
    place = models.TextField(blank=True)
    language = models.TextField(blank=True)
    kind = models.TextField(blank=True)
    rights = models.TextField(blank=True)
    credit = models.TextField(blank=True)
    note = models.TextField(blank=True)
    rule = models.ForeignKey(AccessRule, models.PROTECT)
    restricted = models.TextField(default="", db_default="", help_text="The page ranges that were last applied.")
    page_count = models.IntegerField(_("pages"), default=0)
    descriptions = models.JSONField(default=dict, help_text="What each origin said; the fields come from this.")
    structure = models.JSONField(default=list, help_text="Its chapters or the like: label, page ids and parts.")
    identifier = models.TextField(blank=True, db_index=True)
    location = models.TextField(_("loaded from"), blank=True, db_index=True)
    folder = models.TextField(blank=True, db_index=True)

    class Meta:
        verbose_name, verbose_name_plural = _("source"), _("sources")

    def __str__(self) -> str:
        return self.title

    def trail(self) -> list[Collection]:
        return self.collection.trail() if self.collection else []

    @property
    def facts(self) -> dict[str, str]:
        """What is known of it, as it is shown to readers."""
        names = ("period", "reference", "creator", "place", "kind", "language", "rights")
        known = {name: getattr(self, name) for name in names} | {"language": language_name(self.language)}
        return {name.title(): value for name, value in known.items() if value}


class FormerSlug(models.Model):
    slug = models.SlugField(max_length=120, primary_key=True)
    source = models.ForeignKey(Source, models.CASCADE, related_name="former_slugs")


class Page(Dated):
    """Its own date, where it has one, overrides its source's."""

    id = models.BigIntegerField(primary_key=True, default=random_id)
    source = models.ForeignKey(Source, models.CASCADE, related_name="pages", db_index=False)
    rule = models.ForeignKey(AccessRule, models.PROTECT, db_index=False, related_name="+")
    own_rule = models.ForeignKey(
        AccessRule, models.PROTECT, null=True, db_index=False, related_name="+", help_text="Beyond its source's."
    )
    version = models.IntegerField(default=1, help_text="Raised by each change, and sent to the index.")
    number = models.IntegerField()
    rank = models.FloatField(help_text="Rises with the number, but seldom changes. The index sorts by it.")
    original_number = models.IntegerField(null=True, help_text="Its place in the whole that it was taken from.")
    stem = models.TextField(db_collation="C")
    file_digest = models.BigIntegerField()
    text_digest = models.BigIntegerField(db_index=True)
    width = models.IntegerField()
    height = models.IntegerField()
    scan_origin = models.TextField(default="", help_text="The image file; empty if the page has no local scan.")
    scan_stamp = models.TextField(default="", help_text="Changes when that file may have.")
    scan_digest = models.BigIntegerField(null=True, help_text="Of the file's ends, to recognise it cheaply.")
    scan_orientation = models.SmallIntegerField(default=1)
    scan_dpi = models.FloatField(null=True)
    pyramid = models.TextField(default="", db_default="", help_text="Its name in the storage, once made.")
    remote_scan = models.JSONField(null=True, help_text="The image on another archive's server.")
    blackouts = models.BinaryField(null=True, help_text="The boxes to paint over its scan, if it has any masks.")
    kind = models.ForeignKey("PageKind", models.PROTECT, null=True, db_index=False, related_name="pages")
    subjects = ArrayField(models.TextField(), null=True, help_text="What the classifiers of subjects make of it.")

    class Meta:
        indexes = [
            models.Index(fields=["source", "number"]),
            models.Index(fields=["scan_digest"], condition=models.Q(scan_digest__isnull=False), name="scans"),
            models.Index(fields=["source", "own_rule"], condition=models.Q(own_rule__isnull=False), name="restricted"),
            models.Index(fields=["kind", "source"], condition=models.Q(kind__isnull=False), name="of_a_kind"),
            models.Index(fields=["source"], condition=models.Q(kind__isnull=False), name="sorted"),
        ]

    @property
    def public_id(self) -> str:
        return public_id(self.id)

    @property
    def is_unread(self) -> bool:
        return self.text_digest == UNREAD

    @property
    def has_scan(self) -> bool:
        return bool(self.scan_origin or self.remote_scan)


class Text(models.Model):
    """The served text of a page, and its tokens."""

    page = models.OneToOneField(Page, models.CASCADE, primary_key=True)
    packed = models.BinaryField()
    tokens = models.BinaryField()
    outline = models.BinaryField(null=True, help_text="Of a long page: where in `packed` each passage lies.")
    buckets = ArrayField(models.IntegerField(), null=True, help_text="Likewise for `tokens`.")

    @property
    def transcript(self) -> Transcript:
        return packing.unpack(self.packed)


class Spelling(models.Model):
    """A form that stands on some page. Like the index, these are derived from the texts."""

    form = models.TextField(primary_key=True, db_collation="C")
    key = models.TextField(db_collation="C")
    pages = models.IntegerField(help_text="Roughly, on how many public pages it has been seen.")
    rules = ArrayField(models.BigIntegerField(), null=True, help_text="Those of the closed pages that have it.")
    source_id = models.BigIntegerField(help_text="One source that has it.")
    # An index on `pages` itself would make each new count rewrite all the indexes.
    is_common = models.GeneratedField(
        expression=models.Q(pages__gte=16), output_field=models.BooleanField(), db_persist=True
    )

    class Meta:
        indexes = [
            models.Index(Length("key"), "key", name="key_starts"),
            models.Index(Length("key"), Reverse("key"), name="key_ends"),
            models.Index(fields=["form"], condition=models.Q(is_common=True), name="common_forms"),
        ]


class Equivalence(models.Model):
    """Words that an archive has declared to be the same."""

    forms = ArrayField(models.TextField())
    keys = ArrayField(models.TextField(), editable=False)

    class Meta:
        indexes = [GinIndex(fields=["keys"], name="equivalents", fastupdate=False)]
        verbose_name, verbose_name_plural = _("equivalence"), _("equivalences")

    def __str__(self) -> str:
        return ", ".join(self.forms)

    def save(self, *args: Any, **options: Any) -> None:
        self.keys = keys.plain_of_forms(self.forms)
        super().save(*args, **options)


@receiver([post_save, post_delete], sender=Equivalence)
def note_new_epoch(**given: Any) -> None:
    """Spellings are deleted, an equivalence is changed, or a load has ended."""
    Installation.objects.update(vocabulary_version=random_id(), vocabulary_epoch=random_id())


class Delivery(models.Model):
    """A page's transcription file as it was delivered, compressed with Zstandard."""

    page = models.OneToOneField(Page, models.CASCADE, primary_key=True)
    compressed = models.BinaryField()


class Work(models.Model):
    """Something that remains to be done to a page. It outlives the page, to see it out of the index."""

    class Stage(models.IntegerChoices):
        INDEX = 1
        REGISTER = 6  # Stages are done in this order, and staff wait for these three.
        FORM = 11
        TRAIN = 12
        READ = 8
        PYRAMID = 2
        ALIGN = 3
        SORT = 10
        LOOK = 9
        LINK = 4
        ANALYSE = 5
        CLASSIFY = 13
        EMBED = 7

    page_id = models.BigIntegerField()
    source_id = models.BigIntegerField()
    stage = models.SmallIntegerField(choices=Stage)
    version = models.IntegerField(help_text="The page's version when this was asked for.")
    withholds = models.BooleanField(db_default=False, help_text="The page is not searched until this is done.")
    attempts = models.SmallIntegerField(db_default=0)
    error = models.TextField(db_default="")
    due = models.DateTimeField(db_default=Now())
    holder = models.IntegerField(null=True, help_text="The database session that is doing it.")
    held_since = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["page_id", "stage"], name="once_a_stage")]
        indexes = [
            models.Index(fields=["stage", "id"]),
            models.Index(fields=["source_id"], condition=models.Q(withholds=True), name="withheld"),
        ]


class Change(models.Model):
    """The log that harvesters follow. Of a removed source, its Delete is all that is left."""

    class Kind(models.TextChoices):
        CREATE = "Create"
        UPDATE = "Update"
        DELETE = "Delete"

    source_id = models.BigIntegerField(db_index=True)
    slug = models.TextField()
    kind = models.CharField(choices=Kind)
    time = models.DateTimeField()
