"""What readers meet while a service is away."""

import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import urllib3
from lxml import html

from benchmarks.drills.checking import expect
from benchmarks.drills.home import Home
from benchmarks.drills.sources import COMMON_WORD, Made

_SIGN_IN = """
from django.test import Client
from portal.models import User
client = Client()
client.force_login(User.objects.get(username="drill"))
print(client.cookies.output(attrs=["none"]))
"""
_CROWD = 48  # More than the portal has threads.
_FIRST_SECONDS, _LATER_SECONDS = 9, 3  # Until a hang is noticed, and afterwards.
_SEARCHES = (f"/?s={quote(COMMON_WORD)}", f"/api/v1/search?s={quote(COMMON_WORD)}")


class Readers:
    def __init__(self, home: Home, source: Made) -> None:
        self._url, self._source = home.checker.url, source
        self._pool = urllib3.PoolManager(maxsize=_CROWD, retries=False, timeout=60)
        self._cookie = home.start("shell", "-c", _SIGN_IN).end().split()[-1]
        self._id = home.checker.get(f"/api/v1/sources/{source.slug}/pages/1").json()["id"]
        for _ in range(4):  # So that no time measured below is that of loading a module.
            self._crowd(self._reading(), 200, 60, is_signed_in=True)

    def get_a_notice(self, words: str) -> float:
        """Returns the longest wait for it."""
        longest = self._crowd(list(_SEARCHES) * (_CROWD // 2), 503, _FIRST_SECONDS, saying=words)
        self._crowd(list(_SEARCHES) * 4, 503, _LATER_SECONDS, saying=words)
        return longest

    def can_read(self) -> None:
        public = [path for path in self._reading() if "correct" not in path and "notebook" not in path]
        for path in self._reading():
            self._crowd([path], 200, _LATER_SECONDS, is_signed_in=True)
        self._crowd(public, 200, _FIRST_SECONDS)

    def can_search(self) -> None:
        self._crowd(list(_SEARCHES), 200, _FIRST_SECONDS)

    def correct(self, word: str) -> None:
        """Adds the word to the first line."""
        address = f"{self._url}/p/{self._id}/correct"
        shown = self._pool.request("GET", address, headers={"Cookie": self._cookie})
        form = next(one for one in html.fromstring(shown.data.decode()).forms if "seen" in one.fields)
        cookies = "; ".join([self._cookie, *(one.partition(";")[0] for one in shown.headers.getlist("Set-Cookie"))])
        fields = dict(form.form_values()) | {"text": f"{form.fields['seen']} {word}"}
        saved = self._pool.request("POST", address, fields=fields, headers={"Cookie": cookies}, timeout=_FIRST_SECONDS)
        expect(saved.status == 302, f"a correction gives {saved.status}")

    def _reading(self) -> list[str]:
        source, page = f"/sources/{self._source.slug}/", f"/p/{self._id}"
        return [
            *("/", "/advanced/", "/sources/", source, f"{source}1/", f"{source}1/?s={self._source.word(1)}"),
            *(f"/iiif/{self._source.slug}/manifest", f"/iiif/image/3/{self._id}/full/max/0/default.jpg"),
            *(f"{page}/cite", f"{page}/correct", "/notebook/", f"/notebook/clip/{self._id}"),
        ]

    def _crowd(
        self, paths: list[str], status: int, seconds: int, saying: str = "", *, is_signed_in: bool = False
    ) -> float:
        def ask(path: str) -> float:
            started = time.monotonic()
            answer = self._pool.request(
                "GET", self._url + path, headers={"Cookie": self._cookie} if is_signed_in else {}
            )
            expect(answer.status == status and saying.encode() in answer.data, f"{path} gives {answer.status}")
            expect((taken := time.monotonic() - started) < seconds, f"{path} took {taken:.1f} s")
            return taken

        with ThreadPoolExecutor(len(paths)) as threads:
            return max(threads.map(ask, paths))
