import pytest
from django.core import mail
from django.test import override_settings

from portal.models import User
from tests import files
from tests.driving import ingest, reader
from tests.portal.accounts.visiting import PASSWORD


@pytest.fixture
def kari(archive):
    """Her browser, with her account as `user`."""
    with override_settings(PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"]):  # For speed.
        user = User.objects.create_user("kari", "kari@example.org", PASSWORD)
        browser = reader("kari")
        browser.user = user
        yield browser


@pytest.fixture
def outbox():
    mail.outbox = []
    with override_settings(
        SENDS_MAIL=True, MAILERS={"default": {"BACKEND": "django.core.mail.backends.locmem.EmailBackend"}}
    ):
        yield mail.outbox


@pytest.fixture
def load(tmp_path):
    def loaded(slug, texts, *flags, scans=False):
        pages = {f"{n}.xml": files.alto(text) for n, text in enumerate(texts)}
        pages |= {f"{n}.png": files.scan(text) for n, text in enumerate(texts) if scans}
        ingest(files.write(tmp_path / slug, pages), "--title", slug.title(), *flags)

    return loaded
