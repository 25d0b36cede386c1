"""Logs as JSON lines that say what went wrong and where, but not what a reader asked for.

An exception's text may quote a query in any of the forms that a search gives it, so nothing is searched for and
struck out. Instead a line is built only from parts that cannot hold one.
"""

import json
import logging
import re
import sys
import traceback
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from http.client import responses
from typing import Any
from urllib.parse import parse_qsl

from portal import environment
from portal.operating.kinds import kind_of

HOLD_REQUESTS = environment.LOG.get() != "problems"
HOLD_QUERIES = environment.LOG.get() == "queries"
_WITHHELD = "…"
_OURS = ("portal", "search", "iiif", "indexer")
_FAR_FROM_READERS = ("indexer", "celery", "kombu", "billiard")
_SAFE_ERRORS = ("ScanUnavailable", "FetchError", "SetupError")
_SECRET_LINK = re.compile(r"(/account/reset/|/downloads/files/|/notebook/(?:feed|confirm|unsubscribe)/)[\w:%/-]+")
_TOKEN_OR_PASSWORD = re.compile(r"ks_[0-9a-f]{8,}|(?<=://)[^/@\s]+(?=@)")
_METHODS = ("GET", "HEAD", "POST", "OPTIONS", "PUT", "PATCH", "DELETE")
_requests = logging.getLogger("portal.requests")


def request(environ: Mapping[str, Any], status: int, seconds: float) -> None:
    _requests.info("Answered", extra={"environ": environ, "status_code": status, "ms": round(seconds * 1000, 2)})


class News(logging.Filter):
    """A client that is being refused must not be able to fill the disk instead. The metrics count those."""

    def filter(self, record: logging.LogRecord) -> bool:
        return record.name != "django.request" or getattr(record, "status_code", 0) != 429


class Discreet(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        is_open = HOLD_QUERIES or _is_far_from_readers(record)
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "pid": record.process,
            "message": _without_secrets(record.getMessage() if is_open else _message(record)),
            **_about_the_request(record),
        }
        if record.exc_info and (error := record.exc_info[1]):
            line["error"] = type(error).__name__
            line["traceback"] = _without_secrets("\n".join(_traceback(error, is_open)))
        if sys.stderr.isatty():
            return "\n".join(str(line[name]) for name in ("message", "traceback") if name in line)
        return json.dumps(line, ensure_ascii=False)


def _is_far_from_readers(record: logging.LogRecord) -> bool:
    """Downloads and alerts are tasks too, and run readers' searches."""
    if record.name == "celery.app.trace":
        return isinstance(record.args, Mapping) and str(record.args.get("name")).startswith("indexer.")
    return record.name.partition(".")[0] in _FAR_FROM_READERS


def _message(record: logging.LogRecord) -> str:
    given = record.args or ()
    if record.name == "django.request":
        return responses.get(getattr(record, "status_code", 0), "Failed")
    if record.name == "django.security.csrf" and isinstance(given, tuple):
        return f"Forbidden: {str(given[0]).partition(' - ')[0]}"
    if record.name == "django.security.DisallowedHost":
        return f"The Host header is not the host of {environment.BASE_URL.name}"
    if record.name in ("_granian", "py.warnings"):  # Past the first line comes a traceback.
        return record.getMessage().strip().partition("\n")[0]
    is_ours = record.name.partition(".")[0] in _OURS
    if not isinstance(record.msg, str) or not (is_ours or given):  # It is filled in already, with who knows what.
        return f"From {record.pathname}, line {record.lineno}"
    if isinstance(given, Mapping):
        return record.msg % {name: _argument(value, is_ours or name == "name") for name, value in given.items()}
    return record.msg % tuple(_argument(value, is_ours) for value in given) if given else record.msg


def _argument(value: object, is_trusted: bool) -> object:
    if isinstance(value, BaseException):
        return _described(value)
    return value if is_trusted or isinstance(value, int | float) else _WITHHELD


def _described(error: BaseException) -> str:
    kind = type(error)
    name = f"{kind.__module__}.{kind.__qualname__}".removeprefix("builtins.")
    if any(one.__name__ in _SAFE_ERRORS for one in kind.__mro__):
        return f"{name}: {error}"
    # The system's, PostgreSQL's, OpenSearch's and a mail server's codes.
    codes = (getattr(error, code, None) for code in ("strerror", "sqlstate", "status_code", "smtp_code"))
    return f"{name}: {code}" if (code := next(filter(None, codes), None)) else name


def _traceback(error: BaseException, is_open: bool) -> Iterator[str]:
    """The error first, and then those that led to it. Frames hold source code, never values."""
    seen: list[BaseException] = []
    cause: BaseException | None = error
    while cause is not None and cause not in seen:
        seen.append(cause)
        yield "".join(traceback.format_exception_only(cause)).strip() if is_open else _described(cause)
        for frame in traceback.extract_tb(cause.__traceback__):
            yield f"  {frame.filename}:{frame.lineno} in {frame.name}"
        cause = cause.__cause__ or cause.__context__


def _about_the_request(record: logging.LogRecord) -> dict[str, Any]:
    asked = getattr(record, "request", None)
    if not (environ := getattr(record, "environ", None) or getattr(asked, "META", None)):
        return {}
    method, match = environ.get("REQUEST_METHOD"), getattr(asked, "resolver_match", None)
    about = {
        "method": method if method in _METHODS else "other",
        "route": kind_of(environ["PATH_INFO"]),
        "pattern": match and f"/{match.route}",
        "status": getattr(record, "status_code", None),
        "ms": getattr(record, "ms", None),
    }
    if HOLD_QUERIES:
        about["path"] = _without_secrets(environ["PATH_INFO"])
        about["query"] = {name: _without_secrets(value) for name, value in parse_qsl(environ.get("QUERY_STRING", ""))}
    return {name: value for name, value in about.items() if value}


def _without_secrets(text: str) -> str:
    """Whatever the setting: a secret link is as good as a password."""
    return _TOKEN_OR_PASSWORD.sub(_WITHHELD, _SECRET_LINK.sub(rf"\1{_WITHHELD}", text))
