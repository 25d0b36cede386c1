from django.urls import path

from portal.citing import views
from portal.views import sources

urlpatterns = [
    path("p/<page_id:page_id>/cite", views.cite, name="cite"),
    path("p/<page_id:page_id>/cite.ris", views.ris, name="ris"),
    path("p/<page_id:page_id>/cite.ged", views.gedcom, name="gedcom"),
    path("p/<page_id:page_id>/clipping.jpg", views.clipping, name="clipping"),
    path("p/<page_id:page_id>/preview.jpg", views.preview, name="preview"),
    path("sources/<slug:slug>/go", sources.go, name="go-to-page"),
]
