"""Reads a register of organisations or persons: a Brønnøysund export, or an archive's authority list."""

import re
from collections.abc import Iterator, Sequence

from indexer.describing import tables, words
from indexer.gazetteer import persons
from indexer.gazetteer.formats import headings
from indexer.gazetteer.records import EntryRecord, Refuse
from indexer.limits import Refusal

OF_PERSONS = frozenset(("surname", "given", "born", "died", "life"))
OF_ORGANISATIONS = frozenset(("orgnr", "founded", "dissolved"))
_TYPES = words.by_synonym(
    {
        "person": "personer persons individual",
        "organisation": "organization organisasjon org firma foretak company corporatebody institusjon forening",
    }
)
_YEAR = re.compile(r"(?<!\d)(?:1\d|20)\d\d(?=(?:\d{4})?(?!\d))")
_SPAN = re.compile(r"(\d{4})?\??\s*[–—-]\s*(\d{4})?")
_BRONNOYSUND = "https://virksomhet.brreg.no/nb/oppslag/enheter/"


def has_entries(columns: dict[str, int]) -> bool:
    return bool(columns.keys() & {"name", "surname"})


def is_from_bronnoysund(sheet: tables.Table) -> bool:
    return "organisasjonsnummer" in (tables.text(heading).lower() for heading in sheet.headings)


def read(sheets: Sequence[tables.Table], refuse: Refuse, type: str | None) -> Iterator[EntryRecord]:
    codes = headings.Codes()
    for sheet in sheets:
        columns = headings.columns(sheet.headings).keys()
        usual = type or ("organisation" if "orgnr" in columns else "person" if columns & OF_PERSONS else "")
        usual = usual or ("organisation" if columns & OF_ORGANISATIONS else "")
        if not usual and "kind" not in columns:
            raise Refusal(
                "places need columns for latitude and longitude; if it is a register, add --type person"
                " or --type organisation"
            )
        site = _BRONNOYSUND if is_from_bronnoysund(sheet) else ""
        for number, given in headings.rows(sheet, refuse):
            try:
                yield _entry(given, _TYPES.get(words.plain(given.get("kind", "")), usual), codes, site)
            except Refusal as refusal:
                refuse(f"row {number} ({given.get('name') or given.get('surname', 'no name')})", str(refusal))


def _entry(given: dict[str, str], type: str, codes: headings.Codes, site: str) -> EntryRecord:
    if not type:
        raise Refusal("its type is neither person nor organisation, and a place needs latitude and longitude")
    written = given.get("name") or given.get("surname", "")
    if "given" in given:
        written = f"{given['given']} {given.get('surname', written)}".strip()
    if not any(map(str.isalpha, written)):
        raise Refusal("it has no name")
    is_person = type == "person"
    first, last = _years(given, written if is_person else "")
    identifier = given.get("orgnr", "").replace(" ", "") or given.get("id", "")
    url = site + identifier if site and identifier.isdigit() else given.get("url", "")
    seat = given.get("municipality") or given.get("place") or given.get("parish", "")
    years = f"{first or ''}–{last or ''}" if first or last else ""
    return EntryRecord(
        codes.of(identifier, f"{written}|{first or ''}", given),
        type,
        persons.in_spoken_order(written) if is_person else written,
        identifier,
        url if url.lower().startswith(("http://", "https://")) else "",
        ", ".join(filter(None, (years, given.get("note"), seat.title() if seat.isupper() else seat))),
        first,
        last,
        seat,
        headings.other_names(given, "|;"),
    )


def _years(given: dict[str, str], name: str) -> tuple[int | None, int | None]:
    spans = (span.groups() for span in _SPAN.finditer(given.get("life", name)) if any(span.groups()))
    start, end = next(spans, ("", ""))
    first = _year(given.get("born") or given.get("founded") or start or "")
    last = _year(given.get("died") or given.get("dissolved") or end or "")
    if first and last and last < first:
        raise Refusal(f"it ends in {last}, before it begins in {first}")
    return first, last


def _year(text: str) -> int | None:
    if found := _YEAR.search(text):
        return int(found[0])
    if any(map(str.isdigit, text)) and text != "0":
        raise Refusal(f"“{text}” has no year of four digits")
    return None
