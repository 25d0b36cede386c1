import pytest
from django.db import transaction

from indexer.gazetteer import default
from tests.driving import run


@pytest.fixture(autouse=True)
def gazetteer(services):
    """The default; whatever a test loads is undone."""
    default.prepare()
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


@pytest.fixture
def load(tmp_path):
    def load(content, name="farms.csv", *options, status=0):
        (path := tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        done = run("gazetteer", "load", path, *options)
        assert done.status == status, done.output
        return done.output

    return load
