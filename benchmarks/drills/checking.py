"""The check that ends every drill. It sees only what a reader and an operator see: the portal, and `status`."""

import io
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import urllib3
from PIL import Image

from benchmarks.drills.sources import CLOSED_PAGES, COMMON_WORD, MASKED_PAGE, SECRET, SECRET_MIDDLE, Made

MAKE_STAFF = """
from portal.accounts import tokens
from portal.models import User
print(tokens.issue(User.objects.get_or_create(username="drill", is_staff=True)[0]))
"""
"""For `shell -c`; its last word is a token."""
_PATIENT = urllib3.Retry(total=20, connect=2, read=2, status_forcelist=[429], backoff_factor=0.1)
_REFRESH_SECONDS = 40  # The index shows by itself, within 30, what a killed process wrote but did not refresh.


class Failure(Exception):
    """The product did not hold."""


class Skipped(Exception):
    """The drill cannot be done on this machine."""


def expect(is_so: object, otherwise: str) -> None:
    if not is_so:
        raise Failure(otherwise)


def wait_for[Value](what: str, find: Callable[[], Value | None], seconds: float = 240, pause: float = 0.2) -> Value:
    deadline = time.monotonic() + seconds
    while not (found := find()):
        expect(time.monotonic() < deadline, f"waited {seconds:.0f} s in vain for {what}")
        time.sleep(pause)
    return found


@dataclass
class Checker:
    url: str
    staff_token: str
    status: Callable[[], dict[str, Any]]
    """Gives what `status --json` prints."""

    def check(self, acknowledged: Sequence[Made]) -> None:
        """Waits for the workers, and raises Failure unless all is well. The home may hold only made-up sources."""
        state = wait_for("the outstanding work", self._state_at_rest, pause=1)
        deadline = time.monotonic() + _REFRESH_SECONDS
        while (faults := self.faults(acknowledged, state)) and time.monotonic() < deadline:
            time.sleep(3)
        expect(not faults, "; ".join(faults[:5]) + f" ({len(faults)} in all)")

    def faults(self, acknowledged: Sequence[Made], state: dict[str, Any]) -> list[str]:
        faults = [f"set aside: {one}" for one in state["failure_list"]]
        if state["outstanding"]:
            faults.append(f"outstanding: {state['outstanding_by_stage']}")
        if (indexed := self._search(COMMON_WORD, is_staff=True)["total"]) != state["pages"]:
            faults.append(f"the index has {indexed} pages and the record {state['pages']}")
        if self._search(SECRET, is_staff=True)["total"]:
            faults.append("an identity number can be searched for")
        counts = {one["slug"]: one["pages"] for one in state["source_list"]}
        for source in acknowledged:
            if counts.get(source.slug) != source.pages:
                faults.append(f"{source.slug} has {counts.get(source.slug, 'no')} pages, not {source.pages}")
            else:
                faults += [*self._missing(source), *self.leaks(source)]
        return faults

    def leaks(self, source: Made) -> Iterator[str]:
        """What the public must not see, even of a source that is half loaded."""
        for number in CLOSED_PAGES:
            if self._page(source, number).status != 404 or self._search(source.word(number))["total"]:
                yield f"{source.slug}, page {number}, is open"
        if (page := self._page(source, MASKED_PAGE)).status == 200:
            if any(SECRET in line["text"] for line in page.json()["lines"]):
                yield f"{source.slug} shows an identity number"
            if source.scans >= MASKED_PAGE and (scan := self._scan(page.json()["id"])):
                x, y = SECRET_MIDDLE
                if scan.crop((x - 20, y - 5, x + 20, y + 5)).tobytes().strip(bytes(range(80))):
                    yield f"{source.slug} has an identity number on its scan"

    def get(self, path: str, *, is_staff: bool = False, **fields: str) -> urllib3.BaseHTTPResponse:
        headers = {"Authorization": f"Bearer {self.staff_token}"} if is_staff else {}
        return urllib3.request("GET", self.url + path, fields=fields, headers=headers, timeout=60, retries=_PATIENT)

    def _missing(self, source: Made) -> Iterator[str]:
        for number in range(1, source.pages + 1):
            answer = self._search(source.word(number), is_staff=number in CLOSED_PAGES)
            found = [(one["source"], one["page"], one["hit_count"]) for one in answer["results"]]
            if found != [(source.slug, number, 1)] or answer["total"] != 1:
                yield f"the word of {source.slug}, page {number}, finds {found or 'nothing'}"
            elif number <= source.scans and not self._scan(answer["results"][0]["id"]):
                yield f"{source.slug}, page {number}, has no scan"

    def _state_at_rest(self) -> dict[str, Any] | None:
        state = self.status()
        with suppress(urllib3.exceptions.HTTPError):  # The portal may be starting again.
            if state.get("outstanding") == 0 and self.get("/healthz").status == 200:
                return state
        return None

    def _search(self, word: str, *, is_staff: bool = False) -> Any:
        answer = self.get("/api/v1/search", is_staff=is_staff, s=word, exact="1")
        expect(answer.status == 200, f"a search gives {answer.status}: {answer.data[:200]!r}")
        return answer.json()

    def _page(self, source: Made, number: int) -> urllib3.BaseHTTPResponse:
        return self.get(f"/api/v1/sources/{source.slug}/pages/{number}")

    def _scan(self, page_id: str) -> Image.Image | None:
        answer = self.get(f"/iiif/image/3/{page_id}/full/max/0/default.jpg", is_staff=True)
        return Image.open(io.BytesIO(answer.data)).convert("L") if answer.status == 200 else None
