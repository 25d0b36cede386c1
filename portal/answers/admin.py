from typing import Any

from django.contrib import admin
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from portal.admin.common import StaffAdmin
from portal.answers import conversations, showing
from portal.answers.models import Turn
from search.gate import Reader


@admin.register(Turn)
class RatedAnswerAdmin(StaffAdmin):
    """Staff see only what readers have rated, and not who asked."""

    list_display = ["asked", "rating", "comment", "time"]
    list_filter = ["rating", "time"]
    search_fields = ["question", "comment"]
    ordering = ["-time"]
    fields = readonly_fields = ("question", "answered", "rating", "comment", "time")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Turn]:
        return super().get_queryset(request).exclude(rating="")

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        counts = dict(self.get_queryset(request).order_by().values_list("rating").annotate(Count("id")))
        title = _("Rated answers: %(good)s helpful, %(bad)s not") % {"good": 0, "bad": 0, **counts}
        return super().changelist_view(request, {"title": title})

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Turn]) -> None:
        conversations.forget_ratings(queryset)

    def delete_model(self, request: HttpRequest, obj: Turn) -> None:
        conversations.forget_ratings(Turn.objects.filter(id=obj.id))

    @admin.display(description=_("question"))
    def asked(self, turn: Turn) -> str:
        return Truncator(turn.question).chars(120)

    @admin.display(description=_("Answer"))
    def answered(self, turn: Turn) -> str:
        return render_to_string("answers/for_staff.html", {"shown": showing.shown([turn], Reader(is_staff=True))[0]})

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_change_permission = has_add_permission
