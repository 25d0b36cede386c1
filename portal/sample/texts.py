"""The sample's sources. All are made up, and so is everyone in them.

"{ink|reading}" is a word that the machine has misread. "# " opens a heading, "> " a line set to the right,
and an empty line a paragraph. In a table, " ; " parts the cells and " / " a cell's lines.
"""

from typing import Literal, NamedTuple


class Sample(NamedTuple):
    slug: str
    form: Literal["protocol", "register", "notice", "letter"]
    description: dict[str, str]
    pages: tuple[str, ...]


_PROBATE = (
    """\
# Skifte efter Ole Monsen Haugen
Aar 1883 den 14de Marts blev Skiftesamling
holdt paa Gaarden Haugen i Boet efter afgangne
Gaardbruger Ole Monsen Haugen, som døde den
2den Februar sidstleden, 67 Aar gammel. Retten
betjentes af Sorenskriveren i Søndhordland.

Af Fjælbergs Thinglag mødte Lensmand Chris-
topher Lund med Vidnerne Lars Knudsen Eide
og Tollef Johannesen Sæbø. Enken Gjertrud Lars-
datter var tilstede med antagen Lagværge, og
opgav som den Afdødes Arvinger:

1. Sønnen Mons Olsen, myndig, boer paa Haugen.
2. Datteren Brita Olsdatter, gift med Skipper
Nils Hansen i Haugesund.
3. Sønnen Lars Olsen, 22 Aar, udvandret til
Amerika, hvorfra {første|fsrste} Brev kom ifjor Høst.
4. Datteren Anna Olsdatter, 16 Aar, hjemme.

Derefter foretoges Registrering og Vurdering.""",
    """\
# Boets Eiendele
Gaarden Haugen, Matr. No. 42, Løbe No. 117,
af Skyld 2 Daler 3 Ort, med paastaaende Huse,
Nøst og Andeel i {Qværnen|Qvarnen} ved Elven, vurde-
ret til 3200 Kroner.

En brun Hest, 9 Aar gammel, 180 Kroner.
Fire Kjør og en Qvie, tilsammen 310 Kroner.
Atten Faar og fem Gjeder, 142 Kroner.
En Færing med Seil og Aarer, 45 Kroner.
Sex Sildegarn, noget slidte, 36 Kroner.
En rosemalet Kiste, mærket 1798, 12 Kroner.
Et Stueuhr fra Bergen, 20 Kroner.
Tre {Sølvskeer|Solvskeer} og en Huuspostil, 17 Kroner.

Enken erklærede, at Intet var fordulgt, og be-
gjærede at beholde Sengen og Væven udenfor
Skiftet, hvilket Arvingerne samtykkede i.
Som Værge for den umyndige Datter Anna
beskikkedes Morbroderen Peder Larsen fra Etne.""",
    """\
# Gjæld og Udlodning
Aar 1884 den 9de Juni blev Skiftet atter fore-
taget paa Thingstedet. Der fremlagdes Udskrift af
Fjælbergs Thinglags Pantebog, hvorefter Gaarden
er beheftet til Hypothekbanken for 800 Kroner.

Kjøbmand Johan Meyer i Bergen fordrede for
Meel, Salt og Hamp 96 Kroner. Skatterestancer af
Fjælbergs Thinglag udgjorde 14 Kroner. Begra-
velsens Omkostninger ansattes til 60 Kroner.

Ældste Søn Mons Olsen {Haugen|Hougen} overtager Gaar-
den efter Aasædesretten, mod at svare sin Moder
Gjertrud Larsdatter aarligt Kaar: to Tønder
Havre, fire Tønder Poteter og Foder til en Ko.
Arven efter Ole Monsen til den fraværende Søn
Lars indsættes i Etne Sparebank.

Saaledes sluttet. Oplæst og vedtaget.
> H. Krog, Sorenskriver
> Lars Knudsen Eide""",
)

