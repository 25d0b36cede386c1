"""What a load tells the person who started it."""

from collections import Counter
from dataclasses import dataclass, field

from indexer.describing.terms import Terms
from indexer.finding.names import readable

_MOST_NAMED = 3


@dataclass
class Outcome:
    """What became of one source."""

    slug: str
    is_new: bool = False
    pages: int = 0
    added: int = 0
    changed: int = 0
    removed: int = 0
    without_scan: int = 0
    access: Terms = Terms("public")  # noqa: RUF009 - it cannot change
    _counts: Counter[str] = field(default_factory=Counter)
    _names: dict[str, list[str]] = field(default_factory=dict)

    def note(self, remark: str, name: str = "") -> None:
        """A remark that is made of many pages is given once, with a count and the first few names."""
        self._counts[remark] += 1
        names = self._names.setdefault(remark, [])
        if name and len(names) < _MOST_NAMED:
            names.append(name)

    @property
    def notes(self) -> list[str]:
        notes = []
        for remark, names in self._names.items():
            more = self._counts[remark] - len(names)
            listed = ", ".join(names) + (f" and {more:,} more" if more else "")
            notes.append(f"{remark}: {listed}" if names else remark)
        return notes

    @property
    def summary(self) -> str:
        changes = {"added": self.added, "changed": self.changed, "removed": self.removed}
        state = "new" if self.is_new else ", ".join(f"{n:,} {what}" for what, n in changes.items() if n)
        audience, group, opens = self.access
        closed = "" if audience == "public" else f", for {group or audience} only" + f" until {opens}" * bool(opens)
        scans = f", {self.without_scan:,} without a scan" if self.without_scan else ""
        return f"{self.slug}: {counted(self.pages, 'page')} ({state or 'unchanged'}){scans}{closed}"


class Report:
    """Counts what happens. Subclasses say where the lines and the progress go."""

    def __init__(self) -> None:
        self.pages_by_source: dict[str, int] = {}
        self.refusals = self.expected = self.done = 0
        self.lasting_origins: dict[str, str] = {}
        self.origins: dict[str, str] = {}
        """For each temporary copy, the archive or address that people know it by. These two differ in
        how long they hold: for one shipment, or for the whole load."""

    def say(self, line: str) -> None:
        raise NotImplementedError

    def show_progress(self) -> None:
        raise NotImplementedError

    def expect(self, files: int) -> None:
        self.expected += files
        self.show_progress()

    def advance(self, files: int) -> None:
        self.done += files
        self.expected = max(self.expected, self.done)
        self.show_progress()

    def refuse(self, name: str, cause: str) -> None:
        self.refusals += 1
        self.say(self.as_known(f"Refused {name}: {cause}"))

    def pass_over(self, place: str, scans: int) -> None:
        self.say(self.as_known(f"{place}: {without_text(scans)}"))

    def as_known(self, text: str) -> str:
        for copy, origin in (self.origins | self.lasting_origins).items():
            text = text.replace(copy, origin)
        return readable(text)

    def finish(self, outcome: Outcome) -> None:
        self.pages_by_source[outcome.slug] = outcome.pages
        self.say("\n  ".join([outcome.summary, *outcome.notes]))

    @property
    def summary(self) -> str:
        pages, sources = sum(self.pages_by_source.values()), len(self.pages_by_source)
        refused = f"; {counted(self.refusals, 'file')} refused" if self.refusals else ""
        return f"{counted(pages, 'page')} in {counted(sources, 'source')}{refused}."


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def without_text(scans: int) -> str:
    have, them = ("image or PDF has", "it") if scans == 1 else ("images or PDFs have", "them")
    return f"{scans:,} {have} no transcription, and so no text. Add --ocr to read {them}"
