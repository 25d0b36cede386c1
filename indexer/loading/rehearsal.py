"""Says what loading a source would do, and stores nothing."""

from indexer.describing import applying, fields
from indexer.finding import names
from indexer.finding.plan import Bundle
from indexer.loading import identity
from indexer.loading.preparing import prepare
from indexer.report import Outcome, Report, counted
from search.models import FormerSlug, Source


def rehearse(bundle: Bundle, report: Report) -> None:
    source = identity.recognise(bundle)
    described = fields.merged(
        (source.descriptions if source else {}) | {k: v for k, v in bundle.descriptions.items() if v}
    )
    slug = described.get("slug") or (source.slug if source else applying.free_slug(bundle.name, Source, FormerSlug))
    outcome, pairs = Outcome(slug), list[str]()
    for remark, name in bundle.notes:
        outcome.note(remark, name)
    for slot in bundle.slots:
        done = prepare(slot, {})
        done.tell(report, outcome)
        files = ", ".join(report.origins.get(path) or names.base_name(path) for path in slot.files)
        for page in done.pages:
            image = (
                "no image"
                if page.scan is None
                else (page.scan.remote or {}).get("url") or names.base_name(page.scan.origin)
            )
            pairs.append(f"{len(pairs) + 1:>4}  {files}  →  {image}")
        report.advance(len(slot.files))
    if pairs:
        report.pages_by_source[bundle.location] = len(pairs)
        heading = f"{slug}: would load {counted(len(pairs), 'page')} {'into the' if source else 'as a new'} source"
        facts = [
            f"{name}: {value}" for name, value in ({"from": bundle.location, "access": "public"} | described).items()
        ]
        report.say("\n  ".join([heading, *facts, *pairs, *outcome.notes]))
