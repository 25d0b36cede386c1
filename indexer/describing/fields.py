"""The fields that describe a source, and the words that people use for them."""

import re
from collections.abc import Mapping
from difflib import get_close_matches

from django.utils.translation import gettext_noop

from indexer.describing import terms
from indexer.describing.words import by_synonym, plain
from indexer.limits import Refusal
from search import periods

ORIGINS = ("detected", "mets", "transkribus", "manifest", "toml", "sheet", "flags", "admin")
"""Where a description can come from. Each overrides those before it."""

_HEADINGS = {
    "title": "tittel titel otsikko nimeke name navn namn",
    "archive": "arkiv arkisto institution institusjon repository",
    "series": "serie sarja",
    "reference": "referanse referens ref signatur signum arkivreferanse arkivsignatur referenskod shelfmark viite",
    "creator": "author arkivskaper arkivskaber arkivbildare skaper skaber skapare opphav ophav forfatter tekija",
    "period": "periode date dato datum dates year years ar aar artal arstall tid tidsrom tidsrum datering aika vuosi",
    "place": "sted stad ort plats paikka",
    "language": "sprak sprog spraak kieli",
    "kind": "type typ kildetype kalltyp slag art tyyppi",
    "rights": "licence license rettigheter rettigheder rattigheter lisens licens oikeudet",
    "credit": "attribution kreditering kreditt",
    "note": "notes description beskrivelse beskrivning merknad bemaerkning anmarkning kommentar kuvaus",
    "reading": "readby lestav laestaf lastav",
    "script": "skrift skrifttype",
    "access": "tilgang adgang atkomst tillgang paasy",
    "restricted": "restrictedpages closedpages sperredesider spaerredesider sparradesidor",
    "opens": "opening openingdate apnes abnes oppnas sperrettil",
    "slug": "",
    "id": "identifier docid documentid dokumentid identifikator tunnus",
    "manifest": "iiif manifesturl iiifmanifest iiifurl",
}
DESCRIBING = tuple(name for name in _HEADINGS if name not in ("opens", "slug", "id", "manifest"))
ONE_SOURCE_ONLY = ("title", "reference", "slug", "id", "manifest")

HELP = {
    "slug": gettext_noop("Makes all that is named one source, with this name in addresses."),
    "title": gettext_noop("The source's title."),
    "period": gettext_noop("As 1883-1891, 1883–91, ca. 1800 or 12.03.1795."),
    "language": gettext_noop("As da, no or sv. Detected if not given."),
    "access": gettext_noop("public (the default), members, staff, or group and a group's name."),
    "opens": gettext_noop("With the access: the day on which it becomes public, as 2050-01-31."),
    "restricted": gettext_noop(
        "Pages closed beyond the source, as “3-7, 12: staff until 2050-01-31; 20: members”, or none."
    ),
    "archive": gettext_noop("The archive that holds it."),
    "series": gettext_noop("Its series; nested ones with “ / ” between."),
    "reference": gettext_noop("Its reference in the archive."),
    "creator": gettext_noop("Who made it."),
    "place": gettext_noop("The place that it concerns."),
    "kind": gettext_noop("As probate record or newspaper."),
    "rights": gettext_noop("A licence's address, or a statement."),
    "credit": gettext_noop("Shown with every page."),
    "note": gettext_noop("Shown on the source's own page."),
    "reading": gettext_noop("Who read the text: machine or people. Said on every page."),
    "script": gettext_noop(
        "For scans that are read by machine: roman, fraktur or handwriting. Tried out if not given."
    ),
    "manifest": gettext_noop("Shows the transcriptions on the images of this IIIF manifest."),
}

_LANGUAGES = {
    "no": "nor norwegian norsk norska",
    "nb": "nob bokmal",
    "nn": "nno nynorsk",
    "da": "dan danish dansk danska",
    "sv": "swe swedish svensk svenska",
    "fi": "fin finnish finsk finska suomi",
    "se": "sme sami samisk nordsamisk",
    "is": "isl ice icelandic islandsk",
    "de": "deu ger german tysk tyska deutsch",
    "en": "eng english engelsk engelska",
    "fr": "fra fre french fransk franska",
    "la": "lat latin",
}
_READERS = {"machine": "maskin maskine htr ocr", "people": "person human mennesker manniskor manual manuell"}
_SCRIPTS = {
    "roman": "print printed typescript antiqua antikva latin trykk tryk tryck maskinskrift",
    "fraktur": "gothic blackletter gotisk",
    "handwriting": "handwritten handskrift haandskrift",
}
_LONGEST = 2000


FIELD_NAMED = by_synonym(_HEADINGS)


def checked(given: Mapping[str, object]) -> dict[str, str]:
    """The fields under their own names, without the empty ones. Refuses what it does not understand."""
    fields: dict[str, str] = {}
    for heading, value in given.items():
        if not (name := FIELD_NAMED.get(plain(heading))):
            near = get_close_matches(plain(heading), FIELD_NAMED, n=1)
            raise Refusal(
                f"“{heading}” is not a field; "
                + (f"did you mean “{near[0]}”?" if near else f"use {', '.join(_HEADINGS)}")
            )
        if isinstance(value, dict):
            raise Refusal(f'“{heading}” is a table, but must be one text: {heading} = "…"')
        if isinstance(value, list):
            value = (" / " if name == "series" else ", ").join(map(str, value))
        if text := " ".join(str(value).replace("\0", "").split()):
            text = checked_value(name, text)
            if fields.setdefault(name, text) != text:
                raise Refusal(f"“{heading}” gives the {name} a second time; keep one")
    if opens := fields.pop("opens", None):  # As one value, so that closing again never meets an old day of opening.
        if "access" not in fields:
            raise Refusal("a day of opening needs the access that holds until then, given with it")
        fields["access"] = checked_value("access", f"{fields['access']} until {opens}")
    return fields


def checked_value(name: str, text: str) -> str:
    if len(text) > _LONGEST:
        raise Refusal(f"the {name} is {len(text):,} characters long; the limit is {_LONGEST:,}")
    if name == "period":
        try:
            periods.parse(text)
        except periods.PeriodError as error:
            raise Refusal(str(error)) from error
    elif name == "access":
        return str(terms.parse(text))
    elif name == "opens":
        return str(terms.day(text))
    elif name == "restricted":
        return terms.written_ranges(terms.parse_ranges(text)) or terms.NO_RANGES
    elif name == "language":
        return by_synonym(_LANGUAGES).get(plain(text), text.lower() if len(text) <= 3 else text)
    elif name == "reading":
        if not (reader := by_synonym(_READERS).get(plain(text))):
            raise Refusal(f"the reading “{text}” must be machine or people")
        return reader
    elif name == "script":
        if not (script := by_synonym(_SCRIPTS).get(plain(text))):
            raise Refusal(f"the script “{text}” must be roman, fraktur or handwriting")
        return script
    elif name == "slug" and not re.fullmatch(r"[A-Za-z0-9_-]{1,100}", text):
        raise Refusal(f"the slug “{text}” may have only a to z, digits, - and _, and at most 100 of them")
    return text


def merged(descriptions: Mapping[str, Mapping[str, str]]) -> dict[str, str]:
    return {name: value for origin in ORIGINS for name, value in descriptions.get(origin, {}).items()}


def for_reading(descriptions: Mapping[str, Mapping[str, str]]) -> tuple[str, str]:
    """The language and the script that people have given, by which scans are read."""
    given = merged({**descriptions, "detected": {}})
    return given.get("language", ""), given.get("script", "")
