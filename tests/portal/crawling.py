"""Follows every address that the portal gives out, in pages, JSON, XML, files and headers."""

import re
from collections import Counter
from html import unescape
from urllib.parse import parse_qs, urldefrag, urljoin, urlsplit

import lxml.html
from django.urls import resolve

_QUOTED_PATH = re.compile(r"""(?:"|url\()(/(?:[a-z?][^"'\s)<>]*)?)["')]""")
_ADDRESSES = "//@href | //@src | //@action | //@formaction | //@hx-get | //@hx-post"
_OF_A_ROUTE = 4


def addresses_in(answer, origin):
    yield from filter(None, [answer.headers.get("Location")])
    kind = answer.headers.get("Content-Type", "")
    if not re.search("text/(?!javascript)|json|xml|x-research|gedcom", kind) or not answer.data:
        return
    text = answer.data.decode(errors="replace")
    if "html" in kind:
        yield from lxml.html.fromstring(answer.data).xpath(_ADDRESSES)
    # Those in data attributes, embedded JSON, style sheets and running text too.
    yield from map(unescape, _QUOTED_PATH.findall(text))
    yield from map(unescape, re.findall(re.escape(origin) + r"""[^"'\s<>\\]*""", text.replace("&quot;", '"')))


def crawl(get, base, starts):
    """Gives the addresses on the host that lie outside `base`, by where they stand, and each route's statuses."""
    origin = "{0.scheme}://{0.netloc}".format(urlsplit(base))
    waiting, seen, visits = [base + start for start in starts], set(), Counter()
    known, strays, statuses = set(), {}, {}
    for address in waiting:
        parts = urlsplit(address.removeprefix(base))
        route = parts.path if parts.path.startswith("/static/") else resolve(parts.path).route
        shape = route, *sorted(parse_qs(parts.query))
        if shape in seen or visits[route] == (1 if route.startswith("admin/") else _OF_A_ROUTE):
            continue
        seen.add(shape)
        visits[route] += 1
        answer = get(address.removeprefix(origin))
        statuses.setdefault(route, set()).add(answer.status)
        for one in dict.fromkeys(addresses_in(answer, origin)):
            if (found := urldefrag(urljoin(address, one)).url) in known:
                continue
            known.add(found)
            if found.startswith(f"{base}/") and not found.startswith(base + urlsplit(base).path):
                waiting.append(found)
            elif found.startswith(origin):
                strays[found] = address
    return strays, statuses
