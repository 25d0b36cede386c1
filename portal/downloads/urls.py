from django.urls import path

from portal.downloads import choosing, following

urlpatterns = [
    path("downloads/", following.own, name="downloads"),
    path("downloads/results/", choosing.result_list, name="download-results"),
    path("downloads/sources/<slug:slug>/", choosing.pages, name="download-pages"),
    path("downloads/files/<slug:token>/", following.show, name="download"),
    path("downloads/files/<slug:token>/file", following.file, name="download-file"),
    path("downloads/files/<slug:token>/cancel", following.cancel, name="download-cancel"),
    path("downloads/files/<slug:token>/mail", following.mail, name="download-mail"),
    path("downloads/files/<slug:token>/again", following.again, name="download-again"),
]
