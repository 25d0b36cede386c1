from django.urls import path

from portal.sorting import documents, drawing, kinds, sources

urlpatterns = [
    path("review/sorting/", kinds.overview, name="sorting"),
    path("review/sorting/<slug:slug>/", sources.show, name="sorting-source"),
    path("review/sorting/<slug:slug>/pages/", sources.sheet, name="sorting-pages"),
    path("review/sorting/<slug:slug>/documents/", documents.edit, name="sorting-documents"),
    path("review/kinds/<int:kind_id>/", kinds.edit, name="page-kind"),
    path("review/kinds/<int:kind_id>/fields/", drawing.edit, name="page-kind-fields"),
]
