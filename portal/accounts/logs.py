import logging
import re

_RESET_LINK = re.compile(r"(/account/reset/|/notebook/(?:feed|confirm|unsubscribe)/)[\w:/-]+")


class WithoutResetLinks(logging.Formatter):
    """Django logs the address of a request that fails, and a reset link is as good as a password."""

    def format(self, record: logging.LogRecord) -> str:
        return _RESET_LINK.sub(r"\1…", super().format(record))
