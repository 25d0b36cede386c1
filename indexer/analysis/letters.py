"""A letter's title, date, sender, recipient and case officer, by label and place. The lists are model-written."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from indexer.analysis import dates
from indexer.registers import days

PARTS = ("title", "date", "sender", "recipient", "case_officer")
Span = tuple[int, int]

_LABELS = {
    "title": r"emne|ämne|sak|sag|ärende|gjeld(?:er)?|gäller|subject|re|tittel|titel|rubrik",
    "date": r"(?:vår |vor |vårt |brevets )?(?:dato|datum|date)|sendt|skickat",
    "sender": r"fr[aå]|från|from|avsend[ae]r|afsender|avsändare",
    "recipient": r"til|till|to|mottak[ae]r|modtager|mottagare|adressat",
    "case_officer": r"(?:(?:vår |vor )?(?:sa[kg]sbeh(?:andler|\.)?|sakshandsamar|handläggare|handl\.|kontaktperson)"
    r"|case officer)(?:(?:/|, ?| og )\w*(?:telefon|tlf\.?))?",
}
_ANY_LABEL = "|".join(
    [
        *_LABELS.values(),
        r"(?:vår|vor|deres|dykkar|er|din) (?:ref\w*\.?|dato|datum)|tlf\.?|telefon|e-?post|dnr|j\.?nr\.?",
    ]
)
_NEXT_FIELD = re.compile(rf"\s{{2,}}|\t|,? (?:{_ANY_LABEL}) ?:|,? (?:tlf|tel|telefon)\b", re.I)
_PHONE = re.compile(r"[ ,/(]+\+?\d[\d -]{7,}")
_ABOUT = re.compile(r"(?:ang(?:\.|(?:aa|å)ende\b)|vedr(?:\.|[øö]rende\b)|betr(?:\.|[äe]ffande\b)):? ?(.+)", re.I)
_NAME = r"(?:Ma?c|O['’])?[A-ZÀ-ÞČŠŽ](?:[a-zß-ÿčđŋšŧž]+(?:-[A-ZÀ-Þ][a-zß-ÿ]+)?|\.)"
_PERSON = re.compile(rf"{_NAME}(?:(?: |(?<=\.))(?:(?:von|van|af|de) )?{_NAME})+")
_ADDRESSED = re.compile(r"(?i:till?|to) (?=[A-ZÆØÅÄÖ]|de[nt] |.*[^.!?]$)(.+)|((?i:herr|hr|fru|frk|fr[øö]ken)\b\.? .+)")
_GREETING = re.compile(r"(?:kjære|kære|kjere|käre|kära|bäste|bästa|dear|hei|hej)\b,? ?(.*?)[,!.]?$", re.I)
_OPENING = re.compile(r"(?:Jeg|Jag|Eg|Vi|Her[mv]ed|Härmed|Undertegnede|Undertecknad) [a-zæøåäö]")
_CLOSING = re.compile(
    r"(?:(?:med )?(?:(?:venn?lig\w*|vänlig\w*|beste?|bästa|hjertelig\w*) )?"
    r"(?:hils[ae]n|helsing|hälsning(?:ar)?)|mvh"
    r"|(?:med )?h[øö][jyig]+a[gk]t\w+"
    r"|(?:deres |eder )?(?:aller)?(?:ærbødig|underd[aå]+nig|ödmjuk|vördsam|forbindtlig)\w*"
    r"|(?:deres|din|eder) (?:hengivne|tillgivne?)|yours \w+|(?:kind|best) regards)\b[,.!]? ?(.*)",
    re.I,
)
_BODY = re.compile(
    r"\w*(?:kommune?n?|departement|ministeri|direktorat|fylke|amt|arkiv|kontor|styrelse|verket|etat|embete?|bank"
    r"|gesandtskab|legation|konsulat|universitet|forvalt[ae]r|mannen|v[eæ]sen|tilsyn|nemnd|nämnd|nævn"
    r"|tings?r[eä]tt|byrett?|myndighet|sy[gk]ehus|sjukhus|museum|museet)(?:et|en|um|n|a)?\b|\b(?:AS|A/S|AB|ApS|ASA)\b",
    re.I,
)
_POSTAL = re.compile(r"(?:[A-Z]{1,2}-)?(?:\d{4}|\d{3} ?\d\d) +[A-ZÆØÅÄÖ][^\W\d]+(?: [^\W\d]+)?$")
_STREET = re.compile(r".*(?:\d|(?:ve[igj]|väg|ga[td][ea]|boks|box)(?:e?n)?\b)", re.I)
_NO_TITLE = re.compile(r"\d{3,}|@|www\.|\b(?:no|nr|side|sida|ref|tlf|telefon|gennemslag|offl)\b|:$", re.I)
_LEADING_LABEL = re.compile(r"(?:[^\s:]+ ){0,3}[^\s:]+ ?:")
_MOST_LINES, _PROSE_WORDS, _FULL_LINE, _LONGEST_TITLE = 400, 8, 35, 200
_LONGEST_LINE = 500  # The rest is not looked at, as some patterns take the square of a line's length.


class _Line(NamedTuple):
    text: str
    start: int

    def span(self, start: int = 0, end: int | None = None) -> Span:
        part = self.text[start:end]
        kept = re.sub(r"(?<=[^\W\d]{4})\.$", "", part.rstrip(" ,"))  # Not an initial's full stop.
        return self.start + start + len(part) - len(part.lstrip()), self.start + start + len(kept)


def find(text: str) -> dict[str, Span]:
    """Only the parts that it has."""
    every = [_Line(one[0][:_LONGEST_LINE].rstrip(), one.start()) for one in re.finditer(r"\S[^\r\n]*", text)]
    lines = every[:_MOST_LINES]
    head = lines[: min(_opening(lines, text), 40)]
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


def _opening(lines: list[_Line], text: str) -> int:
    """The number of the body's first line."""
    is_greeted = False
    for number, (line, below) in enumerate(zip(lines, [*lines[1:], None], strict=False)):
        stands_alone = below and below.text[0].isupper() and text.count("\n", line.start, below.start) > 1
        is_heading = stands_alone and line.text[-1].isalnum() and len(line.text) < _LONGEST_TITLE
        is_sentence = line.text[-1] in ".!?" and len(line.text.split()) > 2
        if (_is_prose(line.text) and not is_heading) or (is_greeted and is_sentence) or _OPENING.match(line.text):
            return number
        if below and _runs_on(line.text, below.text):
            return number
        is_greeted = is_greeted or bool(_GREETING.match(line.text))
    return len(lines)