_REGISTER = (
    """\
# Fødte Mandkiøn i Vejlby Sogn 1824
No. ; Født ; Barnets Navn ; Forældrenes Navn, Stand og Bopæl ; Faddernes Navne
1 ; 9de Januar ; Jens Sørensen ; Gaardmand Søren Rasmussen og / Maren Jensdatter i Vejlby ; Niels Jensen, Skejby / Pigen Ane Pedersdatter
2 ; 21de Februar ; Rasmus Nielsen ; Huusmand Niels Christensen og / Karen Rasmusdatter i Egaa ; Smeden Peder Holm / Mette {Kirstine|Kirsline} Bech
3 ; 3die April ; Christopher Bech ; Skoleholder Anders Bech og / Mette Kirstine Lassen i Vejlby ; Kiøbmand Hans Friis / af Aarhuus
4 ; 17de Juni ; Peder Mikkelsen ; Fisker Mikkel Pedersen og / Dorthe Olesdatter ved Stranden ; Søren Rasmussen og / Maren Jensdatter
5 ; 30te August ; Ole Hansen ; Væver Hans Olesen og / Giertrud Lauridsdatter i Vejlby ; Ole Hansen, Lystrup / Birthe Nielsdatter
6 ; 12te November ; Laurids Jensen ; Indsidder Jens Lauridsen og / Ane Marie {Sørensdatter|Sorensdatter} ; Mølleren Jacob Due / Karen Rasmusdatter""",
    """\
# Fødte Qvindekiøn i Vejlby Sogn 1825
No. ; Født ; Barnets Navn ; Forældrenes Navn, Stand og Bopæl ; Faddernes Navne
1 ; 2den Februar ; Ane Pedersdatter ; Smed Peder Holm og / Birthe Nielsdatter i Vejlby ; Maren Jensdatter / Skoleholder Anders Bech
2 ; 14de Marts ; Karen Jacobsdatter ; Møller Jacob Due og / Else Margrethe Friis i Egaa ; Madam Friis af Aarhuus / Niels Christensen
3 ; 8de Mai ; Maren Nielsdatter ; Gaardmand Niels Jensen og / Johanne {Thomasdatter|Thornasdatter} i Skejby ; Søren Rasmussen / Dorthe Olesdatter
4 ; 26de Juli ; Sophie Amalie ; Matros Christen Bager, nu i / Kiøbenhavn, og Inger Madsdatter ; Væver Hans Olesen / Giertrud Lauridsdatter
5 ; 1ste October ; Kirsten Sørensdatter ; Gaardmand Søren Rasmussen og / Maren Jensdatter i Vejlby ; Fisker Mikkel Pedersen / Ane Marie Sørensdatter
6 ; 19de December ; Mette Olesdatter ; Huusmand Ole Hansen og / Bodil Eriksdatter i Lystrup ; Jens Lauridsen / Mette Kirstine Lassen""",
)

_NOTICE = (
    """\
# Kungörelse.
Sedan förlidet års missväxt försatt många hushåll inom
Wermlands län i stor nöd, warder härmed allmänheten
till efterrättelse kungjordt, att spannmål till utsäde
kommer att utlemnas från kronomagasinet i Carlstad
Måndagen den 20 April, från klockan 8 förmiddagen.

Hwar och en, som önskar deraf komma i åtnjutande,
bör medföra bewis af {presterskapet|presterskapct} i sin socken. Hem-
mansegaren Anders Persson i Grums och enkan Chris-
tina Olsdotter i Kil hafwa åtagit sig att mottaga an-
mälningar från torpare och backstugusittare.

Den spannmål, som ankommit med ångfartyg från
Götheborg, samt 200 tunnor hafre, skänkta af wänner
i Christiania och Bergen, fördelas utan betalning
bland de {fattigaste|sattigaste}. Hwilket från predikstolarne uppläses.

> Carlstad i Landskansliet den 3 April 1868.
> Carl Gustaf Lindqwist.""",
)

_LETTER = (
    """\
> Decorah, Iowa, anden Juledag
Kjære Moder og Søskende!

Jeg vil nu fatte Pennen og lade Eder vide,
at jeg er frisk og har det godt. Reisen fra
Bergen tog os sytten Dage, og mange vare
søsyge. Jeg tjener nu hos en Farmer fra
Etne og faar atten Dollars om Maaneden.

Her er Jorden sort og uden Steen, men jeg
længes ofte hjem til Haugen og til Fjorden.
Hils Mons og Brita, og siig til lille Anna,
at jeg skal sende hende et {Silketørklæde|Silketorklade}.

> Eders hengivne Søn
> Lars Olsen Haugen""",
)

_COMMON = {
    "archive": "Sample",
    "note": "This source is made up, to show how the portal works. The pages were drawn by a program, "
    "and none of the people in them have lived.",
}

SAMPLES = (
    Sample(
        "sample-fjelberg-1883",
        "protocol",
        {
            "title": "Skifteprotokoll for Fjelberg (made up)",
            "period": "1883-1884",
            "language": "no",
            "place": "Fjelberg",
        }
        | {"series": "Probate records", "kind": "Probate record", **_COMMON},
        _PROBATE,
    ),
    Sample(
        "sample-vejlby-1824",
        "register",
        {"title": "Kirkebog for Vejlby sogn (made up)", "period": "1824-1825", "language": "da", "place": "Vejlby"}
        | {"series": "Parish registers", "kind": "Parish register", **_COMMON},
        _REGISTER,
    ),
    Sample(
        "sample-karlstad-1868",
        "notice",
        {"title": "Kungörelse om utsäde (made up)", "period": "3 April 1868", "language": "sv", "place": "Karlstad"}
        | {"series": "Notices and letters", "kind": "Printed notice", **_COMMON},
        _NOTICE,
    ),
    Sample(
        "sample-amerikabrev",
        "letter",
        {"title": "Amerikabrev fra Lars Olsen Haugen (made up)", "language": "no", "place": "Decorah"}
        | {"series": "Notices and letters", "kind": "Letter", **_COMMON},
        _LETTER,
    ),
)
