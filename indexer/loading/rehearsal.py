"""Says what loading a source would do, and stores nothing."""

from indexer.access import terms_of
from indexer.describing import applying, fields
from indexer.finding import names
from indexer.finding.plan import Bundle
from indexer.loading.identity import Recognition
from indexer.loading.pool import apart
from indexer.loading.preparing import prepare_new, refused
from indexer.loading.source import new_source
from indexer.report import Outcome, Report, counted, without_text


def rehearse(bundle: Bundle, report: Report) -> None:
    recognition = Recognition(bundle)
    source = recognition.source() or new_source(recognition)
    described = fields.merged(applying.combined(source, bundle.descriptions))
    slug, access = described.get("slug", source.slug), str(terms_of(source.rule)) if source.pk else "public"
    outcome, pairs = Outcome(slug), list[str]()
    for remark, name in bundle.notes:
        outcome.note(remark, name)
    for slot in bundle.passed_over:
        outcome.note(without_text(len(bundle.passed_over)), slot.name)
    for slot in bundle.slots:
        done = apart(prepare_new, slot, refused)
        done.tell(report, outcome)
        files = ", ".join(report.origins.get(path) or names.base_name(path) for path in slot.files) or "to be read"
        for page in done.pages:
            image = (
                "no image"
                if page.scan is None
                else slot.name
                if slot.is_scan
                else (page.scan.remote or {}).get("url") or names.base_name(page.scan.origin)
            )
            pairs.append(f"{len(pairs) + 1:>4}  {files}  →  {image}")
        report.advance(len(slot.files))
    if pairs:
        report.pages_by_source[bundle.location] = len(pairs)
        heading = f"{slug}: would load {counted(len(pairs), 'page')} {'into the' if source.pk else 'as a new'} source"
        facts = [
            f"{name}: {value}" for name, value in ({"from": bundle.location, "access": access} | described).items()
        ]
        report.say("\n  ".join([heading, *facts, *pairs, *outcome.notes]))
