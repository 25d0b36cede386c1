"""Makes the vocabulary equal to the one that a rebuild has gathered, a stretch at a time, while readers use it."""

from search import database
from search.models import Equivalence, FreshSpelling
from search.spellings import learning

_AT_ONCE = 10_000
_RECOUNTED_AT_ONCE = 2000
_LAST_FORM = chr(0x10FFFF)
_IS_DOUBTFUL = "(is_doubtful OR source_id NOT IN (SELECT id FROM search_source))"
_COPY = """
    INSERT INTO search_spelling AS s (form, key, pages, rules, source_id)
    SELECT form, key, pages, rules, source_id FROM search_freshspelling fresh WHERE {} AND NOT EXISTS (
        SELECT FROM search_spelling old WHERE old.form = fresh.form AND (old.key, old.pages, old.rules, old.source_id)
            IS NOT DISTINCT FROM (fresh.key, fresh.pages, fresh.rules, fresh.source_id) OFFSET 0)
    ON CONFLICT (form) DO UPDATE
    SET key = excluded.key, pages = excluded.pages, rules = excluded.rules, source_id = excluded.source_id
"""
_STRETCH = "form > %(after)s AND form <= %(last)s"


def renew(after: str) -> tuple[str | None, int]:
    """Returns the last form of the stretch, or None at the end; and its length. Doubtful forms stay as they are."""
    with learning.new_epoch():
        following = FreshSpelling.objects.filter(form__gt=after).order_by("form").values_list("form", flat=True)
        forms = list(following[:_AT_ONCE])
        last = forms[-1] if len(forms) == _AT_ONCE else None
        stretch = {"after": after, "last": last or _LAST_FORM}
        database.rows(_COPY.format(f"{_STRETCH} AND NOT {_IS_DOUBTFUL}"), stretch)
        database.rows(
            f"""DELETE FROM search_spelling s WHERE {_STRETCH}
                AND NOT EXISTS (SELECT FROM search_freshspelling WHERE form = s.form OFFSET 0)""",
            stretch,
        )
        if last is None:
            for equivalence in Equivalence.objects.all():  # Their keys may have changed too.
                equivalence.save()
    return last, len(forms)


def settle_doubts() -> None:
    """Once the new index is live, it says who may see the forms of pages closed, masked or removed meanwhile."""
    doubtful = [form for (form,) in database.rows(f"SELECT form FROM search_freshspelling WHERE {_IS_DOUBTFUL}")]
    for start in range(0, len(doubtful), _RECOUNTED_AT_ONCE):
        forms = doubtful[start : start + _RECOUNTED_AT_ONCE]
        with learning.new_epoch():
            database.rows(_COPY.format("form = ANY(%s::text[])"), [forms])
            learning.recount(forms)
    learning.forget_removed_sources()
