"""What people do to a page's lines. They work on the served text, and never see what its masks hide."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.utils import timezone

from indexer.correcting import anchoring, laying, wording
from indexer.correcting.amending import pairing
from indexer.correcting.models import CorrectedLine, CorrectedPage, Correction
from indexer.correcting.veiling import Veil, with_texts
from indexer.locking import lock_sources
from indexer.masking import keeping
from indexer.work import stages
from search import changes, packing
from search.models import Page, Text

State = Correction.State


class Refused(Exception):
    """Nothing has been changed."""


class Conflict(Refused):
    """The same words have been changed by someone else, or the page has been loaded again."""


class TouchesMask(Refused):
    """What is masked would be changed, taken away or added."""


class Unchanged(Refused):
    """The line reads so already."""


def may_publish(user: Any) -> bool:
    return bool(user.is_staff or user.has_perm("indexer.publish_correction"))


def outcome(veil: Veil, correction: Correction) -> str:
    """What the line would read with this suggestion in it."""
    if correction.line.is_adrift:
        raise Conflict
    before, after = (veil.without_masked(correction, text) for text in (correction.before, correction.after))
    return _checked(before, after, veil.served.lines[correction.line.index])


class Corrector:
    def __init__(self, page: Page, user: Any) -> None:
        self.page, self.user = page, user

    def correct(self, index: int, seen: str, typed: str) -> Correction:
        """Published at once, or suggested. `seen` is the line as it was shown."""
        with self._editing() as veil:
            text = _checked(seen, typed, veil.served.lines[index])
            return self._add(veil, self._line(index), text)

    def undo(self, correction: Correction) -> Correction:
        """Later changes to other words stay. Staff can take back a number that was typed in; its mask stays."""
        with self._editing() as veil:
            correction.refresh_from_db()
            if (line := correction.line).is_adrift or correction.state != State.PUBLISHED:
                raise Conflict
            now, after = veil.served.lines[line.index], veil.without_masked(correction, correction.after)
            before = veil.without_masked(correction, correction.before, in_doubt=not self.user.is_staff)
            text = _checked(after, before, now, may_cover=self.user.is_staff)
            return self._add(veil, line, text, undoes=correction)

    def approve(self, correction: Correction) -> None:
        with self._editing() as veil:
            correction.refresh_from_db()
            if correction.state != State.PENDING:
                raise Unchanged
            try:
                self._publish(veil, correction, outcome(veil, correction))
            except Unchanged:  # Someone else was first with the same words.
                self._decide(veil, correction, State.REWORKED)

    def decline(self, correction: Correction, state: Correction.State) -> None:
        """Takes it out of review: a suggestion, or a correction that has lost its line, whose history stays."""
        with self._editing() as veil:
            correction.refresh_from_db()
            line = correction.line
            if correction.state == State.PENDING:
                self._decide(veil, correction, state)
            elif correction.state == State.PUBLISHED and line.needs_review and self.user.is_staff:
                line.text = line.original
            else:
                raise Unchanged
            if line.needs_review:
                line.needs_review = line.text != line.original or line.corrections.filter(state=State.PENDING).exists()
                line.save()

    def _add(self, veil: Veil, line: CorrectedLine, text: str, undoes: Correction | None = None) -> Correction:
        for earlier in line.corrections.filter(author=self.user, state=State.PENDING):
            if earlier.after == text and not may_publish(self.user):
                raise Unchanged
            self._decide(veil, earlier, State.WITHDRAWN)
        correction = Correction(line=line, author=self.user, undoes=undoes, masked_then=sorted(veil.hidden))
        correction.before, correction.after = veil.served.lines[line.index], text
        if may_publish(self.user):
            self._publish(veil, correction, text)
        else:
            correction.save()
        return correction

    def _publish(self, veil: Veil, correction: Correction, text: str) -> None:
        line, seen, words = correction.line, veil.served.lines[correction.line.index].split(), text.split()
        hidden, went = wording.masked(seen), _followed(seen, words)
        old = line.text.split()
        alone = {place: went[place][0] for place in hidden if len(went[place]) == 1}
        kept = {place: now for place, now in alone.items() if wording.keeps_mask(seen[place], words[now])}
        shifts = {place: wording.shifts(seen[place], words[now]) for place, now in kept.items()}
        for place, now in kept.items():
            secret = {to: old[place][at] for at, to in shifts[place].items()}
            words[now] = "".join(secret.get(at, char) for at, char in enumerate(words[now]))
        origins = {
            run.new.start: run.old.start for run in pairing(line.original.split(), old, line.pins) if run.is_same
        }
        line.text, line.pins = " ".join(words), [[origins[one], now] for one, now in kept.items() if one in origins]
        line.save()
        laying.relay(self.page, line.sheet, {line.index: went}, {line.index: shifts})
        correction.before = " ".join(seen)
        correction.after = Text.objects.get(page=self.page).transcript.lines[line.index]
        correction.state, correction.decider, correction.decided = State.PUBLISHED, self.user, timezone.now()
        correction.save()
        changes.record_on(self.page)
        transaction.on_commit(lambda: stages.index_now(self.page.id), robust=True)

    def _decide(self, veil: Veil, correction: Correction, state: Correction.State) -> None:
        """A number that was typed in need not be kept any longer."""
        correction.after = veil.shown(correction, correction.after)
        correction.state, correction.decider, correction.decided = state, self.user, timezone.now()
        correction.save()

    def _line(self, index: int) -> CorrectedLine:
        page = self.page
        if not (sheet := CorrectedPage.objects.filter(page=page).first()):
            sheet = CorrectedPage(source_id=page.source_id, page=page, packed=keeping.packed_reading(page.id))
            sheet.text_digest, sheet.scan_digest = page.text_digest, page.scan_digest
            sheet.save()
        delivered = packing.unpack(sheet.packed)
        anchor = {"line_id": delivered.details.line_ids[index], "box": anchoring.box_of(delivered, index)}
        anchor |= {"original": delivered.lines[index], "text": delivered.lines[index]}
        defaults = {**anchor, "text_digest": page.text_digest}
        return sheet.lines.get_or_create(index=index, is_adrift=False, defaults=defaults)[0]

    @contextmanager
    def _editing(self) -> Iterator[Veil]:
        with transaction.atomic():
            lock_sources(self.page.source_id)
            same = Page.objects.filter(id=self.page.id, text_digest=self.page.text_digest)
            if not (page := with_texts(same).first()):
                raise Conflict
            self.page = page
            yield Veil(page)


def _checked(seen: str, typed: str, now: str, *, may_cover: bool = False) -> str:
    """`may_cover`: masked words may give way to others, which are then masked in their stead."""
    if (text := wording.merged(seen, typed, now)) is None or len(text) > wording.LONGEST:
        raise Conflict
    if text == now:
        raise Unchanged
    if not wording.keeps_masks(now.split(), text.split()):
        same = {place for run in wording.runs(now.split(), text.split()) if run.is_same for place in run.new}
        if not may_cover or not same.issuperset(wording.masked(text.split())):
            raise TouchesMask
    return text


def _followed(old: list[str], new: list[str]) -> dict[int, range]:
    """For each old word, the new words that stand for it."""
    before, after = wording.masked(old), wording.masked(new)
    if wording.keeps_masks(old, new):
        pins = list(zip(before, after, strict=True))
    else:
        same = (pair for run in wording.runs(old, new) if run.is_same for pair in zip(run.old, run.new, strict=True))
        pins = [pair for pair in same if pair[0] in before]
    return {place: run.new for run in pairing(old, new, pins) for place in run.old}
