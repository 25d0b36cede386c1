"""Counts attempts in PostgreSQL, so that a limit holds for all processes together."""

from typing import NamedTuple

from django.db.models import F
from django.http import HttpRequest
from django.utils.crypto import salted_hmac

from portal.models import Tally
from portal.proxies import client_address
from search import database

# One statement, so that attempts made at the same moment are all counted. Refused ones do not lengthen the wait.
_COUNT = """
    INSERT INTO portal_tally AS old (key, attempts, ends) VALUES (%s, 1, now() + make_interval(secs => %s))
    ON CONFLICT (key) DO UPDATE SET
        attempts = CASE WHEN old.ends > now() THEN old.attempts + 1 ELSE 1 END,
        ends = CASE WHEN old.ends > now() THEN old.ends ELSE excluded.ends END
    RETURNING attempts
"""
_SWEEP = """
    DELETE FROM portal_tally WHERE key IN (SELECT key FROM portal_tally WHERE ends <= now() FOR UPDATE SKIP LOCKED)
"""


class Limit(NamedTuple):
    subject: tuple[str, ...]
    """What is attempted, and by or on whom."""
    most: int
    seconds: int

    def admit(self) -> bool:
        """Counts one attempt. False when it is one too many."""
        [(attempts,)] = database.rows(_COUNT, [self._key(), self.seconds])
        if attempts == 1:
            database.rows(_SWEEP)
        return bool(attempts <= self.most)

    def take_back(self) -> None:
        """For an attempt that proved honest."""
        Tally.objects.filter(key=self._key(), attempts__gt=0).update(attempts=F("attempts") - 1)

    def _key(self) -> str:
        return salted_hmac(__name__, ascii(self.subject), algorithm="sha256").hexdigest()


def admit(request: HttpRequest, action: str, *, most: int, seconds: int) -> bool:
    """Counts one attempt for this client's address. False when it has made more than `most` within `seconds`."""
    return Limit((action, client_address(request)), most, seconds).admit()
