from django.urls import path

from portal.classifying import classifiers, labelling, restricting

urlpatterns = [
    path("review/classes/", classifiers.overview, name="classifiers"),
    path("review/classes/<slug:name>/", classifiers.edit, name="classifier"),
    path("review/<page_id:page_id>/classes", labelling.of_page, name="page-classes"),
    path("review/restrictions/", restricting.queue, name="review-restrictions"),
]
