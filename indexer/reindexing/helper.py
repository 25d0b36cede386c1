"""What a process of the pool runs. It starts bare, so this module imports no model."""

import django
from django.apps import apps


def copy(job: tuple[list[int], str, int]) -> None:
    if not apps.ready:
        django.setup()
    from indexer.reindexing import copying

    copying.copy(*job)
