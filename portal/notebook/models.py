"""A reader's own things. None is in the admin, none names itself by its content, and none copies a page's text."""

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models.functions import Lower, Now
from django.db.models.lookups import Exact
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from search.models import Page


class Notebook(models.Model):
    """What a reader has chosen. It is made when first needed."""

    class Pace(models.IntegerChoices):
        DAILY = 1, _("At most once a day")
        WEEKLY = 7, _("At most once a week")

    owner = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True)
    language = models.TextField(default="")
    keeps_history = models.BooleanField(default=True)
    feed_secret = models.TextField(blank=True, null=True, unique=True)
    address = models.EmailField(blank=True)
    is_confirmed = models.BooleanField(default=False)
    pace = models.SmallIntegerField(choices=Pace, default=Pace.DAILY)
    digest_due = models.DateTimeField(db_default=Now())

    def lock(self) -> None:
        """Until the transaction ends, so that a double click makes one of a thing."""
        Notebook.objects.select_for_update(no_key=True).get(pk=self.pk)

    def list_named(self, name: str) -> List | None:
        """As the constraint compares names, which `iexact` does not."""
        return self.lists.filter(Exact(Lower("name"), Lower(models.Value(name)))).first()


class List(models.Model):
    notebook = models.ForeignKey(Notebook, models.CASCADE, related_name="lists")
    name = models.CharField(max_length=100)

    class Meta:
        ordering = [Lower("name")]
        constraints = [models.UniqueConstraint("notebook", Lower("name"), name="one_list_of_a_name")]


class Entry(models.Model):
    """A saved search; or, if it has a page, a clipping."""

    notebook = models.ForeignKey(Notebook, models.CASCADE, related_name="entries")
    list = models.ForeignKey(List, models.SET_NULL, null=True, blank=True, related_name="entries")
    page_id = models.BigIntegerField(null=True)  # No foreign key, as the note outlives the page.
    query = models.TextField()  # The parameters of the search, or of the spot on the page.
    name = models.CharField(max_length=200, blank=True)
    note = models.TextField(blank=True)
    made = models.DateTimeField(db_default=Now())

    class Meta:
        ordering = ["-id"]

    @property
    def parameters(self) -> dict[str, str]:
        return {name: str(value) for name, value in QueryDict(self.query).items()}

    def twin(self) -> Entry | None:
        """The same search or spot, if its reader has saved it."""
        return Entry.objects.filter(notebook=self.notebook_id, page_id=self.page_id, query=self.query).first()


class Watch(models.Model):
    """A saved search whose new hits are told."""

    entry = models.OneToOneField(Entry, models.CASCADE, primary_key=True)
    old_pages = ArrayField(models.BigIntegerField())  # Those that it found when the watch began.
    round = models.BigIntegerField()  # It has looked at the sources that were sighted up to this one,
    rights = models.TextField()  # and with these rights.
    is_stopped = models.BooleanField(default=False)


class Hit(models.Model):
    """A page that a watched search has found since. It goes with its page, but no constraint can stop a removal."""

    watch = models.ForeignKey(Watch, models.CASCADE, related_name="hits", db_index=False)
    page = models.ForeignKey(Page, models.CASCADE, db_constraint=False, related_name="told")
    found = models.DateTimeField()
    is_read = models.BooleanField(default=False)
    is_mailed = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["watch", "page"], name="told_once")]
        indexes = [models.Index(fields=["watch"], condition=models.Q(is_mailed=False), name="to_mail")]


class Sighting(models.Model):
    """A source as the alerts last saw it, and the round in which it was last seen to have changed."""

    source_id = models.BigIntegerField(primary_key=True)
    stamp = models.TextField()
    round = models.BigIntegerField(db_index=True)


class Opened(models.Model):
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="opened", db_index=False)
    page = models.ForeignKey(Page, models.CASCADE, db_constraint=False, related_name="opened")
    day = models.DateField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["owner", "page"], name="opened_once")]
