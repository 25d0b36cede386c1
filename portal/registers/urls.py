from django.urls import path

from portal.registers import describing, exporting, listing, overriding

urlpatterns = [
    path("registers/", listing.show, name="registers"),
    path("registers/rows.csv", exporting.download, name="register-csv"),
    path("registers/<slug:slug>/", listing.show, name="register"),
    path("registers/<slug:slug>/rows.csv", exporting.download, name="register-csv"),
    path("registers/<slug:slug>/columns/", describing.edit, name="register-columns"),
    path("registers/<slug:slug>/remove/", describing.remove, name="register-remove"),
    path("registers/<slug:slug>/pages/", overriding.overview, name="register-pages"),
    path("p/<page_id:page_id>/columns", overriding.edit, name="register-page"),
]
