from django.urls import path, register_converter

from iiif import views
from search.models import public_id


class PageId:
    regex = "[0-7][0-9a-f]{15}"

    def to_python(self, value: str) -> int:
        return int(value, 16)

    def to_url(self, value: int) -> str:
        return public_id(value)


register_converter(PageId, "page_id")

urlpatterns = [
    path("image/3/<page_id:page_id>/<region>/<size>/<rotation>/<quality>.<suffix>", views.image_pixels),
    path("image/3/<page_id:page_id>/info.json", views.image_information),
    path("image/3/<page_id:page_id>", views.image_service),
    path("<slug:slug>/manifest", views.manifest, name="manifest"),
]
