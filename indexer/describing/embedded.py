"""Descriptions that come with the files: MODS, alone or inside METS, and Transkribus's metadata."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from indexer.describing import fields
from indexer.finding import names
from indexer.finding.plan import Bundle
from indexer.limits import Refusal
from indexer.readers.markup import Element, children, descendants, first, text_of

_LASTING_IDENTIFIERS = ("urn", "doi", "purl", "uri", "handle", "hdl", "ark", "uuid")
_MODS_PATHS = {
    "title": "titleInfo/title",
    "archive": "location/physicalLocation",
    "reference": "location/shelfLocator",
    "place": "originInfo/place/placeTerm[@type='text']",
    "language": "language/languageTerm",
    "kind": "genre",
    "note": "abstract",
}
_TRANSKRIBUS_NAMES = {
    "title": "title",
    "creator": "author",
    "kind": "genre",
    "language": "language",
    "note": "desc",
}


def describe_from_mets(bundle: Bundle, root: Element) -> dict[str, str]:
    """Describes the bundle, and returns the date in each descriptive section, for the pages that have one."""
    header = first(root, "metsHdr")
    made = "" if header is None else header.get("CREATEDATE", "")
    sections = {one.get("ID", ""): mods for one in children(root, "dmdSec") if (mods := first(one, "mods")) is not None}
    tops = (division for structure in children(root, "structMap") for division in children(structure, "div"))
    own = {one for division in tops for one in division.get("DMDID", "").split()} or set(list(sections)[:1])
    found: dict[str, str] = {}
    for mods in (mods for id_, mods in sections.items() if id_ in own):
        found = _from_mods(mods, bundle, made) | found
    if label := root.get("LABEL") or found.get("series"):
        found.setdefault("title", label)
    bundle.descriptions["mets"] = usable(found, bundle)
    if (export := first(root, "trpDocMetadata")) is not None:
        bundle.descriptions["transkribus"] = _from_transkribus(export, bundle)
    dates = {
        id_: usable({"period": _date(mods, bundle, made)}, bundle) for id_, mods in sections.items() if id_ not in own
    }
    return {id_: date["period"] for id_, date in dates.items() if date}


def describe_from_beside(bundle: Bundle, mods: Mapping[str, Element], exports: Mapping[str, Element]) -> None:
    """A MODS file that is named after a page describes that page; any other, the source."""
    slots = {slot.stem: slot for slot in bundle.slots}
    for path, root in mods.items():
        found = usable(_from_mods(root, bundle, ""), bundle)
        if slot := slots.get(re.sub(r"[._-]mods$", "", names.stem(path))):
            slot.period = slot.period or found.get("period")
        elif found:
            bundle.descriptions["mets"] = found | bundle.descriptions.get("mets", {})
    for root in exports.values():
        bundle.descriptions["transkribus"] = _from_transkribus(root, bundle)


def usable(found: Mapping[str, str], bundle: Bundle) -> dict[str, str]:
    """Nobody typed these for us, so a bad value is reported and left out, and the source still loads."""
    kept: dict[str, str] = {}
    for name, value in found.items():
        try:
            kept |= fields.checked({name: value})
        except Refusal as refusal:
            bundle.notes.append((f"Left out of the description: {refusal}", ""))
    return kept


def _from_mods(mods: Element, bundle: Bundle, made: str) -> dict[str, str]:
    found = {name: _text_at(mods, path) for name, path in _MODS_PATHS.items()}
    found["series"] = _text_at(mods, "relatedItem[@type='series']/titleInfo/title")
    found["period"] = _date(mods, bundle, made)
    if (name := next(children(mods, "name"), None)) is not None:
        found["creator"] = _text_at(name, "displayForm") or ", ".join(map(text_of, children(name, "namePart")))
    for terms in children(mods, "accessCondition"):
        if "restriction" not in terms.get("type", "").lower():
            address = next((value for key, value in terms.items() if key.endswith("href")), "")
            found.setdefault("rights", address or text_of(terms))
    lasting = [one for one in children(mods, "identifier") if one.get("type", "").lower() in _LASTING_IDENTIFIERS]
    found["id"] = text_of(lasting[0]) if lasting else ""
    return {name: value for name, value in found.items() if value}


def _date(mods: Element, bundle: Bundle, made: str) -> str:
    for origin in children(mods, "originInfo"):
        if "digiti" in origin.get("eventType", "") or "electronic" in _text_at(origin, "edition").lower():
            continue
        for name in ("dateIssued", "dateCreated"):
            dates = [one for one in children(origin, name) if text_of(one)]
            if not dates:
                continue
            ends = {one.get("point"): text_of(one) for one in dates}
            date = f"{ends['start']} – {ends['end']}" if ends.keys() >= {"start", "end"} else text_of(dates[0])
            if made[:4] and date[:4] == made[:4]:
                bundle.notes.append((f"The date {date} is from when the files were made, so it is not used", ""))
            else:
                return date
    return ""


def _from_transkribus(export: Element, bundle: Bundle) -> dict[str, str]:
    found = {name: _text_at(export, tag) for name, tag in _TRANSKRIBUS_NAMES.items()}
    found["reference"] = _text_at(export, "externalId")
    found["period"] = "–".join(
        dict.fromkeys(_years(descendants(export, f"created{end}Timestamp") for end in ("From", "To")))
    )
    if (document := _text_at(export, "docId")).isdigit():  # A local document has -1.
        found["id"] = f"transkribus:{document}"
    return usable(found, bundle)


def _years(groups: Iterable[Iterable[Element]]) -> Iterable[str]:
    for stamp in (stamp for group in groups for stamp in group):
        with suppress(ValueError, OverflowError):
            # It is a local midnight: half a day on, it is the same date in UTC.
            yield str((datetime(1970, 1, 1, 12, tzinfo=UTC) + timedelta(milliseconds=int(text_of(stamp)))).year)


def _text_at(element: Element, path: str) -> str:
    found = element.iterfind("/".join("{*}" + step for step in path.split("/")))
    return next(filter(None, map(text_of, found)), "")
