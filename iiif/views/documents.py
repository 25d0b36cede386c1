"""iiif-prezi3 is slow to load and most processes never need it, so what uses it is imported where it is used."""

import gzip
from threading import Lock

import msgspec
import xxhash
from cachetools import LRUCache, cached
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.utils.cache import get_conditional_response
from django.views.decorators.gzip import gzip_page

from iiif import activity, addresses, content_state, contexts, searching
from iiif.text import annotations, files, names
from iiif.views.common import json_ld, ld_type, open_to_viewers
from search.gate import Reader, reader_of
from search.models import Collection, Page, Source

_CACHED_BYTES = 64_000_000


@open_to_viewers
def manifest(request: HttpRequest, slug: str) -> HttpResponse:
    reader = reader_of(request)
    source = _source(reader, slug)
    if slug not in (source.slug, source.first_slug):
        return redirect(addresses.manifest(source.first_slug), permanent=True)
    # Of the bytes, as an upgrade or a new base address changes a manifest though its source is the same.
    tag = f'W/"{xxhash.xxh3_64_hexdigest(_manifest(source, reader, False))}"'
    if not (response := get_conditional_response(request, etag=tag)):
        takes_gzip = "gzip" in request.headers.get("Accept-Encoding", "")
        response = HttpResponse(_manifest(source, reader, takes_gzip), content_type=ld_type(contexts.PRESENTATION))
        if takes_gzip:
            response["Content-Encoding"] = "gzip"
    response["ETag"], response["Vary"] = tag, "Accept-Encoding"
    return response


def _state(source: Source, reader: Reader, is_compressed: bool) -> tuple[object, ...]:
    """With the day, as pages may open on it."""
    return source.id, source.changed, reader, is_compressed, timezone.now().date()


@cached(LRUCache(_CACHED_BYTES, len), _state, Lock())
def _manifest(source: Source, reader: Reader, is_compressed: bool) -> bytes:
    from iiif.presentation import manifests

    return gzip.compress(_manifest(source, reader, False), 3) if is_compressed else manifests.written(source, reader)


@open_to_viewers
@gzip_page
def collection(request: HttpRequest, archive: str = "", first: int | None = None, last: int = 0) -> HttpResponse:
    from iiif.presentation import collections

    reader, part = reader_of(request), None if first is None else (first, last)
    if not (written := collections.written(_archive(reader, archive), part, reader)):
        raise Http404
    return json_ld(written)


@open_to_viewers
def canvas(request: HttpRequest, page_id: int) -> HttpResponse:
    from iiif.presentation import canvases

    page = _page(request, page_id)
    above = [{"id": addresses.absolute(addresses.manifest(page.source.first_slug)), "type": "Manifest"}]
    context = [contexts.TEXT_GRANULARITY, contexts.PRESENTATION]
    return json_ld({"@context": context, **msgspec.json.decode(canvases.written(page)), "partOf": above})


@open_to_viewers
@gzip_page
def of_canvas(request: HttpRequest, page_id: int, name: str) -> HttpResponse:
    page = _page(request, page_id)
    if name in ("lines", "words"):
        return json_ld(annotations.page_of(page, name[:-1]))
    if name == "names":
        return json_ld(names.page_of(page))
    if name == "state":
        return json_ld(content_state.annotation(page, content_state.parse_region(request.GET.get("xywh", ""))))
    if not (kind := files.KINDS.get(name)):
        raise Http404
    return HttpResponse(kind.write(page), content_type=f"{kind.format}; charset=utf-8")


@open_to_viewers
@gzip_page
def search(request: HttpRequest, service: str, version: int, slug: str = "", archive: str = "") -> HttpResponse:
    reader = reader_of(request)
    within = _source(reader, slug) if slug else _archive(reader, archive)
    asked = searching.Asked(reader, within, version, request.GET.dict())
    return json_ld(searching.search(asked) if service == "search" else searching.autocomplete(asked))


@open_to_viewers
@gzip_page
def changes(request: HttpRequest, number: int | None = None) -> HttpResponse:
    if number and number > 2**40:
        raise Http404
    return json_ld(activity.stream() if number is None else activity.page(number))


def _source(reader: Reader, slug: str) -> Source:
    if not (source := reader.source_named(slug)):
        raise Http404
    return source


def _archive(reader: Reader, slug: str) -> Collection | None:
    """None for the whole."""
    if slug and not (archive := reader.collection_named(slug)):
        raise Http404
    return archive if slug else None


def _page(request: HttpRequest, page_id: int) -> Page:
    return get_object_or_404(reader_of(request).pages().select_related("source"), id=page_id)
