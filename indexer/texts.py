"""Writes a page's served text, and with it the rows of its mentions, so that neither outlives a mask or a reload."""

from collections import Counter

from indexer.registers import following, forms
from indexer.serving import Served
from search.models import Mention, Text


def write(page_id: int, served: Served) -> None:
    following.before_writing(page_id, served.stored.packed)
    Text.objects.filter(page=page_id).update(**served.stored._asdict())
    forms.follow(page_id)
    Mention.objects.filter(page=page_id).delete()
    counts = Counter(
        (one.name, one.type, one.text, one.key, one.pin.place_id if one.pin else None, one.entry_id)
        for one in served.named
    )
    Mention.objects.bulk_create(
        Mention(page_id=page_id, name=name, type=type, text=text, key=key, count=count, place_id=place, entry_id=entry)
        for (name, type, text, key, place, entry), count in counts.items()
    )
