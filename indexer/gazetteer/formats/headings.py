"""Recognises the headings of an archive's own sheets of places, and of registers."""

import re
from collections.abc import Iterator

from indexer.describing import tables, words
from indexer.gazetteer.records import Refuse
from indexer.limits import Refusal

# Where several columns mean the same, the one whose heading comes first here is read.
_SYNONYMS = {
    "orgnr": "organisasjonsnummer organisationsnummer cvr cvrnummer cvrnr orgnummer organisationnumber",
    "id": "identifier identifikator stedsnummer ssrid personid kode code viaf nr lopenr lopenummer",
    "name": "navn namn nimi stedsnavn stadnamn stednavn ortnamn placename"
    " fulltnavn fullname personnavn foretaksnavn firmanavn firma",
    "farm": "gardsnavn gardsnamn gardnavn gaardsnavn gaardnavn farmname eiendom ejendom hemman gard gaard",
    "holding": "bruksnavn bruksnamn bruk",
    "surname": "etternavn etternamn efternavn efternamn slektsnavn lastname familyname",
    "given": "fornavn fornamn forenamn firstname givenname givennames forename",
    "others": "othernames othername alternativenames alternatenames altnames aliases alias variants varianter"
    " andrenavn andrenamn andranamn alternativenavn alternativnavn alternativtnavn alternativanamn navnevarianter"
    " navneformer skrivemater stavemater spellings",
    "older": "oldnames oldname historicalnames gamlenavn gammeltnavn eldrenavn aldrenamn tidligerenavn historiskenavn",
    "kind": "type typ art slag kategori category stedstype navneobjekttype",
    "lat": "latitude breddegrad bredde latitud breddgrad nord north northing nordkoordinat norr n y utmnord utmn utmy",
    "lon": "longitude lng long lengdegrad lengde laengdegrad langdegrad longitud ost aust east easting ostkoordinat"
    " e o x utmost utme utmo utmx",
    "position": "koordinater koordinatar koordinat coordinates posisjon latlon latlng",
    "zone": "utmzone utmsone sone zon epsg srid koordsys koordinatsystem crs",
    "parish": "sogn sokn socken forsamling prestegjeld praestegjeld",
    "municipality": "kommune kommun kommunenavn herred herad kunta forretningsadressekommune"
    " beliggenhetsadressekommune postadressekommune",
    "place": "sted stad ort bosted bustad residence by forretningsadressepoststed poststed fodested birthplace",
    "region": "fylke county amt lan fylkesnavn",
    "country": "land landkode countrycode",
    "gnr": "gardsnummer gardsnr gaardsnummer gnrbnr matrikkelnummer matrikkelnr matrnr farmnumber",
    "bnr": "bruksnummer bruksnr",
    "population": "folketall folketal innbyggere befolkning invanare",
    "born": "fodt fodd fodselsar fodselsaar fodselsdato fodelsear birth birthyear birthdate yearofbirth dateofbirth",
    "died": "dod dodsar dodsaar dodsdato death deathyear deathdate yearofdeath dateofdeath",
    "life": "levetid levear leveaar levnadsar years dates lifespan",
    "founded": "stiftelsesdato stiftet grunnlagt grundlagt grundad etablert established",
    "dissolved": "slettedato nedleggelsesdato nedlagt opplost",
    "url": "uri lenke link lank hjemmeside website",
    "note": "merknad notat kommentar beskrivelse description yrke occupation stilling organisasjonsformbeskrivelse",
}
_MEANINGS = words.by_synonym(_SYNONYMS)
_TURNS = {word: turn for turn, word in enumerate(_MEANINGS)}
_WHOLE_NUMBER = re.compile(r"^(\d+)\.0$")
_REMARK = re.compile(r"(?i)\(.*\)|\[.*\]|wgs ?84|euref ?89|(?:utm)?[ _]?(?<!\d)3[2-5](?!\d)")


def columns(headings: tables.Cells) -> dict[str, int]:
    plain = [words.plain(_REMARK.sub("", tables.text(heading))) for heading in headings]
    known = sorted((_TURNS[word], index, word) for index, word in enumerate(plain) if word in _MEANINGS)
    return {_MEANINGS[word]: index for _, index, word in reversed(known)}


def rows(table: tables.Table, refuse: Refuse) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's filled cells, by what their headings mean."""
    meanings, width = columns(table.headings), len(table.headings)
    repeated = {name: tables.text(table.headings[index]) for name, index in meanings.items()}
    for number, cells in table.rows:
        texts = ((name, tables.text(cells[index])) for name, index in meanings.items() if index < len(cells))
        given = {name: _tidied(text) for name, text in texts if text}
        if any(map(tables.text, cells[width:])):
            cause = "it has more cells than there are headings; a cell with the separator in it needs quotes"
            refuse(f"row {number}", cause)
        elif given and given != repeated:
            yield number, given


def _tidied(text: str) -> str:
    return _WHOLE_NUMBER.sub(r"\1", " ".join(text.replace("\0", "").split()))


def other_names(given: dict[str, str], separators: str) -> list[str]:
    names = re.split(f"[{separators}]", f"{given.get('others', '')}|{given.get('older', '')}")
    return [name.strip() for name in names if name.strip()]


class Codes:
    """What tells each row from the others, so that it keeps its id when the file is corrected."""

    def __init__(self) -> None:
        self._seen: dict[str, list[int]] = {}

    def of(self, identifier: str, description: str, given: dict[str, str]) -> str:
        code, content = identifier or description, hash(tuple(given.items()))
        if len(code) > 500:
            raise Refusal("its name or id is too long")
        same = self._seen.setdefault(code, [])
        if content not in same:
            if identifier and same:
                raise Refusal(f"an earlier row has the id {identifier} too")
            same.append(content)
        return f"{code} #{turn + 1}" if (turn := same.index(content)) else code
