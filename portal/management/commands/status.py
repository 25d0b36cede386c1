import json
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand
from django.db.models import Count

from indexer.access import terms_of
from indexer.report import counted
from indexer.work import queue
from portal.services import home, shared
from search.models import Page, Source, Work, public_id

_MOST_FAILURES = 100


class Command(BaseCommand):
    help = "Shows services, sources, pages, work outstanding and failures."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, **given: Any) -> None:
        state = _state()
        if given["json"]:
            self.stdout.write(json.dumps(state, ensure_ascii=False, indent=2))
            return
        lines = [f"Home: {state['home']}", *(f"{name}: {how}" for name, how in state["services"].items())]
        lines.append(f"{counted(state['pages'], 'page')} in {counted(state['sources'], 'source')}")
        lines += [f"  {one['slug']}: {counted(one['pages'], 'page')}, {one['access']}" for one in state["source_list"]]
        stages = ", ".join(f"{count:,} to {stage}" for stage, count in state["outstanding_by_stage"].items())
        lines += [f"Work outstanding: {stages or 'none'}", f"Failures: {state['failures'] or 'none'}"]
        lines += [
            f"  {one['source']}, page {one['id']}, {one['stage']}: {one['error']}" for one in state["failure_list"]
        ]
        self.stdout.write("\n".join(lines))


def _state() -> dict[str, Any]:
    services = {one.title: "running" if one.is_ready() else "not answering" for one in shared.SERVICES}
    services |= {one.name.title(): "running" if one.find() else "stopped" for one in (shared.PORTAL, shared.WORKER)}
    sources = [
        (one.id, one.slug, one.title, one.page_count, str(terms_of(one.rule)))
        for one in Source.objects.order_by("slug").select_related("rule__group").defer("structure", "descriptions")
    ]
    slugs = {source[0]: source[1] for source in sources}
    by_stage = queue.outstanding().order_by("stage").values_list("stage").annotate(Count("id"))
    outstanding = {Work.Stage(stage).name.lower(): count for stage, count in by_stage}
    return {
        "home": str(home.HOME),
        "services": services,
        "sources": len(sources),
        "pages": Page.objects.count(),
        "outstanding": sum(outstanding.values()),
        "failures": queue.set_aside().count(),
        "source_list": [dict(zip(("slug", "title", "pages", "access"), source[1:], strict=True)) for source in sources],
        "outstanding_by_stage": outstanding,
        "failure_list": [
            {
                "source": slugs.get(w.source_id),
                "id": public_id(w.page_id),
                "stage": Work.Stage(w.stage).name.lower(),
                "error": w.error,
            }
            for w in queue.set_aside()[:_MOST_FAILURES]
        ],
    }
