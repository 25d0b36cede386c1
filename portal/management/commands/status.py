import json
import shutil
from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db.models import Count

from indexer.access import terms_of
from indexer.models import UnfinishedLoad
from indexer.reindexing import state as reindexing
from indexer.report import counted
from indexer.work import queue
from portal.services import home, shared
from search.models import Page, Source, Work, public_id

_MOST_FAILURES = 100
_LITTLE_ROOM = 10**9


class Command(BaseCommand):
    help = "Shows services, sources, pages, work outstanding and failures."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, **given: Any) -> None:
        state = _machine()
        if has_record := state["services"][shared.POSTGRESQL.title] == "running":
            state |= _record(has_search=state["services"][shared.OPENSEARCH.title] == "running")
        if given["json"]:
            self.stdout.write(json.dumps(state, ensure_ascii=False, indent=2))
        else:
            lines = [f"Home: {state['home']}", *(f"{name}: {how}" for name, how in state["services"].items())]
            lines += [
                f"Little room: {free // 10**6} MB free for {folder}"
                for folder, free in state["free_bytes"].items()
                if free < _LITTLE_ROOM
            ]
            self.stdout.write("\n".join([*lines, *(_lines_of_record(state) if has_record else ())]))
        if not has_record:
            raise CommandError("Sources and work cannot be shown until PostgreSQL answers.")


def _lines_of_record(state: dict[str, Any]) -> Iterator[str]:
    yield f"{counted(state['pages'], 'page')} in {counted(state['sources'], 'source')}"
    for one in state["source_list"]:
        unfinished = "; its load has not ended (if none is running, run it again)"
        summary = f"  {one['slug']}: {counted(one['pages'], 'page')}, {one['access']}"
        yield summary + unfinished * (one["slug"] in state["unfinished_loads"])
    stages = ", ".join(f"{count:,} to {stage}" for stage, count in state["outstanding_by_stage"].items())
    yield f"Index: {state['index']}"
    yield f"Work outstanding: {stages or 'none'}"
    yield from (f"  Last held up by: {cause}" for cause in state["held_up_by"])
    yield f"Failures: {state['failures'] or 'none'}"
    for one in state["failure_list"]:
        yield f"  {one['source']}, page {one['id']}, {one['stage']}: {one['error']}"


def _machine() -> dict[str, Any]:
    services = {one.title: "running" if one.is_ready() else "not answering" for one in shared.SERVICES}
    services |= {one.name.title(): "running" if one.find() else "stopped" for one in (shared.PORTAL, shared.WORKER)}
    folders = home.HOME, settings.SCANS_ROOT, shared.POSTGRESQL.folder, shared.OPENSEARCH.folder
    free = {str(folder): shutil.disk_usage(folder).free for folder in folders if folder.exists()}
    return {"home": str(home.HOME), "services": services, "free_bytes": free}


def _record(*, has_search: bool) -> dict[str, Any]:
    sources = [
        (one.id, one.slug, one.title, one.page_count, str(terms_of(one.rule)))
        for one in Source.objects.order_by("slug").select_related("rule__group").defer("structure", "descriptions")
    ]
    slugs = {source[0]: source[1] for source in sources}
    by_stage = queue.outstanding().order_by("stage").values_list("stage").annotate(Count("id"))
    outstanding = {Work.Stage(stage).name.lower(): count for stage, count in by_stage}
    delayed = queue.outstanding().exclude(error="").order_by("stage").distinct("stage")
    return {
        "sources": len(sources),
        "pages": Page.objects.count(),
        "outstanding": sum(outstanding.values()),
        "failures": queue.set_aside().count(),
        "source_list": [dict(zip(("slug", "title", "pages", "access"), source[1:], strict=True)) for source in sources],
        "outstanding_by_stage": outstanding,
        "index": reindexing.describe() if has_search else "not known, as OpenSearch does not answer",
        "held_up_by": list(dict.fromkeys(delayed.values_list("error", flat=True))),
        "unfinished_loads": list(UnfinishedLoad.objects.values_list("source__slug", flat=True)),
        "failure_list": [
            {
                "source": slugs.get(w.source_id),
                "id": public_id(w.page_id),
                "stage": Work.Stage(w.stage).name.lower(),
                "error": queue.cause_of(w),
            }
            for w in queue.set_aside()[:_MOST_FAILURES]
        ],
    }
