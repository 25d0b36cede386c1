"""Lets any reader say that too little or too much is hidden on a page."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from indexer.classifying import applying as classes
from indexer.models import MaskReport
from portal.accounts import throttling
from search.gate import reader_of
from search.models import Page

_MOST_AN_HOUR = 30


class _ReportForm(forms.ModelForm[MaskReport]):
    kind = forms.ChoiceField(choices=MaskReport.Kind, widget=forms.RadioSelect)

    class Meta:
        model = MaskReport
        fields = ["kind", "comment"]
        widgets = {"comment": forms.Textarea({"rows": 4})}


@never_cache
def send(request: HttpRequest, page_id: int) -> HttpResponse:
    page = get_object_or_404(reader_of(request).pages().select_related("source"), id=page_id)
    form = _ReportForm(request.POST if request.method == "POST" else None, instance=MaskReport(page=page))
    if (is_valid := form.is_valid()) and throttling.admit(request, "report", most=_MOST_AN_HOUR, seconds=3600):
        form.save()
        classes.ask(Page.objects.filter(id=page.id))
        return redirect(f"{request.path}?sent=1")
    context = {"page": page, "form": form, "is_throttled": is_valid, "is_sent": "sent" in request.GET}
    return render(request, "review/report.html", context, status=429 if is_valid else 200)
