from django.urls import path

from portal.registers import listing

urlpatterns = [path("registers/", listing.of_all, name="registers")]
