from django.urls import path, re_path

from portal.answers import views
from portal.answers.conversations import ID

urlpatterns = [
    path("ask/", views.begin, name="ask"),
    path("ask/question", views.ask, name="ask-question"),
    re_path(rf"^ask/(?P<own_id>{ID})/$", views.show, name="conversation"),
    re_path(rf"^ask/(?P<own_id>{ID})/(?P<number>[0-9]{{1,3}})/rating$", views.rate, name="rate-answer"),
    re_path(rf"^ask/(?P<own_id>{ID})/delete$", views.delete, name="delete-conversation"),
]
