"""The portal in a real browser. It is served from this process, with no worker: a test does the work when it wants."""

import re
import threading
from contextlib import contextmanager
from functools import cache

import lxml.html
from django.conf import settings
from django.core.servers.basehttp import ThreadedWSGIServer, WSGIRequestHandler
from django.test import Client, override_settings

from portal.services import downloads

DESKTOP, PHONE = {"width": 1280, "height": 860}, {"width": 360, "height": 740}
_WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
_VIOLATIONS = """async (tags) => {
    await new Promise(requestAnimationFrame);
    for (const one of document.getAnimations()) if (one instanceof CSSTransition) one.finish();
    const { violations } = await axe.run({ runOnly: tags, preload: false, resultTypes: ["violations"] });
    return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`)).join("\\n");
}"""

_ENGLISH = re.compile(
    r"(?<![\w/.=-])(the|and|of|this|that|your?|with|are|not|only|from|pages?|sources?|names?)(?![\w/=:-])",
    re.I,
)


class _Quiet(WSGIRequestHandler):
    def log_message(self, *arguments):
        pass


@contextmanager
def served():
    from portal.wsgi import application

    with ThreadedWSGIServer(("127.0.0.1", 0), _Quiet) as server:
        server.set_app(application)
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        with override_settings(BASE_URL=address):
            yield address
        server.shutdown()


def session_cookie(user, address):
    client = Client()
    client.force_login(user)
    name = settings.SESSION_COOKIE_NAME
    return {"name": name, "value": client.cookies[name].value, "url": address}


@cache
def _axe():
    return (downloads.NODE_MODULES / "axe-core" / "axe.min.js").read_text()


def audit(tab):
    """Holds what is on the screen to WCAG 2.2 AA: light as it is, and dark at 360 px, where nothing may stick out."""
    tab.wait_for_load_state()
    if not tab.evaluate("'axe' in window"):
        tab.evaluate(_axe())
    viewport = tab.viewport_size
    assert tab.evaluate(_VIOLATIONS, _WCAG) == "", tab.url
    tab.emulate_media(color_scheme="dark")
    tab.set_viewport_size(PHONE)
    assert tab.evaluate(_VIOLATIONS, _WCAG) == "", f"{tab.url}, dark on a phone"
    assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], tab.url
    tab.emulate_media(color_scheme="light")
    tab.set_viewport_size(viewport)
    assert english_in(tab.request.get(tab.url, headers={"Accept-Language": "sv"}).text()) == [], tab.url


def english_in(html):
    """Text that no catalog has reached. What the archive holds, and its own help, may be in any language."""
    page = lxml.html.fromstring(html)
    if page.get("lang") != "sv":  # The reader has chosen another.
        return []
    ours = "[not(ancestor::*[@lang][1][@lang != 'sv'] or ancestor::code or ancestor::pre or ancestor::script)]"
    texts = page.xpath(f"(//text() | //@aria-label | //@title | //@placeholder | //@alt){ours}")
    return [text.strip() for text in texts if _ENGLISH.search(text)]
