"""Pages whose names are tagged in the file, as [place Berg], so that no model's whims decide a test."""

import re

from tests import files
from tests.driving import ingest, page

_TAG = re.compile(r"\[(\w+) (.*?)\]")


def tagged(text):
    lines = []
    for number, line in enumerate(text.split("\n")):
        tags = []
        while found := _TAG.search(line):
            tags.append(f"{found[1]} {{offset:{found.start()}; length:{len(found[2])};}}")
            line = line[: found.start()] + found[2] + line[found.end() :]
        lines.append(files.text_line(line, number, f'custom="{" ".join(tags)}"'))
    return files.page_of(f"<TextRegion>{''.join(lines)}</TextRegion>")


def load(folder, texts, *flags):
    """As Latin, which is not analysed."""
    written = {f"{n}.xml": tagged(text) for n, text in enumerate(texts, 1)}
    written |= {f"{n}.png": files.scan(_TAG.sub(r"\2", text)) for n, text in enumerate(texts, 1)}
    return ingest(files.write(folder, written), "--language", "la", "--wait", *flags)


def entity(slug, text, number=1):
    return next(one for one in page(slug, number)["entities"] if one["text"] == text)
