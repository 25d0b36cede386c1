from django.urls import path

from portal.review import editing, links, listing, reports

urlpatterns = [
    path("review/", listing.show, name="review"),
    path("review/<page_id:page_id>/", editing.show, name="review-page"),
    path("review/<page_id:page_id>/original.jpg", editing.original_scan, name="original-scan"),
    path("review/links/<slug:slug>/", links.of_source, name="review-links"),
    path("review/links/<slug:slug>/name", links.rule, name="review-link"),
    path("p/<page_id:page_id>/report", reports.send, name="report"),
]
