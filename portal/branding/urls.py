from django.urls import path, re_path

from portal.branding import help, looks

urlpatterns = [
    path("help/", help.searching, name="search-help"),
    path("help/<slug:slug>/", help.show, name="help-page"),
    re_path(r"^branding/(?P<colour>[0-9a-f]{6})\.css$", looks.stylesheet, name="colour"),
    path("branding/<slug:digest>.png", looks.logo, name="logo"),
]
