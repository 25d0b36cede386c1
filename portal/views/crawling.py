"""What search engines and browsers ask for. It is the public's, whoever asks."""

from collections.abc import Iterable

from django.db.models import F, Sum
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.gzip import gzip_page
from lxml import etree
from lxml.builder import ElementMaker

from iiif.addresses import local, public
from search.gate import PUBLIC

_IN_A_SITEMAP = 25_000  # on average; one may hold twice as many
_NAMESPACE = "http://www.sitemaps.org/schemas/sitemap/0.9"
_E = ElementMaker(namespace=_NAMESPACE, nsmap={None: _NAMESPACE})
_ID_BITS = 63


def robots(request: HttpRequest) -> HttpResponse:
    return render(
        request, "robots.txt", {"base": public("/"), "root": local("/")}, content_type="text/plain; charset=utf-8"
    )


def search_description(request: HttpRequest) -> HttpResponse:
    kind = "application/opensearchdescription+xml; charset=utf-8"
    return render(request, "opensearch.xml", {"base": public("/")}, content_type=kind)


def sitemaps(request: HttpRequest) -> HttpResponse:
    """Pages' ids are random, so their first bits share them out evenly."""
    pages = PUBLIC.sources().aggregate(pages=Sum("pages_shown"))["pages"] or 0
    bits = (pages // _IN_A_SITEMAP).bit_length()
    parts = PUBLIC.sources().order_by().values_list(F("id") / _IN_A_SITEMAP, flat=True).distinct()
    paths = [f"/sitemap-sources-{part}.xml" for part in sorted({0, *parts})]
    paths += [f"/sitemap-pages-{bits}-{part}.xml" for part in range(2**bits if pages else 0)]
    return _xml(_E.sitemapindex(*(_E.sitemap(_E.loc(public(path))) for path in paths)))


@gzip_page
def sources(request: HttpRequest, part: int) -> HttpResponse:
    own = PUBLIC.sources().filter(id__gte=part * _IN_A_SITEMAP, id__lt=(part + 1) * _IN_A_SITEMAP).order_by("id")
    listed = [(f"/sources/{slug}/", changed.date().isoformat()) for slug, changed in own.values_list("slug", "changed")]
    return _listing(listed if part else [("/", ""), ("/sources/", ""), *listed])


@gzip_page
def pages(request: HttpRequest, bits: int, part: int) -> HttpResponse:
    if bits > _ID_BITS or part >= 2**bits:
        raise Http404
    shift = _ID_BITS - bits
    own = PUBLIC.pages().filter(id__gte=part << shift, id__lte=((part + 1) << shift) - 1).order_by("id")
    rows = own.values_list("source__slug", "number", "source__changed")[: 2 * _IN_A_SITEMAP]
    return _listing((f"/sources/{slug}/{number}/", changed.date().isoformat()) for slug, number, changed in rows)


def _listing(entries: Iterable[tuple[str, str]]) -> HttpResponse:
    urls = [_E.url(_E.loc(public(path)), *([_E.lastmod(day)] if day else [])) for path, day in entries]
    if not urls:  # The format has no empty sitemap.
        raise Http404
    return _xml(_E.urlset(*urls))


def _xml(root: etree._Element) -> HttpResponse:
    return HttpResponse(etree.tostring(root, encoding="UTF-8", xml_declaration=True), content_type="application/xml")
