"""Plants words and numbers that outsiders must not see, and then asks every address for them."""

import io
import re
from importlib import import_module
from itertools import product
from pathlib import Path
from typing import NamedTuple

import pytest
from django.contrib.auth.models import Group
from django.test import Client
from django.urls import URLResolver, get_resolver, resolve
from PIL import Image

from indexer.masking.acts import Editor
from indexer.work import stages
from portal.models import User
from search.models import Mention, Page, Source, public_id
from tests import files
from tests.driving import ingest, reader, run
from tests.portal.names.tagged import tagged

FEATURES = [
    import_module(f"tests.portal.{one.parent.name}.outsider") for one in Path(__file__).parent.glob("*/outsider.py")
]

WORDS = ("kanarifugl", "kanariskap", "kanarigruppe", "kanariside", "kanarinavn")
DESCRIPTIONS = (
    "Gjemt tittel",
    "Gjemsel",
    "Gjemmeserie",
    "Gjemmested",
    "Gjemmeslag",
    "Gjemmegruppe",
    "gjemt-",
    "Tromsø",
    "Helsin",
)
NUMBERS = ("47312", "39546")
QUERIES = [
    *("", "?s=felles", "?s=felles&facets=1&sort=date&group=source", "?s=felles+Ole&periodFrom=1700&facets=1"),
    *(
        "?s=kanari",
        "?s=person:kanar*",
        "?area=0,50,30,80",
        "?s=kanar*&facets=1",
        "?s=kanarifugel",
        "?s=kanarisida~2",
        "?s=0101*",
        "?s=*7312",
    ),
    *("?q=felles", "?q=kanar", "?q=kanar*", "?q=01015", "?original=1", "?s=felles&source=gjemt-a&archive=gjemsel"),
    *(f"?{name}={'+OR+'.join(WORDS + NUMBERS)}+OR+01015047312" for name in "sq"),
]
SLUGS = ("aapen", "fjern", "gjemt-a", "gjemt-b", "gjemt-c")
KINDS = (("xml", tagged), ("png", files.scan))
IMAGES = ("full/max/0/default.jpg", "0,0,512,512/512,512/0/default.jpg", "full/200,/0/gray.png")


def routes(resolver=None, prefix=""):
    for one in (resolver or get_resolver()).url_patterns:
        route = prefix + str(one.pattern).removeprefix("^" if prefix else "")
        yield from routes(one, route) if isinstance(one, URLResolver) else [route]


class Planted(NamedTuple):
    pages: list[str]
    closed_pages: list[str]
    names: list[str]
    upstream: str

    def addresses(self):
        """A new address belongs here, with whatever could lead it to something closed."""
        each = {
            "slug": SLUGS,
            "n": (1, 2, 3),
            "id": self.pages,
            "archive": ("gjemsel", "gjemmeserie", "aapent"),
            "name": self.names,
            "v": (1, 2),
            "image": (2, 3),
            "service": ("search", "autocomplete"),
            "pixels": IMAGES,
            "file": ("lines", "words", "names", "alto.xml", "page.xml", "text.txt", "state"),
        }
        asked = """
            / /advanced/ /sources/ /sources/{slug}/{n}/ /api/v1/search /api/v1/suggest /review/{id}/ /map/ /api/v1/map
            /iiif/{service}/{v}/source/{slug} /iiif/{service}/{v}/collection /iiif/{service}/{v}/collection/{archive}
        """
        plain = """
            /sources/{slug}/ /p/{id} /p/{id}/report /review/ /review/{id}/original.jpg /healthz /livez /readyz /metrics
            /robots.txt /opensearch.xml /sitemap.xml /sitemap-sources-0.xml /sitemap-pages-0-0.xml
            /api/v1/ /api/v1/analyze /api/v1/openapi.json /api/v1/sources/{slug}/pages/{n}
            /iiif/{slug}/manifest /iiif/canvas/{id} /iiif/canvas/{id}/{file} /iiif/activity /iiif/activity/0 /iiif/none
            /iiif/image/{image}/{id} /iiif/image/{image}/{id}/info.json /iiif/image/{image}/{id}/{pixels}
            /iiif/collection /iiif/collection/part/0-99 /iiif/collection/of/{archive} /iiif/collection/of/{archive}/part/0-99
            /names/{name}/ /?name={name} /map/?name={name} /review/links/{slug}/ /review/links/{slug}/name
            /sign-in/ /sign-out/ /account/ /account/new/ /account/password/ /account/reset/ /account/reset/sent/
            /account/reset/MQ/x/ /account/tokens/1/revoke/
        """
        asked += " ".join(feature.SEARCHING_ADDRESSES for feature in FEATURES)
        plain += " ".join(feature.ADDRESSES for feature in FEATURES)
        for patterns, queries in ((asked, QUERIES), (plain, [""])):
            for pattern in patterns.split():
                names = re.findall(r"{(\w+)}", pattern)
                for values in product(*(each[name] for name in names)):
                    address = pattern.format(**dict(zip(names, values, strict=True)))
                    own = [one for one in queries if "/iiif/" not in address or one[:2] in ("", "?q")]
                    yield from (address + query for query in (own[::3] if len(names) > 1 else own))
        for route in routes():  # The admin's are all alike to an outsider.
            if route.startswith("admin/"):
                yield "/" + re.sub(r"\(\?P<app_label>.*?\)", "search", route).replace("(?P<url>.*)", "x").rstrip("$")


