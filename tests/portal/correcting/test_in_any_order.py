"""Edits, masks, undoing and loads, in any order."""

import random

import pytest

from indexer.correcting.models import Correction
from indexer.masking.acts import Editor
from search.models import Page
from tests import files
from tests.driving import found, ingest, reader
from tests.portal.correcting.desk import Form, lines, load, review, undo

TEXT = "Skifte efter afgangne Mand\nhos Kanarifngl paa Berg\nOle f.nr. 01015047312 i Etne\nen Ko og tre Faar"
SECRETS = ("Kanari", "47312")


class Play:
    def __init__(self, folder, seed):
        self.folder, self.chance = files.write(folder, {"2.xml": files.alto("Anden side")}), random.Random(seed)
        self.page = load(folder, TEXT)
        Form(self.page, 1).save("hos Kanarifugl paa Berg")
        Editor(self.page, "staff").hide_words("Kanarifugl")

    def edit(self, by="staff"):
        form = Form(self.page, self.chance.randrange(len(lines(self.page))), by)
        words = form.fields["text"].split()
        at, new = self.chance.randrange(len(words)), self.chance.choice(["Hest", "Gaard-", "12", "af og til"])
        words[at : at + 1] = self.chance.choice([[new], [new, words[at]], [f"({words[at]})"], []])
        assert form.browser.post(form.address, form.fields | {"text": " ".join(words)}).status_code in (302, 400)

    def suggest(self):
        self.edit(by="member")

    def approve(self):
        review("approve", *Correction.objects.filter(state="pending"))

    def undo(self):
        undo(self.page, self.chance.choice(Correction.objects.filter(state="published").order_by("id")))

    def mask(self):
        Editor(self.page, "staff").hide_words(self.chance.choice(["Hest", "Faar", "Berg", "Ole"]))

    def reload(self):
        others = [TEXT, f"{TEXT}\nAnno 1801", TEXT.replace("Ko", "Kalv"), TEXT.replace("paa", "af")]
        self.page = load(self.folder, self.chance.choice(others))

    def prune(self):
        (self.folder / "1.xml").unlink()
        ingest(self.folder, "--prune")
        self.reload()


@pytest.mark.parametrize("seed", range(2))
def test_what_is_hidden_stays_hidden_and_every_word_has_a_box(archive, tmp_path, seed):
    play = Play(tmp_path / "bok", seed)
    steps = ["edit", "edit", "suggest", "approve", "undo", "mask", "reload", "prune"]
    for step in play.chance.sample(steps * 2, 2 * len(steps)):
        getattr(play, step)()
        text = Page.objects.get(id=play.page.id).text.transcript
        history = reader().get(f"/p/{play.page.public_id}/history").content.decode()
        assert "Before" in history or "is not shown" in history, step
        assert not any(secret in history + " ".join(text.lines) for secret in SECRETS), step
        assert text.corners()[:, 2:].all(), step
    assert found("Kanarifugl") == found("Kanarifngl") == found("01015047312") == []