def _runs_on(text: str, below: str) -> bool:
    """Typed lines are short, and old spelling has many capitals; but a sentence goes on in the next line."""
    is_full = len(text) >= _FULL_LINE and not (_LEADING_LABEL.match(text) or _ABOUT.match(text))
    return is_full and below[0].islower() and " " in below and not re.search(r"@|www\.", text + below)


def _is_prose(text: str) -> bool:
    words = text.split()
    is_long = len(words) >= _PROSE_WORDS and 2 * sum(word.islower() for word in words) > len(words)
    return is_long and not _LEADING_LABEL.match(text) and not re.search(r"\b(?:ref|dato)\b", text, re.I)


def _labelled(lines: list[_Line], part: str) -> Iterator[Span]:
    label = re.compile(
        rf"(?:^|(?<=\s\s)|(?<=\t){'|(?<= )' * (part in ('date', 'case_officer'))})(?:{_LABELS[part]}) ?(?::|$)", re.I
    )
    for line, below in zip(lines, [*lines[1:], None], strict=False):
        for found in label.finditer(line.text):
            if re.search(r"\b(?:deres|dykkar|er|ert|din) $", line.text[: found.start()], re.I):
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
            elif re.search(r"[^\W\d]{2}", own.text[start:end]):  # “Sak” may be followed by the case's number.
                phone = part == "case_officer" and _PHONE.search(own.text[:end], start + 1)
                yield own.span(start, phone.start() if phone else end)


def _dates(lines: list[_Line]) -> Iterator[Span]:
    """A whole date that ends a short line, and is not that of a letter which this one answers."""
    for above, line in zip([None, *lines], lines, strict=False):
        found = [one for one in dates.find(line.text) if re.search(r"\d.*\D.*\d", line.text[one.start : one.end])]
        columns = re.findall(r"\b(deres |dykkar |ert? |din )?dat(?:o|um)\b", above.text, re.I) if above else []
        if columns and found and "" in columns:
            one = found[columns.index("") if len(found) == len(columns) else -1]
            yield line.span(one.start, one.end)
        elif found and not columns and not _is_prose(line.text):
            before = line.text[: found[0].start]
            if not re.search(r"\b(?:a[fv]|ref|deres|dykkar|ert?|født|f)\b", before, re.I) and len(before.split()) < 5:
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
    for line in reversed(every[len(head) + 1 :][-2:]):  # With no closing words.
        if signature := re.fullmatch(rf"(?:Din|Deres|Eder) ({_NAME}(?: {_NAME})*)|({_PERSON.pattern})", line.text):
            yield line.span(*signature.span(signature.lastindex or 0))


def _titles(lines: list[_Line], head: list[_Line], found: dict[str, Span]) -> Iterator[Span]:
    """What it is said to concern; or else the last line before its body that is nothing else."""
    yield from (line.span(*about.span(1)) for line in lines if (about := _ABOUT.match(line.text)))
    for line, below in reversed(list(pairwise(lines)) if len(head) < len(lines) else ()):
        if _may_be_a_title(line.text) and not _POSTAL.match(below.text) and not _is_taken(line, found):
            yield line.span()


def _may_be_a_title(text: str) -> bool:
    without_years = re.sub(r"(?<=.)\b(?:1[6-9]|20)\d\d\b", "", text)
    is_label = re.match(rf"(?:{_ANY_LABEL})(?: ?:|$)", text, re.I)
    is_address = _POSTAL.match(text) or _ADDRESSED.match(text) or _GREETING.match(text) or text.endswith(",")
    is_long = (len(text.split()) > 1 or len(text) > 8) and len(text) < _LONGEST_TITLE
    return text[0].isupper() and is_long and not (is_label or is_address or _NO_TITLE.search(without_years))


def _is_taken(line: _Line, found: dict[str, Span]) -> bool:
    return any(line.start <= start <= line.start + len(line.text) for start, _ in found.values())
