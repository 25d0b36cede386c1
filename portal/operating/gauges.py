"""The state of the services and of the work table, read when Prometheus asks."""

from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from django.db.models import Count, Min
from django.db.models.functions import Now

from indexer.work import queue
from portal.middleware import OUTAGES
from portal.operating import metrics
from portal.services import shared
from search.models import Work

# isort: split
# Only after `metrics`, which tells the library where to count.
from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector


class _State(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        with ThreadPoolExecutor() as threads:  # Each may take seconds to give up.
            is_up = dict(zip(shared.SERVICES, threads.map(lambda one: one.is_ready(), shared.SERVICES), strict=True))
        by_name = {service.title.lower(): answers for service, answers in is_up.items()}
        yield _gauge("service_up", "Whether a service answers this machine.", "service", by_name)
        if is_up[shared.POSTGRESQL]:
            with suppress(*OUTAGES):  # No figure is better than a 0 that is not true.
                yield from _work()


def _work() -> list[GaugeMetricFamily]:
    waiting = list(queue.outstanding().order_by().values_list("stage").annotate(n=Count("id"), age=Now() - Min("due")))
    set_aside = dict(queue.set_aside().order_by().values_list("stage").annotate(n=Count("id")))
    ages = {stage: max(age.total_seconds(), 0) for stage, _, age in waiting}
    return [
        _by_stage("work_outstanding", "Pages that wait for a stage.", {stage: n for stage, n, _ in waiting}),
        _by_stage("work_set_aside", "Pages that have failed a stage too often.", set_aside),
        _by_stage("work_oldest_age_seconds", "How long the oldest of those waiting has been due.", ages),
    ]


def _by_stage(name: str, meaning: str, values: Mapping[int, float]) -> GaugeMetricFamily:
    return _gauge(name, meaning, "stage", {stage.name.lower(): values.get(stage, 0) for stage in Work.Stage})


def _gauge(name: str, meaning: str, label: str, values: Mapping[str, float]) -> GaugeMetricFamily:
    family = GaugeMetricFamily(f"kildesok_{name}", meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family


def with_requests() -> bytes:
    return metrics.written() + generate_latest(_State())
