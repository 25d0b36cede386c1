"""Staff's classifiers of text: their examples, their training and their figures."""

from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from indexer.classifying import acts
from indexer.classifying.models import Classifier
from indexer.limits import Refusal
from indexer.work import queue
from portal.api.analysing import is_taken
from portal.classifying import labelling
from portal.review import posting
from portal.review.guard import for_staff
from search.models import Work

_LIGHT = Classifier.objects.defer("trained", "in_use", "pages_learned")


class _NewForm(forms.ModelForm[Classifier]):
    class Meta:
        model = Classifier
        fields = ["name", "purpose"]

    def clean_name(self) -> str:
        if is_taken(name := str(self.cleaned_data["name"])):
            raise forms.ValidationError(_("That name is taken. Choose another."))
        return name


@for_staff
def overview(request: HttpRequest) -> HttpResponse:
    form = _NewForm(request.POST or None)
    if form.is_valid():
        return redirect("classifier", form.save().name)
    context = {"form": form, "classifiers": _LIGHT.annotate(size=Count("examples")).order_by("name")}
    return render(request, "classifying/overview.html", context, status=400 if form.errors else 200)


@for_staff
def edit(request: HttpRequest, name: str) -> HttpResponse:
    classifier = get_object_or_404(_LIGHT, name=name)
    if request.POST.get("act") == "remove":
        acts.remove(classifier)
        return redirect("classifiers")
    if request.method == "POST":
        try:
            _act(request, classifier)
        except Refusal as refusal:
            messages.error(request, " ".join([_("Nothing was saved."), capfirst(str(refusal))]))
        return redirect("classifier", name)
    stored, work = Classifier.objects.filter(id=classifier.id), {"page_id": classifier.id, "stage": Work.Stage.TRAIN}
    context = {
        "classifier": classifier,
        "classes": list(classifier.examples.values_list("label").annotate(Count("id")).order_by("label")),
        "names": labelling.labels_of(classifier),
        "is_training": queue.outstanding().filter(**work).exists(),
        "has_failed": queue.set_aside().filter(**work).exists(),
        "problem": classifier.problem and _(classifier.problem[0]) % classifier.problem[1],
        "is_unused": stored.filter(trained__isnull=False).exists(),
        "left": queue.outstanding(Work.Stage.CLASSIFY).count() if classifier.is_on else 0,
        "reports": labelling.unlabelled_reports(classifier),
    }
    return render(request, "classifying/classifier.html", context)


def _act(request: HttpRequest, classifier: Classifier) -> None:
    match request.POST.get("act"):
        case "train":
            acts.train(classifier)
        case "on":
            acts.turn_on(classifier)
        case "off":
            acts.turn_off(classifier)
        case "forget":
            acts.forget(classifier, classifier.examples.filter(label=posting.text(request, "label")))
        case _other:
            count = acts.add(classifier, labelling.examples_in(request, classifier))
            messages.success(request, _("Examples saved: %(count)s.") % {"count": count})
