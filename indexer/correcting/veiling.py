"""Hides in an earlier or a suggested text of a line whatever is masked now.

It compares with the served line, not with what lies under its masks. Else a reader could try out guesses.
"""

from django.db.models import QuerySet
from django.utils.functional import cached_property

from indexer.correcting import wording
from indexer.correcting.amending import Amendment, amend
from indexer.correcting.models import Correction
from indexer.masking import keeping, numbers
from search import folding, packing
from search.models import Page
from search.transcript import BROKEN, MASK

_LEAST_DIGITS = 4


def with_texts(pages: QuerySet[Page]) -> QuerySet[Page]:
    """All that a veil needs, read at one moment."""
    return pages.select_related("source", "text", "unmasked").defer("text__tokens")


class Veil:
    def __init__(self, page: Page) -> None:
        self.page, self.served = page, page.text.transcript

    @cached_property
    def hidden(self) -> set[str]:
        """The forms under the page's masks."""
        if self.page.blackouts is None:
            return set()
        reading = packing.unpack(self.page.unmasked.packed)
        words, shown = reading.words(), self.served.words()
        halves = {end - 1 for end, flags in zip(reading.starts[1:], reading.flags, strict=True) if flags & BROKEN}
        forms = set()
        for place, word in wording.masked(shown).items():
            secret = "".join(char if sign == MASK else " " for char, sign in zip(words[place], word, strict=False))
            forms |= {*folding.cut(secret), *folding.cut(words[place])} - {*folding.cut(word)}
            if place in halves:
                forms.add("".join(folding.cut(" ".join(words[place : place + 2]))))
        return forms

    def shown(self, correction: Correction, text: str) -> str:
        return self._without_numbers(correction.line.index, self.without_masked(correction, text))

    def without_masked(self, correction: Correction, text: str, *, in_doubt: bool = True) -> str:
        """`in_doubt`: also the words that stand in a masked word's stead.

        What was masked before the correction was written is not looked for in it, as its writer did not see that.
        """
        later, words = self.hidden.difference(correction.masked_then), text.split()
        now = "".join(self.served.lines[correction.line.index :][:1]).split()
        for run in wording.runs(now, words):
            covers = [now[place] for place in run.old if MASK in now[place]]
            fitted = set()
            for place in () if run.is_same else run.new:
                if cover := next((one for one in covers if _fits(words[place], one)), None):
                    words[place] = cover
                elif _has_any(words[place], later):
                    words[place] = MASK * len(words[place])
                else:
                    cover = next((one for one in covers if wording.keeps_mask(one, words[place])), None)
                if cover:
                    covers.remove(cover)
                    fitted.add(place)
            if in_doubt and covers and not run.is_same:  # Any of these may be another reading of what is masked.
                for place in set(run.new) - fitted:
                    words[place] = MASK * len(words[place])
        return " ".join(words)

    def _without_numbers(self, line: int, text: str) -> str:
        if not any(map(str.isdigit, text)):
            return text
        if line >= len(self.served.lines):
            return "".join(MASK if char.isdigit() else char for char in text)
        reading = amend(self.served, {line: Amendment(text)})
        is_old = keeping.is_old(self.page.year_to or self.page.source.year_to)
        found = (number for number in numbers.find(reading) if number.is_labelled or not is_old)
        return reading.blanked(piece for number in found for piece in number.pieces).lines[line]


def _fits(word: str, cover: str) -> bool:
    return len(word) == len(cover) and all(sign in (MASK, char) for char, sign in zip(word, cover, strict=True))


def _has_any(word: str, forms: set[str]) -> bool:
    parts = folding.cut(word)
    digits = (form for form in forms if len(form) >= _LEAST_DIGITS and form.isdigit())
    return not forms.isdisjoint(parts) or any(form in "".join(parts) for form in digits)
