"""Finds the names, numbers and dates of a text that are not in what it cites. The lists are model-written."""

from collections import Counter
from collections.abc import Sequence

from portal.answers import tokens
from portal.answers.tokens import Token
from search import folding
from search.spellings import keys, lexicon, names, patronymics

_ENGLISH = frozenset(
    """the a an of was were is are and that with by from he she they it had his her in on to""".split()
)
_NORDIC = frozenset(
    """og och en et ett det den de er är var av af som på til till med han hun hon ble blev at att""".split()
)
_OTHER_OPENERS = """according after also another as at before both but during for here however if no not one only some
    their then there these this those when while you your we our all many most several each its i ifølge ifølgje enligt
    etter efter før före fra från ved vid under over över om men der her här där da då når när dette detta denne
    denna disse dessa ingen noen nogle några mange många flere flera alle alla også också deres deras hennes
    hendes man du vi hver varje ei ein dei mens medan hvis för yes ja nei nej later senere senare among blant blandt
    bland since siden sedan because fordi eftersom about omkring between mellom mellem mellan
    what who whom whose where why how which did do does can could would should will has have shall
    hva hvad vad kva hvem vem kven hvor kvar vart hvorfor varför kvifor hvordan hvorledes hur korleis hvornår hvilken
    hvilket hvilke vilken vilket vilka har hadde havde hade kan kunne kunde vil vill ville skal ska skulle må måtte
    mener menar mente tenker tænker tänker ønsker gjelder gælder gäller finnes findes finns fantes fanns fikk fik fick
    står sier siger säger vet blir bliver"""
_OPENERS = _ENGLISH | _NORDIC | set(_OTHER_OPENERS.split())
_WITHIN_A_DATE = frozenset(["of", "the", "den", "de", "d", "i", "år", "aar", "anno", "ao"])
_EVERYDAY = 5.0
# Ordinary words that look like a given name or a patronymic.
_LIKE_A_NAME = frozenset(
    """per mat sak an endre ændre kalle klass klassen hagen stein sten bjørn björn andres lave anti kristen matt just
    även mina klara berätta rätta heta sanna tomma tron nice mass guest math persons""".split()
)


def unsupported(text: str, cited: Sequence[str], questions: Sequence[str]) -> list[str]:
    """The parts of a name or a date must stand together there too, so two people cannot be made into a third."""
    forms = folding.cut(text)
    is_english = sum(form in _ENGLISH for form in forms) > sum(form in _NORDIC for form in forms)
    own, theirs = tokens.read(text, is_english=is_english), [tokens.read(one, is_cited=True) for one in cited]
    their_numbers, their_keys = [run for one in theirs for run in _runs_of_numbers(one)], list(map(_keys, theirs))
    missing = [run for run in _runs_of_numbers(own) if not any(_is_within(run, other) for other in their_numbers)]
    asked = {
        token.form
        for question in questions
        for token in tokens.read(question)
        if token.written.istitle() and not token.may_open_a_sentence
    }
    for run in _runs_of_names(own, asked - _OPENERS, is_english=is_english):
        if not any(places_of(_keys(run), other) for other in their_keys):
            missing.append(run)
    return [" ".join(token.written for token in run) for run in missing]


def places_of(wanted: list[str], among: list[str]) -> list[int]:
    return [n for n, one in enumerate(among) if wanted and one == wanted[0] and among[n : n + len(wanted)] == wanted]


def _runs_of_numbers(every: list[Token]) -> list[list[Token]]:
    telling, runs = [token for token in every if token.form not in _WITHIN_A_DATE], [list[Token]()]
    for n, token in enumerate(telling):
        if not token.value or _is_whole(runs[-1], telling[n : n + 2]):
            runs.append([])
        if token.value:
            runs[-1].append(token)
    return list(filter(None, runs))


def _is_whole(run: list[Token], coming: list[Token]) -> bool:
    """A date ends with its year, or with a month that has its day; unless it opens with the year."""
    if not (run and " " in coming[0].gap):
        return False
    if run[-1].is_year:
        return len(run) > 1 or not any(one.is_month for one in coming)
    return (
        run[-1].is_month and len(run) > 1 and run[-2].value.isdecimal() and not (run[-2].is_year or coming[0].is_year)
    )


def _is_within(run: list[Token], other: list[Token]) -> bool:
    """A month, a weekday and a year may stand anywhere in it. Other numbers must keep their order."""
    own, theirs = ((one.value for one in some if one.value[0].isdecimal() and not one.is_year) for some in (run, other))
    return Counter(one.value for one in run) <= Counter(one.value for one in other) and (
        len(run) == 1 or all(value in theirs for value in own)
    )


def _runs_of_names(every: list[Token], asked: set[str], *, is_english: bool) -> list[list[Token]]:
    forms, runs, follows = [token.form for token in every], list[list[Token]](), False
    for token, common in zip(every, lexicon.commonness(forms), strict=True):
        if token.value and not (token.written.istitle() and _is_a_persons(token.form) and not is_english):
            is_name = False
        elif token.written.islower():
            is_everyday = common[3] >= _EVERYDAY if is_english else min(common[:3]) >= _EVERYDAY
            is_name = token.form in asked or (
                not is_everyday and token.form not in _LIKE_A_NAME and _is_a_persons(token.form)
            )
        elif token.may_open_a_sentence:  # Here any word has a capital.
            is_name = token.form not in _OPENERS
        else:
            is_name = token.written != "I"
        if is_name and follows and token.gap in (" ", "-"):
            runs[-1].append(token)
        elif is_name:
            runs.append([token])
        follows = is_name
    return runs


def _is_a_persons(form: str) -> bool:
    name = patronymics.parse(form)
    own, father = keys.plain_of_forms([form, name.father if name else ""])
    return bool(names.of_name(own).close or names.of_father(father).close)


def _keys(run: list[Token]) -> list[str]:
    """The same for a name's old spellings and its genitive. But "han" and "hans" do not bear out a Hans."""
    plain = keys.plain_of_forms([token.form for token in run])
    return [
        "" if token.written == "hans" else key if names.of_name(key).close else key.removesuffix("s")
        for token, key in zip(run, plain, strict=True)
    ]
