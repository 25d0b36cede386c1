"""A letter's title, date, sender, recipient and case officer, by label and place. The lists are model-written."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from indexer.analysis import dates
from indexer.registers import days

PARTS = ("title", "date", "sender", "recipient", "case_officer")
Span = tuple[int, int]

_LABELS = {
    "title": r"emne|ämne|sak|sag|ärende|gjelder|gäller|subject|re|tittel|titel|rubrik",
    "date": r"(?:vår |vor |vårt |brevets )?(?:dato|datum|date)|sendt|skickat",
    "sender": r"fra|från|from|avsender|afsender|avsändare",
    "recipient": r"til|till|to|mottaker|modtager|mottagare|adressat",
    "case_officer": r"(?:vår |vor )?(?:sa[kg]sbeh(?:andler|\.)?|handläggare|handl\.|kontaktperson)|case officer",
}
_ANY_LABEL = "|".join(
    [*_LABELS.values(), r"(?:vår|vor|deres|er|din) (?:ref\w*\.?|dato|datum)|tlf\.?|telefon|e-?post|dnr|j\.?nr\.?"]
)
_NEXT_FIELD = re.compile(rf"\s{{2,}}|\t|,? (?:{_ANY_LABEL}) ?:|,? (?:tlf|tel|telefon)\b", re.I)
_ABOUT = re.compile(r"(?:ang(?:\.|(?:aa|å)ende\b)|vedr(?:\.|[øö]rende\b)|betr(?:\.|[äe]ffande\b)):? ?(.+)", re.I)
_NAME = r"[A-ZÆØÅÄÖÉ](?:[a-zæøåäöéü]+(?:-[A-ZÆØÅÄÖ][a-zæøåäöéü]+)?|\.)"
_PERSON = re.compile(rf"{_NAME}(?:(?: |(?<=\.))(?:(?:von|van|af|de) )?{_NAME})+")
_ADDRESSED = re.compile(r"(?:till?|to) (?=[A-ZÆØÅÄÖ]|de[nt] )(.+)|((?:herr?|hr|fru|frk|fr[øö]ken)\b\.? .+)", re.I)
_GREETING = re.compile(r"(?:kjære|kære|kjere|käre|kära|bäste|bästa|dear|hei|hej)\b,? ?(.*?)[,!.]?$", re.I)
_CLOSING = re.compile(
    r"(?:(?:med )?(?:(?:venn?lig\w*|vänlig\w*|beste?|bästa|hjertelig\w*) )?(?:hils[ae]n|hälsning(?:ar)?)|mvh"
    r"|(?:med )?h[øö][jyig]+a[gk]t\w+|(?:deres |eder )?(?:aller)?(?:ærbødig|underdanig|ödmjuk|vördsam|forbindtlig)\w*"
    r"|(?:deres|din|eder) (?:hengivne|tillgivne?)|yours \w+|(?:kind|best) regards)\b[,.!]? ?(.*)",
    re.I,
)
_BODY = re.compile(
    r"\w*(?:kommune?n?|departement|ministeri|direktorat|fylke|amt|arkiv|kontor|styrelse|verket|etat|embete?|bank"
    r"|gesandtskab|legation|konsulat|universitet|forvalter|mannen)(?:et|en|um)?\b|\b(?:AS|A/S|AB|ApS|ASA)\b",
    re.I,
)
_POSTAL = re.compile(r"(?:[A-Z]{1,2}-)?(?:\d{4}|\d{3} ?\d\d) +[A-ZÆØÅÄÖ][^\W\d]+(?: [^\W\d]+)?$")
_STREET = re.compile(r".*(?:\d|vei|veg|vej|gate|gade|gatan|vägen|boks|box)", re.I)
_NO_TITLE = re.compile(r"\d{3,}|@|www\.|\b(?:no|nr|side|sida|ref|tlf|telefon|gennemslag|offl)\b|:$", re.I)
_MOST_LINES, _PROSE_WORDS = 400, 8


class _Line(NamedTuple):
    text: str
    start: int

    def span(self, start: int = 0, end: int | None = None) -> Span:
        part = self.text[start:end]
        return self.start + start + len(part) - len(part.lstrip()), self.start + start + len(part.rstrip(" ,"))


def find(text: str) -> dict[str, Span]:
    """Only the parts that it has."""
    every = [_Line(one[0].rstrip(), one.start()) for one in re.finditer(r"\S[^\r\n]*", text)]
    lines = every[:_MOST_LINES]
    opening = next((n for n, line in enumerate(lines) if _is_prose(line.text)), len(lines))
    head = lines[: min(opening, 40)]
    found = {part: span for part in PARTS if (span := next(_labelled(head, part), None))}
    guesses = {
        "date": _dates(head + every[-8:]),
        "case_officer": _officers(lines),
        "recipient": _recipients(head, every),
        "sender": _senders(head, every, found),
        "title": _titles(lines[: len(head) + 1], head, found),
    }
    for part, spans in guesses.items():
        if span := found.get(part) or next(spans, None):
            found[part] = span
    return found


def iso(date: str) -> str | None:
    written = days.read(date)
    return days.as_day(written.year, written.month, written.day).iso if (written.year or 0) >= 100 else None


def _is_prose(text: str) -> bool:
    words = text.split()
    is_long = len(words) >= _PROSE_WORDS and 2 * sum(word.islower() for word in words) > len(words)
    return is_long and not text.count(":") and not re.search(r"\b(?:ref|dato)\b", text, re.I)


def _labelled(lines: list[_Line], part: str) -> Iterator[Span]:
    label = re.compile(
        rf"(?:^|(?<=\s\s)|(?<=\t){'|(?<= )' * (part in ('date', 'case_officer'))})(?:{_LABELS[part]}) ?(?::|$)", re.I
    )
    for line, below in zip(lines, [*lines[1:], None], strict=False):
        for found in label.finditer(line.text):
            if re.search(r"\b(?:deres|er|ert|din) $", line.text[: found.start()], re.I):
                continue
            is_beside = bool(line.text[found.end() :].strip())
            if not (own := line if is_beside else None if found.start() else below):
                continue
            start = len(line.text) - len(line.text[found.end() :].lstrip()) if is_beside else 0
            end = stop.start() if (stop := _NEXT_FIELD.search(own.text, start)) else None
            if re.match(rf"(?:{_ANY_LABEL}) ?:", own.text[start:], re.I):
                continue
            if part == "date":
                yield from (own.span(start + one.start, start + one.end) for one in dates.find(own.text[start:end]))
            elif own.text[start:end].strip():
                yield own.span(start, end)


def _dates(lines: list[_Line]) -> Iterator[Span]:
    """A whole date that ends a short line, and is not that of a letter which this one answers."""
    for above, line in zip([None, *lines], lines, strict=False):
        found = [one for one in dates.find(line.text) if re.search(r"\d.*\D.*\d", line.text[one.start : one.end])]
        columns = re.findall(r"\b(deres |ert? |din )?dat(?:o|um)\b", above.text, re.I) if above else []
        if columns and found and "" in columns:
            one = found[columns.index("") if len(found) == len(columns) else -1]
            yield line.span(one.start, one.end)
        elif found and not columns and not _is_prose(line.text):
            before = line.text[: found[0].start]
            if not re.search(r"\b(?:a[fv]|ref|deres|ert?|født|f)\b", before, re.I) and len(before.split()) < 5:
                yield line.span(found[0].start, found[0].end)


def _officers(lines: list[_Line]) -> Iterator[Span]:
    """In a row of headings, the name stands in the row below."""
    for line, below in zip(lines, [*lines[1:], _Line("", 0)], strict=False):
        if found := re.search(rf"\b(?:{_LABELS['case_officer']})(?!\w)", line.text, re.I):
            is_heading = len(re.findall(rf"\b(?:{_ANY_LABEL})(?!\w)", line.text, re.I)) > 1 and ":" not in line.text
            rest = re.sub(rf"(?i:\b(?:{_ANY_LABEL})(?!\w))", lambda one: " " * len(one[0]), line.text)
            if not is_heading and (name := _PERSON.search(rest, found.end())) and name.start() - found.end() < 8:
                yield line.span(*name.span())
            elif not _is_prose(line.text) and (name := _PERSON.search(below.text)):
                yield below.span(*name.span())


def _recipients(head: list[_Line], every: list[_Line]) -> Iterator[Span]:
    addressed = [
        line.span(*found.span(found.lastindex or 0))
        for line in head
        if (found := _ADDRESSED.match(line.text)) and not line.text[0].islower()
    ]
    yield from addressed
    blocks = [n for n, line in enumerate(head) if n and _POSTAL.match(line.text)]
    for end in reversed(blocks):  # Of two addresses, the first is the sender's own.
        start = next((n for n in range(end - 1, max(end - 4, -1), -1) if not _STREET.match(head[n].text)), None)
        if start is not None and (start or len(blocks) == 1) and not (start == 0 and _BODY.search(head[0].text)):
            yield head[start].span()
    yield from (line.span(*found.span(1)) for line in head if (found := _GREETING.match(line.text)) and found[1])
    yield from _labelled(every[-4:], "recipient")


def _senders(head: list[_Line], every: list[_Line], found: dict[str, Span]) -> Iterator[Span]:
    """The body on the letterhead, or else whoever signs."""
    for line in head[:3]:
        if _BODY.search(line.text) and len(line.text.split()) < 7 and not _is_taken(line, found):
            yield line.span(0, stop.start() if (stop := _NEXT_FIELD.search(line.text)) else None)
    for number, line in reversed(list(enumerate(every))[-_MOST_LINES:]):
        if closing := _CLOSING.match(line.text):
            if closing[1][:1].isupper():
                yield line.span(*closing.span(1))
            signed = every[number + 1 : number + 5]
            yield from (one.span() for one in signed if _PERSON.match(one.text) or _BODY.search(one.text))
            yield from (one.span() for one in signed[:1] if one.text[0].isupper() and len(one.text.split()) < 4)


def _titles(lines: list[_Line], head: list[_Line], found: dict[str, Span]) -> Iterator[Span]:
    """What it is said to concern; or else the last line before its body that is nothing else."""
    yield from (line.span(*about.span(1)) for line in lines if (about := _ABOUT.match(line.text)))
    for line in reversed(head if len(head) < len(lines) else ()):
        if _may_be_a_title(line.text) and not _is_taken(line, found):
            yield line.span()


def _may_be_a_title(text: str) -> bool:
    without_years = re.sub(r"(?<=.)\b(?:1[6-9]|20)\d\d\b", "", text)
    is_label = re.match(rf"(?:{_ANY_LABEL})(?: ?:|$)", text, re.I)
    is_address = _POSTAL.match(text) or _ADDRESSED.match(text) or _GREETING.match(text) or text.endswith(",")
    is_long = len(text.split()) > 1 or len(text) > 8
    return text[0].isupper() and is_long and not (is_label or is_address or _NO_TITLE.search(without_years))


def _is_taken(line: _Line, found: dict[str, Span]) -> bool:
    return any(line.start <= start <= line.start + len(line.text) for start, _ in found.values())
