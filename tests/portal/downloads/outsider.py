"""This feature's part of the outsider's walk in test_canaries."""

from portal.downloads.models import Download
from portal.models import User
from search.models import Source
from tests.portal.downloads.fetching import work

_PLANTED = ("av-ansatt", "lukket-siden", "liste")
ADDRESSES = " /downloads/ /downloads/sources/{slug}/ /downloads/sources/{slug}/?page={n} " + " ".join(
    f"/downloads/files/{token}/{act} " for token in _PLANTED for act in ("", "file", "cancel", "mail", "again")
)
SEARCHING_ADDRESSES = " /downloads/results/ "


def plant():
    """Files with closed pages in them: one that is staff's, and two that are as if they had been made while open."""
    staff = User.objects.create(username="nedlaster", is_staff=True)
    closed = {"format": "text", "source_id": Source.objects.get(slug="gjemt-a").id, "first": 1, "last": 1}
    listed = {"format": "csv", "query": "s=felles", "delimiter": ","}
    for token, what in zip(_PLANTED, (closed, closed, listed), strict=True):
        Download.objects.create(token=token, owner=staff, language="en", **what)
    work()
    assert Download.objects.filter(state="ready").count() == 3
    Download.objects.filter(token__in=_PLANTED[1:]).update(owner=None)
