"""Staff's queue: readers' suggestions, corrections that have lost their lines, and who is trusted."""

from django.contrib import messages
from django.contrib.auth.models import Permission
from django.db.models import Count, F, Max, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from indexer.correcting import acts, reloading
from indexer.correcting.models import Correction
from portal.correcting.entries import number, visible
from portal.correcting.history import listed
from portal.models import User
from portal.review.guard import for_staff
from search.gate import Reader, reader_of

State = Correction.State
_MOST_AT_ONCE = 20


def suggestions(reader: Reader) -> QuerySet[Correction]:
    return visible(reader).filter(state=State.PENDING, line__is_adrift=False).order_by("id")


def adrift(reader: Reader) -> QuerySet[Correction]:
    """Of each line without a place, what it read last, and what has been suggested for it."""
    on_them = Correction.objects.filter(line__in=reloading.to_review())
    last = (
        on_them.filter(state=State.PUBLISHED)
        .exclude(line__text=F("line__original"))
        .order_by("line", "-decided")
        .distinct("line")
    )
    wanted = Q(id__in=last.values("id")) | Q(id__in=on_them.filter(state=State.PENDING).values("id"))
    return visible(reader).filter(wanted).order_by("line__sheet", "line__index", "id")


@for_staff
def queue(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        _act(request)
        return redirect(request.get_full_path())
    reader, chosen = reader_of(request), request.GET.get("list", "")
    lists = {"suggestions": suggestions(reader), "adrift": adrift(reader)}
    trusted = _permission().user_set.order_by("username")
    context: dict[str, object] = {"counts": {name: found.count() for name, found in lists.items()}}
    if chosen == "trusted":
        published = Q(corrections__state=State.PUBLISHED)
        context["trusted"] = trusted.annotate(
            published=Count("corrections", filter=published), last=Max("corrections__made")
        )
    else:
        chosen = chosen if chosen in lists else "suggestions"
        context |= listed(request, lists[chosen])
    return render(request, "correcting/queue.html", context | {"chosen": chosen})


def _permission() -> Permission:
    return Permission.objects.get(content_type__app_label="indexer", codename="publish_correction")


def _act(request: HttpRequest) -> None:
    act = request.POST.get("act")
    if act == "distrust":
        if user := User.objects.filter(id=number(request.POST.get("user")) or 0).first():
            user.user_permissions.remove(_permission())
            messages.success(request, _("Corrections by %(name)s now wait for review.") % {"name": user.username})
        return
    ids = [number(one) or 0 for one in request.POST.getlist("correction")[:_MOST_AT_ONCE]]
    done = 0
    for correction in visible(reader_of(request)).filter(id__in=ids).order_by("id"):
        assert correction.line.sheet.page
        corrector = acts.Corrector(correction.line.sheet.page, request.user)
        try:
            if act in ("approve", "trust"):
                corrector.approve(correction)
                done += 1
            elif act == "reject":
                corrector.decline(correction, State.REJECTED)
                messages.success(request, _("It is set aside."))
        except acts.Unchanged:
            messages.info(request, _("Someone has dealt with this suggestion already."))
        except acts.Refused:
            messages.error(request, _("A suggestion no longer fits its line. Edit it, or reject it."))
        if act == "trust" and (author := correction.author):
            author.user_permissions.add(_permission())
            messages.success(request, _("%(name)s can now publish without review.") % {"name": author.username})
    if done:
        said = ngettext("%(count)d suggestion is approved.", "%(count)d suggestions are approved.", done)
        messages.success(request, said % {"count": done})
