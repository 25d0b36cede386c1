"""A member has kept, opened and been told of every page, as if all had been open once."""

from django.utils import timezone

from portal.models import User
from portal.notebook.models import Entry, Hit, List, Notebook, Opened, Watch
from search.models import Page

ADDRESSES = """
    /notebook/ /notebook/?find=kanar /notebook/?find=gjem /notebook/?list=1 /notebook/clip/{id}
    /notebook/{n}/ /notebook/{n}/delete/ /notebook/{n}/hits/ /notebook/move/ /notebook/export/ /account/delete/
    /notebook/lists/new/ /notebook/lists/1/ /notebook/lists/1/delete/ /notebook/settings/ /notebook/settings/switch/
    /notebook/feed/secret /notebook/confirm/x/ /notebook/unsubscribe/x/
"""
SEARCHING_ADDRESSES = " /notebook/save/ "


def plant():
    member, now = User.objects.get_or_create(username="member")[0], timezone.now()
    notebook = Notebook.objects.create(owner=member, feed_secret="secret")
    own = List.objects.create(id=1, notebook=notebook, name="Min liste")
    search = Entry.objects.create(id=1, notebook=notebook, list=own, query="s=felles")
    watch = Watch.objects.create(entry=search, old_pages=[], round=0, rights="")
    for number, page in enumerate(Page.objects.order_by("source", "number"), 2):
        Entry.objects.create(id=number, notebook=notebook, list=own, page_id=page.id, note="Min note")
        Hit.objects.create(watch=watch, page=page, found=now)
        Opened.objects.create(owner=member, page=page, day=now.date())
