from django.urls import path

from portal.review import listing
from portal.views import page

urlpatterns = [
    path("p/<page_id:page_id>/correct", page.permanent, name="correct"),
    path("review/corrections/", listing.show, name="review-corrections"),
]
