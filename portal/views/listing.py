"""A result as a list shows it: its first hits, each with its strip of the scan."""

from typing import Any

from django.urls import reverse
from msgspec.structs import astuple, replace

from iiif.scans import Scan
from portal.views.strips import block, strips
from search.excerpts import excerpt
from search.rows import Result, Shown

HITS_SHOWN = 2


def shown(result: Result, marking: str) -> dict[str, Any]:
    scan = Scan.find(result.page_id, result.shown[0].transcript.canvas, result.has_local_scan, result.remote_scan)
    query = "&".join(filter(None, [marking, result.passage and f"passage={result.passage}"]))
    url, cut = f"{reverse('page', args=[result.slug, result.number])}?{query}", block if result.passage else strips
    runs = _runs(result.shown)[:HITS_SHOWN]
    numbers = {one.match.number for run in runs for one in run}
    return {
        "page": result,
        "hits": [
            {
                "hit": hit,
                "url": url + f"&hit={match.number}" * (match.number > 1),
                "strips": cut(scan, transcript, match) if scan else [],
            }
            for transcript, match, hit in map(astuple, map(_as_one, runs))
        ],
        "more": result.hit_count - len(numbers),
        "more_url": f"{url}&hit={min({*range(1, len(numbers) + 2)} - numbers)}",
        "has_scan": scan is not None,
    }


def _runs(shown: list[Shown]) -> list[list[Shown]]:
    """Hits that follow each other, as Ole and Monsen may, would otherwise show the same line twice."""
    runs: list[list[Shown]] = []
    for one in sorted(shown, key=lambda one: one.match.number):
        last = runs[-1][-1] if runs else None
        if last and last.transcript is one.transcript and one.match.first_word <= last.match.last_word + 1:
            runs[-1].append(one)
        else:
            runs.append([one])
    return sorted(runs, key=lambda run: min(map(shown.index, run)))


def _as_one(run: list[Shown]) -> Shown:
    first, last = run[0], run[-1].match
    if len(run) == 1:
        return first
    match = replace(first.match, last_word=last.last_word, last_part=last.last_part)
    return Shown(first.transcript, match, excerpt(first.transcript, match))
