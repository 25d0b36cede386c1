from django.urls import URLPattern, path, re_path, register_converter

from iiif.views import common, documents, images
from search.models import PUBLIC_ID, public_id


class PageId:
    regex = PUBLIC_ID

    def to_python(self, value: str) -> int:
        return int(value, 16)

    def to_url(self, value: int) -> str:
        return public_id(value)


register_converter(PageId, "page_id")


def _services(service: str, version: int) -> list[URLPattern]:
    paths = ("source/<slug:slug>", "collection", "collection/<slug:archive>")
    return [
        path(f"{service}/{version}/{one}", documents.search, {"service": service, "version": version}) for one in paths
    ]


def _images(version: int) -> list[URLPattern]:
    views = {"": images.service, "/info.json": images.information, "/<path:parameters>": images.pixels}
    return [path(f"image/{version}/<page_id:page_id>{end}", view, {"version": version}) for end, view in views.items()]


urlpatterns = [
    *_images(3),
    *_images(2),
    path("<slug:slug>/manifest", documents.manifest),
    path("canvas/<page_id:page_id>", documents.canvas),
    path("canvas/<page_id:page_id>/<name>", documents.of_canvas),
    path("collection", documents.collection),
    path("collection/part/<int:first>-<int:last>", documents.collection),
    path("collection/of/<slug:archive>", documents.collection),
    path("collection/of/<slug:archive>/part/<int:first>-<int:last>", documents.collection),
    *(one for service in ("search", "autocomplete") for version in (1, 2) for one in _services(service, version)),
    path("activity", documents.changes),
    path("activity/<int:number>", documents.changes),
    re_path("", common.nothing),
]
