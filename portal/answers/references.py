"""From a passage to what is stored of it, and back again through the gate."""

from collections.abc import Collection

from portal.answers import guidance
from portal.answers.guidance import Guide
from portal.answers.records import Reference
from search.gate import Reader
from search.meaning import passages
from search.meaning.passages import Leaf, Passage

Quotation = Passage[Leaf | Guide]


def to(passage: Quotation) -> Reference:
    within = passage.within
    own_id = within.page.id if isinstance(within, Leaf) else within.id
    return Reference(isinstance(within, Guide), own_id, passage.address, passage.digest)


def resolve(references: Collection[Reference], reader: Reader) -> dict[Reference, Quotation]:
    """Those that this reader may see, and whose words are as they were."""
    leaves = passages.leaves(reader, {one.id for one in references if not one.is_guidance})
    guides = guidance.every() if any(one.is_guidance for one in references) else {}
    resolved: dict[Reference, Quotation] = {}
    for one in references:
        document: Leaf | Guide | None = guides.get(one.id) if one.is_guidance else leaves.get(one.id)
        if document and (passage := passages.at(document, one.address)) and passage.digest == one.digest:
            resolved[one] = passage
    return resolved
