"""The Atom feed of a reader's new hits: one entry each time that a search has found some."""

import re
from itertools import groupby
from operator import attrgetter
from uuid import NAMESPACE_URL, uuid5

from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.feedgenerator import Atom1Feed
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from iiif import addresses
from portal.branding import looks
from portal.notebook.alerts.news import News
from portal.notebook.models import Hit, Notebook
from search.gate import reader_for

_MOST_ENTRIES = 200
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def address(notebook: Notebook) -> str:
    return addresses.absolute(reverse("notebook-feed", args=[notebook.feed_secret])) if notebook.feed_secret else ""


def of(notebook: Notebook) -> Atom1Feed:
    reader, site = reader_for(notebook.owner), addresses.absolute(reverse("notebook"))
    feed = Atom1Feed(
        _("New hits for your searches"),
        site,
        "",
        language=get_language(),
        author_name=looks.current().name,
        feed_url=address(notebook),
        feed_guid=uuid5(NAMESPACE_URL, f"{site}{notebook.pk}").urn,
    )
    hits = Hit.objects.filter(watch__entry__notebook=notebook)
    if not (times := list(hits.order_by("-found").values_list("found", flat=True).distinct()[:_MOST_ENTRIES])):
        return feed
    for entry in notebook.entries.filter(id__in=hits.filter(found__gte=times[-1]).values("watch")):
        news = News(entry, reader)
        for found, own in groupby(news.standing(found__gte=times[-1]), attrgetter("found")):
            notice = news.notice(list(own))
            feed.add_item(
                _NOT_IN_XML.sub(" ", notice.title),
                notice.address,
                _NOT_IN_XML.sub(" ", render_to_string("notebook/feed_entry.html", {"notice": notice})),
                unique_id=uuid5(NAMESPACE_URL, f"{notice.address}{found.isoformat()}").urn,
                updateddate=found,
            )
    feed.items.sort(key=lambda item: item["updateddate"], reverse=True)
    return feed
