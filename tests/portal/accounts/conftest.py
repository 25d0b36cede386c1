import pytest
from django.test import override_settings

from portal.models import Tally, User
from tests.portal.accounts.visiting import PASSWORD


@pytest.fixture(autouse=True)
def kari(archive):
    Tally.objects.all().delete()
    with override_settings(PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"]):  # For speed.
        yield User.objects.create_user("kari", "kari@example.org", PASSWORD)
    Tally.objects.all().delete()
