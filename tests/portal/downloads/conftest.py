import shutil

import pytest
from django.conf import settings

from portal.downloads import ordering, working


@pytest.fixture
def in_turns(monkeypatch):
    """Every download is a long one, and each turn makes one piece."""
    monkeypatch.setattr(ordering, "AT_ONCE", dict.fromkeys(ordering.AT_ONCE, 0))
    monkeypatch.setattr(working, "TURN_SECONDS", -1)
    shutil.rmtree(settings.MEDIA_ROOT / "downloads", ignore_errors=True)
