from django.urls import path
from django.views.generic import RedirectView

urlpatterns = [path("notebook/", RedirectView.as_view(pattern_name="account"), name="notebook")]
