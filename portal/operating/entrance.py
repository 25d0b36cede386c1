"""What every request passes, the shortcut's too: it loses the sub-path, and is limited, counted and logged."""

from collections.abc import Iterable
from time import perf_counter
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings

from portal.operating import limits, logs, metrics
from portal.operating.kinds import kind_of


def with_entrance(portal: WSGIApplication, *, refusing: WSGIApplication) -> WSGIApplication:
    """A request that is over its limit goes to `refusing`, marked with how long it must wait."""
    sub_path, is_limited, is_logged = settings.SUB_PATH, bool(settings.RATE_LIMIT), logs.HOLD_REQUESTS

    def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        started, status, route = perf_counter(), "500", environ["PATH_INFO"]
        if sub_path and f"{route}/".startswith(f"{sub_path}/"):  # Some proxies take it off, and some do not.
            route = environ["PATH_INFO"] = route.removeprefix(sub_path) or "/"
        kind = kind_of(route)
        if kind in ("monitor", "health"):  # A balancer asks for a machine by its address, and in the clear.
            environ["HTTP_HOST"], environ["HTTP_X_FORWARDED_PROTO"] = "localhost", "https"

        def noting(line: str, *rest: Any) -> Any:
            nonlocal status
            status = line[:3]
            return start_response(line, *rest)

        try:
            if is_limited and (wait := limits.seconds_to_wait(environ, kind, started)):
                return refusing(environ | {limits.WAIT: wait}, noting)
            return portal(environ, noting)
        finally:
            seconds = perf_counter() - started
            metrics.count(kind, status, seconds)
            if is_logged:
                logs.request(environ, int(status), seconds)

    return application
