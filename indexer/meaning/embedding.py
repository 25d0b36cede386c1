"""Gives pages' passages their vectors. It reads the served text, so no vector holds what a mask hides."""

import re

from indexer.analysis.entities import ModelUnavailable
from search.gate import Reader
from search.meaning import embedder, passages, vectors

_WORD = re.compile(r"[^\W\d_]{2,}")
_LEAST_WORDS = 3


def embed(versions: dict[int, int]) -> dict[int, str]:
    if not (name := vectors.model()):
        return {}
    from indexer.meaning import updating  # It loads spaCy.

    try:
        model = embedder.prepare(name)
    except embedder.Unavailable as error:
        raise ModelUnavailable(str(error)) from error
    for page_id, leaf in passages.leaves(Reader(is_staff=True), versions).items():
        page, known, embedded = leaf.page, vectors.of_page(page_id), []
        style = updating.style_of(
            " ".join(leaf.transcript.lines), page.source.language, page.year_to or page.source.year_to
        )
        for one in leaf.passages():
            if len(_WORD.findall(text := one.text)) >= _LEAST_WORDS:
                vector = (
                    known[one.digest][2]
                    if one.digest in known
                    else model.passage(updating.as_written_today(text, style))
                )
                embedded.append((one.first, one.last, one.digest, vector))
        if vectors.model() == name:  # If not, every page has been asked for anew.
            vectors.replace(page.id, embedded)
    return {}
