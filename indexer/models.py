import secrets

from django.db import models

from search.models import Source


class Receipt(models.Model):
    """Says that a folder or an archive, in exactly this state, has been loaded whole."""

    signature = models.TextField(primary_key=True)
    sources = models.ManyToManyField(Source, related_name="receipts")


def _upload_path(upload: "Upload", name: str) -> str:
    """A folder to itself: whatever lies beside a transcription is taken to belong to it."""
    return f"{secrets.token_hex(8)}/{name}"


class Upload(models.Model):
    """An export that staff have sent through the admin, for a worker to load."""

    class State(models.TextChoices):
        WAITING = "waiting"
        LOADING = "loading"
        DONE = "done"
        REFUSED = "refused", "Done, with files refused"
        FAILED = "failed"

    name = models.TextField()
    file = models.FileField(
        upload_to=_upload_path, max_length=400, help_text="A zip or tar export, or one transcription."
    )
    sheet = models.FileField(
        upload_to=_upload_path, max_length=400, blank=True, help_text="Descriptions, as CSV or Excel."
    )
    flags = models.JSONField(default=dict)
    sent = models.DateTimeField(auto_now_add=True)
    state = models.CharField(choices=State, default=State.WAITING)
    attempts = models.SmallIntegerField(default=0)
    files_done = models.IntegerField(default=0)
    files_expected = models.IntegerField(default=0)
    report = models.TextField(blank=True)
    sources = models.ManyToManyField(Source, related_name="uploads")

    def __str__(self) -> str:
        return self.name

    @property
    def is_open(self) -> bool:
        return self.state in (self.State.WAITING, self.State.LOADING)
