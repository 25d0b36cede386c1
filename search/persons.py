"""The search for a person: person(Ole, Monsen, Haugen)."""

from django.utils.translation import gettext as _

from search.query import MOST_NEAR_WORDS, All, Condition, HasTable, Near, Node, OneOf, Phrase, Query, QueryError, Word
from search.spellings import keys, names, patronymics

# How many other words may stand between the given name and each of these.
_SURNAME, _FATHER, _PLACE = 3, 12, 20


def query(fields: list[list[Word]]) -> Query:
    given, surname = fields[0], fields[1] if len(fields) > 1 else []
    place = [word for field in fields[2:] for word in field]
    if not (given and surname):
        raise QueryError(_("A person needs a given name and a patronymic or surname: person(Ole, Monsen, Haugen)."))
    if len(surname) == 2 and (joined := patronymics.joined(surname[0].form, surname[1].form)):
        surname = [Word(joined)]
    if len(given + surname) >= MOST_NEAR_WORDS:
        complaint = _("Give at most %(most)s names of a person. Middle names need not be given.")
        raise QueryError(complaint % {"most": MOST_NEAR_WORDS - 1})
    named = Near((*given, *surname), _SURNAME)
    # A baptism has the child's given name alone, beside the father's.
    root: Node = OneOf((named, *(Near((*given, father), _FATHER) for father in _fathers(surname[0].form))))
    if not place:
        return Query(root, (named, All((named, HasTable()))))
    at_place = Near((*given, *surname, place[0]), _PLACE)
    # In a table, a farm is often written once for all who live there.
    is_near = OneOf((Near((given[0], place[0]), _PLACE), HasTable()))
    return Query(
        All((root, Phrase(tuple(place)), Condition(is_near, holds=True))), (at_place, All((at_place, HasTable())))
    )


def _fathers(surname: str) -> list[Word]:
    if not (surname.replace(patronymics.JOINER, "").isalpha() and (name := patronymics.parse(surname))):
        return []
    [key] = keys.plain_of_forms([name.father])
    known = names.of_father(key).close
    own = [one for one in known if keys.plain_of_forms([patronymics.genitive(one)]) == [key]]
    return list(map(Word, own[:1] or (name.father, name.father[:-1], name.father[:-1] + "e")))
