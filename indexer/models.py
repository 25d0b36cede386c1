import secrets

from django.db import models
from django.utils.translation import gettext_lazy as _

from indexer.classifying.models import Classifier, Example, Flag  # noqa: F401
from indexer.correcting.models import CorrectedLine, CorrectedPage, Correction  # noqa: F401
from indexer.ocr.models import MachineReading  # noqa: F401
from indexer.sorting.models import Look, SortedSource  # noqa: F401
from search.models import Entry, Page, Place, Source


class Receipt(models.Model):
    """Says that a folder or an archive, in exactly this state, has been loaded whole."""

    signature = models.TextField(primary_key=True)
    sources = models.ManyToManyField(Source, related_name="receipts")


class UnfinishedLoad(models.Model):
    """A source as it was before a load that has not ended. What that load must do last depends on it."""

    source = models.OneToOneField(Source, models.CASCADE, primary_key=True, related_name="unfinished_load")
    pages = models.JSONField(help_text="The id, stem, text digest and scan digest of each.")


class ClosedPage(models.Model):
    """Staff have closed it by itself. It stays so whatever ranges a load names, until the admin names them anew."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="closed_pages")
    page_id = models.BigIntegerField(unique=True, help_text="It outlasts a page that is pruned, which may come back.")
    text_digest = models.BigIntegerField(null=True)
    scan_digest = models.BigIntegerField(null=True)


def _upload_path(upload: Upload, name: str) -> str:
    """A folder to itself: whatever lies beside a transcription is taken to belong to it."""
    return f"{secrets.token_hex(8)}/{name}"


class Upload(models.Model):
    """An export that staff have sent through the admin, for a worker to load."""

    class State(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        LOADING = "loading", _("Being loaded")
        DONE = "done", _("Done")
        REFUSED = "refused", _("Done, with files refused")
        FAILED = "failed", _("Failed")

    name = models.TextField(_("name"))
    file = models.FileField(
        _("file"), upload_to=_upload_path, max_length=400, help_text=_("A zip or tar export, or one transcription.")
    )
    sheet = models.FileField(
        _("sheet"), upload_to=_upload_path, max_length=400, blank=True, help_text=_("Descriptions, as CSV or Excel.")
    )
    flags = models.JSONField(default=dict)
    reads_scans = models.BooleanField(
        _("Read scans that have no transcription"),
        default=False,
        db_default=False,
        help_text=_("Images and PDFs in a zip or tar file are read by machine."),
    )
    sent = models.DateTimeField(_("sent"), auto_now_add=True)
    state = models.CharField(_("status"), choices=State, default=State.WAITING)
    attempts = models.SmallIntegerField(default=0)
    files_done = models.IntegerField(default=0)
    files_expected = models.IntegerField(default=0)
    report = models.TextField(blank=True)
    sources = models.ManyToManyField(Source, related_name="uploads")

    class Meta:
        verbose_name, verbose_name_plural = _("upload"), _("uploads")

    def __str__(self) -> str:
        return self.name

    @property
    def is_open(self) -> bool:
        return self.state in (self.State.WAITING, self.State.LOADING)


class Unmasked(models.Model):
    """The reading of a page on which anything has been found or masked. It is shown to staff alone."""

    page = models.OneToOneField(Page, models.CASCADE, primary_key=True)
    packed = models.BinaryField()


class Mask(models.Model):
    """Something that is hidden on a page. It holds on to its words and to its place, and a reload may change either."""

    page = models.ForeignKey(Page, models.CASCADE, related_name="masks")
    kind = models.TextField(default="", help_text="Of the number, while that is found in the text.")
    anchors = models.JSONField(default=list, help_text="Line id, place in it, word, and first and end character.")
    areas = models.JSONField(default=list, help_text="Boxes, in shares of the canvas's sides.")
    held_areas = models.JSONField(default=list, help_text="Those that it had before its line was corrected.")
    is_placed = models.BooleanField(default=False, help_text="Its areas stand, and do not follow its words.")
    is_lifted = models.BooleanField(default=False)
    is_checked = models.BooleanField(default=False)
    doubt = models.TextField(default="", help_text="Why staff should look at it soon.")
    text_digest = models.BigIntegerField(help_text="The page's, when the mask was last fitted to it.")
    scan_digest = models.BigIntegerField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["id"], condition=models.Q(is_checked=False), name="unchecked"),
            models.Index(fields=["id"], condition=~models.Q(doubt=""), name="doubtful"),
        ]


class MaskReport(models.Model):
    """A reader's word on a page's masks."""

    class Kind(models.TextChoices):
        TOO_LITTLE = "little", _("Something should be hidden")
        TOO_MUCH = "much", _("Too much is hidden")

    page = models.ForeignKey(Page, models.CASCADE, related_name="mask_reports")
    kind = models.CharField(choices=Kind)
    comment = models.TextField(max_length=1000, blank=True)
    sent = models.DateTimeField(auto_now_add=True)
    is_open = models.BooleanField(default=True, db_index=True)
    tone = models.TextField(db_default="", help_text="What the classifiers of tone make of the comment.")


class MaskAct(models.Model):
    """The log of what staff have done to masks, and seen beneath them. It outlives the page and the account."""

    class Kind(models.TextChoices):
        DRAW = "draw", _("drew a mask")
        MOVE = "move", _("moved a mask")
        LIFT = "lift", _("lifted a mask")
        RESTORE = "restore", _("put a mask back")
        CHECK = "check", _("marked the page as checked")
        SEE_TEXT = "see text", _("saw the original text")
        SEE_SCAN = "see scan", _("saw the original scan")

    time = models.DateTimeField(_("time"), auto_now_add=True)
    user = models.TextField(_("user"))
    kind = models.CharField(_("act"), choices=Kind)
    page_id = models.BigIntegerField(db_index=True)
    place = models.TextField(help_text="The source's slug and the page's number, then.")
    boxes = models.JSONField(_("boxes"), default=list)

    class Meta:
        verbose_name, verbose_name_plural = _("logged act"), _("logged acts")

    def __str__(self) -> str:
        return f"{self.user} {self.get_kind_display()}"


class Analysis(models.Model):
    """The names that were recognised on a page by itself, before its source has settled them."""

    page = models.OneToOneField(Page, models.CASCADE, primary_key=True)
    text_digest = models.BigIntegerField(help_text="Of the running text that their offsets count in.")
    entities = models.BinaryField()


class Ruling(models.Model):
    """What staff have said that a name means in a source. With no place and no entry, it is to have none."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="rulings")
    type = models.TextField()
    key = models.TextField()
    place = models.ForeignKey(Place, models.PROTECT, null=True, related_name="+")
    entry = models.ForeignKey(Entry, models.PROTECT, null=True, related_name="+")
    user = models.TextField()
    time = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "type", "key"], name="one_ruling")]
