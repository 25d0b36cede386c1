"""Gives sources and pages their rules. A restriction is named by page numbers, and then follows its pages."""

from datetime import date
from itertools import groupby

from django.contrib.auth.models import Group
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from indexer.describing import terms
from indexer.describing.terms import Range, Terms
from indexer.models import ClosedPage
from indexer.work import queue
from search.models import AccessRule, Page, Source, Work


def rule_for(wanted: Terms) -> AccessRule:
    """A group that is not there is made, with no one in it."""
    if wanted.opens and wanted.opens <= timezone.now().date():
        wanted = Terms("public")
    groups = Group.objects.filter(name__iexact=wanted.group).order_by("id")
    group = (groups.first() or Group.objects.get_or_create(name=wanted.group)[0]) if wanted.group else None
    return AccessRule.objects.get_or_create(audience=wanted.audience, group=group, opens=wanted.opens, within=None)[0]


def terms_of(rule: AccessRule) -> Terms:
    return Terms(rule.audience, rule.group.name if rule.group else "", rule.opens)


def combined(source: Source, own: AccessRule | None) -> AccessRule:
    """The rule of a page that has this one of its own."""
    if own is None or own == source.rule:
        return source.rule
    if source.rule.is_public:
        return own
    rules = AccessRule.objects
    return rules.get_or_create(audience=own.audience, group=own.group, opens=own.opens, within=source.rule)[0]


def give(source: Source, pages: QuerySet[Page], own: AccessRule | None) -> bool:
    """True if any of the pages had another rule. Those are not searched until the index knows."""
    own = None if own and own.is_public else own
    rule = combined(source, own)
    if not (ids := list(pages.exclude(rule=rule, own_rule=own).values_list("id", flat=True))):
        return False
    changed = Page.objects.filter(id__in=ids)
    changed.update(rule=rule, own_rule=own, version=F("version") + 1)
    queue.ask(changed, Work.Stage.INDEX, withholds=not rule.is_public)
    return True


def follow_source(source: Source) -> None:
    """After the source's rule has changed."""
    for own in [None, *_own_rules(source)]:
        give(source, source.pages.filter(own_rule=own), own)


def open_pages(source: Source) -> bool:
    """Those whose day has come."""
    due = _own_rules(source).filter(opens__lte=timezone.now().date())
    return give(source, source.pages.filter(own_rule__in=list(due)), None)


def close(source: Source, page: Page) -> None:
    """For all but staff. The source's ranges are left as they are, as they may name pages that are yet to come."""
    digests = {"text_digest": None if page.is_unread else page.text_digest, "scan_digest": page.scan_digest}
    ClosedPage.objects.update_or_create(source=source, page_id=page.id, defaults=digests)
    give(source, source.pages.filter(id=page.id), rule_for(Terms("staff")))


def restrict(source: Source, text: str, *, only_closes: bool = False) -> bool:
    """Closes these pages, by their numbers now, and frees the rest. True if anything has changed."""
    named, changes = source.pages.none(), []
    ranged = source.pages.exclude(id__in=source.closed_pages.values("page_id"))
    for one in terms.parse_ranges(text):
        pages = ranged.filter(number__range=one[:2])
        changes.append(give(source, pages.filter(own_rule=None) if only_closes else pages, rule_for(one.terms)))
        named |= pages
    if not only_closes:
        changes.append(give(source, ranged.filter(own_rule__isnull=False).exclude(id__in=named), None))
        source.restricted = text
        source.save(update_fields=["restricted"])
    return any(changes)


def unsettled() -> AccessRule:
    """For staff, as a mark on pages that `settle` has yet to see. It outlasts a load that is cut short."""
    return rule_for(Terms("staff", opens=date.max))


def settle(source: Source, text: str, closed_as: Terms | None = None) -> bool:
    """At a load's end. New pages are closed if they are named, or have come in between two that are.

    `closed_as` holds for all new pages instead, unless the ranges are new too.
    """
    has_returned = _close_returned(source)
    is_changed = restrict(source, text) if text != source.restricted else _settle_new(source, text, closed_as)
    return is_changed or has_returned


def _close_returned(source: Source) -> bool:
    """Pages that staff had closed one by one, and that were pruned, are known by their text or their scan."""
    gone = source.closed_pages.exclude(page_id__in=source.pages.values("id"))
    if not gone.exists():
        return False
    same = Q(text_digest__in=gone.values("text_digest")) | Q(scan_digest__in=gone.values("scan_digest"))
    returned = list(source.pages.filter(same).exclude(id__in=source.closed_pages.values("page_id")))
    for page in returned:
        close(source, page)
    return bool(returned)


def _settle_new(source: Source, text: str, closed_as: Terms | None) -> bool:
    waiting = source.pages.filter(own_rule__isnull=False, own_rule__opens=date.max)
    if not (new_ids := set(waiting.values_list("id", flat=True))):
        return False
    ranges = terms.parse_ranges(text)
    rows = list(source.pages.order_by("number").values_list("id", "number", "own_rule"))
    said = {rule.id: str(terms_of(rule)) for rule in _own_rules(source)}
    wanted: dict[Terms | None, list[int]] = {}
    runs = [list(run) for _, run in groupby(rows, lambda row: row[0] in new_ids)]
    for place, run in enumerate(runs):
        around = (runs[place - 1][-1][2], runs[place + 1][0][2]) if 0 < place < len(runs) - 1 else (None, None)
        between = terms.parse(terms.strictest(said[rule] for rule in around if rule)) if all(around) else None
        for page_id, number, _ in run if run[0][0] in new_ids else ():
            named = next((one.terms for one in ranges if one.first <= number <= one.last), None)
            wanted.setdefault(closed_as or named or between, []).append(page_id)
    changes = [give(source, source.pages.filter(id__in=ids), own and rule_for(own)) for own, ids in wanted.items()]
    return any(changes)


def ranges_of(source: Source) -> list[Range]:
    """As the pages are numbered now."""
    rules = {rule.id: terms_of(rule) for rule in _own_rules(source)}
    rows = source.pages.filter(own_rule__isnull=False).order_by("number").values_list("number", "own_rule")
    runs = (list(run) for _, run in groupby(enumerate(rows), lambda one: (one[1][0] - one[0], one[1][1])))
    return [Range(run[0][1][0], run[-1][1][0], rules[run[0][1][1]]) for run in runs]


def open_elsewhere(source: Source) -> str:
    """What to tell whoever has closed pages that another archive shows."""
    closed = source.pages.filter(remote_scan__isnull=False).exclude(rule__audience=AccessRule.Audience.PUBLIC)
    return "Its images are published by another server, and stay open there" if closed.exists() else ""


def _own_rules(source: Source) -> QuerySet[AccessRule]:
    return AccessRule.objects.filter(id__in=source.pages.filter(own_rule__isnull=False).values("own_rule"))
