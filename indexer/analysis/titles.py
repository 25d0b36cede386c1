"""A person's name without the titles before it. The lists are model-written."""

import re

from indexer.analysis.entities import PERSON

_PARTICLES = {
    "von",
    "v.",
    "van",
    "af",
    "av",
    "de",
    "der",
    "den",
    "la",
    "le",
    "du",
    "zu",
    "bin",
    "al",
    "ibn",
    "da",
    "son",
}
_TITLE = re.compile(
    r"(?:hrr?|herr(?:ar)?|fru|frk|fröken|mamsell|jungfru|mada?me?|d:?r|prof|mag|past|kapt|handl|mr|mrs|sir|lord"
    r"|gref?[vw]e|baron|furste?|prins|(?:k[ou]n|kon)u?n?g|drottning|bonden|hustrun?|drängen|pigan?|sonen|dottern|inhyses"
    r"|\w*(?:[eä]nkan?|herre|herden?|mästaren?|rådet|(?:stats|hof|lands|kansli|kommerse)råd|nären?|[td]ören?|nör(?:en)?|ministern?|general|öf?[vw]ersten?"
    r"|löjtnant|kapten|major|konsul|biskop|prost|soldat|student|magister|fogden?|chefen|ssorn?|(?:[ck]|na|ra)torn?(?<!viktor)(?<!victor)(?<!hector)|pastorn?)"
    r"|\w{3,}(?:aren|anden|mannen|innan|skan|isten|enten|anten|eten|aten|onen|alen))[.,]?",
    re.IGNORECASE,
)


def bare_name(text: str, kind: str = PERSON) -> str:
    """In old Swedish a person's mention includes the title: "hofrättsrådet J. E. Heikel" gives "J. E. Heikel"."""
    words = text.split()
    if kind != PERSON or len(words) < 2:
        return text
    start = 0
    for n, word in enumerate(words[:-1]):
        is_small = word.islower() and word not in _PARTICLES and any(later[0].isupper() for later in words[n + 1 :])
        # After one title, all up to the last small word is more of it: "läraren vid Åbo gymnasium herr Ek".
        if (is_small and (start or not n)) or (n == start and _TITLE.fullmatch(word)):
            start = n + 1
    return " ".join(words[start:])
