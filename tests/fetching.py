"""Run as a module: fetches all that the tests need side by side, where they would fetch one thing at a time."""

import os
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import django


def fetch_all():
    from indexer.analysis import fetching
    from portal.services import downloads, shared, tesseract
    from search.meaning import embedder
    from search.spellings import lexicon
    from tests import viewers

    jobs = [partial(downloads.programs, service.packages) for service in shared.SERVICES]
    jobs += [partial(fetching.pipeline, language) for language in fetching.LANGUAGES]
    jobs += [
        downloads.frontend,
        tesseract.fetched,
        viewers.fetched,
        lexicon.prepare,
        partial(embedder.prepare, embedder.DEFAULT),
    ]
    with ThreadPoolExecutor(len(jobs)) as threads:
        list(threads.map(lambda job: job(), jobs))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"KILDESOK_HOME": home, "DJANGO_SETTINGS_MODULE": "portal.settings"}
        django.setup()
        fetch_all()
