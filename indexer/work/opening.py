"""The gate opens by the calendar alone. This tells harvesters and the vocabulary, and tidies the rule away."""

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from indexer import access
from indexer.describing import applying
from indexer.mentions.asking import relink
from search import changes
from search.models import AccessRule, Page, Source, Work


def open_what_is_due() -> None:
    if not (due := list(AccessRule.objects.filter(opens__lte=timezone.now().date()))):
        return
    partly = Page.objects.filter(own_rule__in=due).values("source")
    sources = list(Source.objects.filter(Q(rule__in=due) | Q(id__in=partly)))
    for source in sources:
        with transaction.atomic():
            applying.describe(source, {})
            if access.open_pages(source):
                relink(source.id)
                changes.record(source)
    if not sources and not Work.objects.filter(stage=Work.Stage.INDEX).exists():  # Else the index still names them.
        AccessRule.objects.filter(id__in=[rule.id for rule in due]).delete()
