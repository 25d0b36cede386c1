"""Analyses one text or transcription file that is not in the archive, and keeps nothing of it."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise
from statistics import median
from typing import Any, NamedTuple

from msgspec.structs import replace

from indexer.analysis import letters, recognising
from indexer.analysis.entities import Entity
from indexer.analysis.running import Running, with_tags
from indexer.analysis.settling import Known
from indexer.analysis.titles import bare_name
from indexer.classifying import applying
from indexer.classifying.models import Classifier
from indexer.geometry.placing import place
from indexer.limits import Refusal
from indexer.masking import numbers
from indexer.readers import formats
from indexer.readers.assembly import assemble
from indexer.readers.draft import Draft, Line
from search.transcript import Transcript

Found = dict[str, Any]
_LINE_BREAK = re.compile(r"(?<=[^\s.!?:])[ ]*\r?\n(?=[^\s])")
_NO_EDGES = (2**31, 2**31)  # There is no scan to keep the boxes on, and a file may understate its page's size.
_USUAL_LINE = range(25, 121)


class TooLong(Refusal):
    pass


class Wanted(NamedTuple):
    language: str
    entities: bool
    identity_numbers: bool
    most_characters: int
    letter: Sequence[str] = ()
    classifiers: Sequence[Classifier] | None = None


def of_text(text: str, wanted: Wanted) -> Found:
    answer: Found = {"language": (language := recognising.language_of(text, wanted.language)) or None}
    if wanted.entities:
        [found] = _settled([_unwrapped(text)], [language])
        answer["entities"] = [_entity(text, one) for one in found]
    if wanted.identity_numbers:
        lines = [Line(line.split(), None, None, 0) for line in text.splitlines()]
        starts = [word.start() for word in re.finditer(r"\S+", text)]
        found_numbers = numbers.find(assemble(Draft(lines, (None, None))).transcript)
        answer["identity_numbers"] = [_number(text, one, starts.__getitem__) for one in found_numbers]
    parts = letters.find(text) if wanted.letter else {}
    answer |= {part: _part(text, part, *parts[part]) if part in parts else None for part in wanted.letter}
    return answer | _classes(text, wanted)


def of_file(content: bytes, wanted: Wanted) -> Found:
    """Offsets count in the answer's text, in which a line break parts the pages."""
    if not (transcripts := [replace(place(reading, None)[0], canvas=_NO_EDGES) for reading in formats.read(content)]):
        raise Refusal("it is not an ALTO, PAGE or hOCR transcription")
    pages = [Running(transcript) for transcript in transcripts]
    text = "\n".join(page.text for page in pages)
    if len(text) > wanted.most_characters:
        raise TooLong(f"it holds {len(text):,} characters of text; the limit is {wanted.most_characters:,}")
    languages = [recognising.language_of(page.text, wanted.language) for page in pages]
    answer: Found = {"language": next(filter(None, languages), None), "text": text}
    if wanted.entities:
        predicted = _settled([page.text for page in pages], languages)
        answer["entities"] = _in_one_text(pages, list(map(_boxed_entities, transcripts, pages, predicted, strict=True)))
    if wanted.identity_numbers:
        answer["identity_numbers"] = _in_one_text(pages, list(map(_boxed_numbers, transcripts, pages, strict=True)))
    if wanted.letter:
        answer |= dict.fromkeys(wanted.letter) | dict(_boxed_parts(transcripts, pages, text, wanted.letter))
    return answer | _classes(text, wanted)


def _classes(text: str, wanted: Wanted) -> Found:
    if wanted.classifiers is None:
        return {}
    said = applying.predict(wanted.classifiers, [text] if any(map(str.isalnum, text)) else [])
    return {"classes": {one.name: own[0]._asdict() if own else None for one, own in said.items()}}


def _part(text: str, part: str, start: int, end: int) -> Found:
    found = {"text": text[start:end], "start": start, "end": end}
    return found | {"value": letters.iso(text[start:end])} if part == "date" else found


def _boxed_parts(
    transcripts: list[Transcript], pages: list[Running], text: str, wanted: Sequence[str]
) -> Iterator[tuple[str, Found]]:
    """They are found in the lines as they stand, and then placed in the running text."""
    lined = "\n".join(line for transcript in transcripts for line in transcript.lines)
    words = [(n, word) for n, transcript in enumerate(transcripts) for word in range(transcript.word_count)]
    offsets = [0, *accumulate(len(page.text) + 1 for page in pages)]
    for part, (start, end) in letters.find(lined).items():
        (n, first), (_, last) = (words[len(lined[:at].split()) - 1] for at in (start + 1, end))
        if part in wanted:
            found = _part(text, part, offsets[n] + pages[n].start_of(first), offsets[n] + pages[n].end_of(last))
            yield part, found | {"page": n + 1, "boxes": transcripts[n].boxes(first, last)}


def _settled(texts: list[str], languages: list[str]) -> list[list[Entity]]:
    known = Known()
    found = [recognising.recognise([text], language)[0] for text, language in zip(texts, languages, strict=True)]
    for text, entities in zip(texts, found, strict=True):
        known.learn(text, entities)
    return [known.settle(texts[n], entities) if languages[n] else [] for n, entities in enumerate(found)]


def _unwrapped(text: str) -> str:
    """Where the lines are as even as a page's, a full one runs on into the next. Every character keeps its offset."""
    lines = [line for line in text.splitlines() if line.strip()]
    if len(lines) < 2 or (usual := int(median(map(len, lines[:-1])))) not in _USUAL_LINE:
        return text
    goes_on = sum(one[-1] not in '.!?:»"' and following[0].islower() for one, following in pairwise(lines))
    if goes_on < len(lines) // 5 or max(map(len, lines)) > 1.5 * usual:
        return text

    def joined(gap: re.Match[str]) -> str:
        is_full = gap.start() - text.rfind("\n", 0, gap.start()) > 0.75 * usual
        return " " * len(gap[0]) if is_full else gap[0]

    return _LINE_BREAK.sub(joined, text)


def _entity(text: str, entity: Entity) -> Found:
    written = text[entity.start : entity.end]
    found = {"type": entity.type, "text": written, "start": entity.start, "end": entity.end}
    value = entity.value or bare_name(written, entity.type)
    return found if value == written else found | {"value": value}


def _number(text: str, number: numbers.Found, start_of: Callable[[int], int]) -> Found:
    first, last = min(number.pieces), max(number.pieces)
    start, end = start_of(first.word) + first.start, min(start_of(last.word) + last.end, len(text))
    return {"kind": number.kind, "text": text[start:end], "start": start, "end": end, "is_sure": number.is_sure}


def _boxed_entities(transcript: Transcript, page: Running, predicted: list[Entity]) -> Iterator[Found]:
    for entity in with_tags(page.tags, predicted):
        yield _entity(page.text, entity) | {"boxes": transcript.boxes(*page.words(entity.start, entity.end))}


def _boxed_numbers(transcript: Transcript, page: Running) -> Iterator[Found]:
    for number in numbers.find(transcript):
        boxes = transcript.boxes(min(number.pieces).word, max(number.pieces).word)
        yield _number(page.text, number, page.start_of) | {"boxes": boxes}


def _in_one_text(pages: list[Running], found: list[Iterator[Found]]) -> list[Found]:
    moved: list[Found] = []
    offset = 0
    for number, (page, on_page) in enumerate(zip(pages, found, strict=True), 1):
        moved += [one | {"start": one["start"] + offset, "end": one["end"] + offset, "page": number} for one in on_page]
        offset += len(page.text) + 1
    return moved
