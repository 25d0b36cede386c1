from django.urls import path

from portal.correcting import editing, history, reviewing

urlpatterns = [
    path("p/<page_id:page_id>/correct", editing.correct, name="correct"),
    path("p/<page_id:page_id>/history", history.of_page, name="correction-history"),
    path("p/<page_id:page_id>/undo", history.undo, name="undo-correction"),
    path("account/corrections/", history.of_reader, name="my-corrections"),
    path("review/corrections/", reviewing.queue, name="review-corrections"),
]