@pytest.fixture
def planted(archive, tmp_path, other_archive):
    def load(name, texts, *flags):
        pages = {f"{n}.{kind}": make(text) for n, text in enumerate(texts) for kind, make in KINDS}
        ingest(files.write(tmp_path / name, pages), "--language", "no", "--wait", *flags)

    texts = [
        "felles Ole f.nr. 01015047312\n[person Kanarinavn]",
        "felles [person kanariside] Ole\n[place Helsingfors]",
        "felles felles Ole Ole Ole",
    ]
    load("aapen", texts, "--restricted", "2: staff", "--archive", "Aapent", "--period", "1950")
    ingest(other_archive.manifest("fjern", ["felles Ole 150362 39546"]), "--wait")
    names_before = list(map(public_id, Mention.objects.values_list("name", flat=True)))
    Editor(Page.objects.get(source__slug="aapen", number=1), "staff").hide_words("kanarinavn")
    hidden = ["--title", "Gjemt tittel", "--archive", "Gjemsel", "--series", "Gjemmeserie", "--period", "1750"]
    hidden += ["--place", "Gjemmested", "--kind", "Gjemmeslag"]
    load("gjemt-a", ["felles [person kanarifugl] Ole i [place Tromsø]"], *hidden, "--access", "staff")
    load("gjemt-b", ["felles kanariskap Olle"], *hidden, "--access", "staff", "--opens", "2999-01-01")
    load("gjemt-c", ["fælles kanarigruppe"], *hidden, "--access", "group Gjemmegruppe")
    while stages.do_some():
        pass
    for feature in FEATURES:
        feature.plant()
    while stages.do_some():
        pass
    pages = Page.objects.order_by("source", "number")
    closed = [page.public_id for page in pages if not page.rule.is_public]
    assert len(closed) == 4
    names = sorted({*names_before, *map(public_id, Mention.objects.values_list("name", flat=True))})
    assert Mention.objects.filter(place_id__isnull=False).exists() and len(names) > 3
    return Planted([page.public_id for page in pages], closed, names, other_archive.url)


def outsiders():
    member = reader("member")
    User.objects.get(username="member").groups.add(Group.objects.create(name="Andre"))
    bearer = {"host": "127.0.0.1", "authorization": f"Bearer {run('token', 'program').output.split()[-1]}"}
    return {"public": reader(), "member": member, "token": Client(headers=bearer)}


def walk(browser, addresses):
    answers = {}
    for address in addresses:
        response = browser.get(address)
        headers = [(name, value) for name, value in response.items() if name not in ("Expires", "Content-Length")]
        body = re.sub(rb'csrfmiddlewaretoken" value="\w+', b"", response.getvalue())
        answers[address] = response.status_code, headers, body
    return answers


def traces(planted, address, answer):
    _, headers, body = answer
    if dict(headers).get("Content-Type", "").startswith("image/"):
        return []
    text = f"{headers}{body.decode()}".lower()
    secrets = (*WORDS, *DESCRIPTIONS, *NUMBERS, *planted.closed_pages, planted.upstream)
    return [one for one in secrets if one.lower() in text and one.lower() not in address]


def test_an_outsider_finds_no_trace_at_any_address(planted):
    addresses = list(planted.addresses())
    reached = {resolve(address.partition("?")[0]).route for address in addresses}
    assert set(routes()) - reached == set(), "these addresses are not walked"

    browsers = outsiders()
    before = {name: walk(browser, addresses) for name, browser in browsers.items()}
    for name, answers in before.items():
        assert {address: found for address, one in answers.items() if (found := traces(planted, address, one))} == {}
        assert {status for status, _, _ in answers.values()} <= {200, 302, 303, 400, 401, 403, 404, 405}
        for address, (status, headers, body) in answers.items():
            is_personal = name == "member" and not address.startswith("/branding/")
            assert not is_personal or "private" in dict(headers)["Cache-Control"], address
            if dict(headers).get("Content-Type", "").startswith("image/"):
                assert status == 200 and not any(page in address for page in planted.closed_pages)
                assert Image.open(io.BytesIO(body)).size

    # The walk can fail: it finds each closed thing when staff make it.
    by_staff = walk(reader("staff"), [one for one in addresses if one.startswith(("/?", "/review/", "/sources/?"))])
    seen = {trace for address, answer in by_staff.items() for trace in traces(planted, address, answer)}
    assert seen >= {*WORDS, *NUMBERS, *planted.closed_pages[:1], "Gjemt tittel", "Gjemsel", "Gjemmested"}

    # Nor is there any in a count, an order or a status: all is as if the closed sources had never been.
    for slug in Source.objects.filter(slug__startswith="gjemt").values_list("slug", flat=True):
        run("remove", slug)
    for name in ("public", "member"):
        after = walk(browsers[name], addresses)
        assert [address for address in addresses if after[address] != before[name][address]] == []
