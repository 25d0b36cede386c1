from django.urls import path

from portal.citing import views

urlpatterns = [path("p/<page_id:page_id>/cite", views.cite, name="cite")]
