from django.contrib import admin
from django.urls import include, path
from django.utils.functional import lazy

from iiif import urls as iiif_urls
from iiif.addresses import local
from portal.api.routes import api
from portal.branding import looks
from portal.languages import choosing
from portal.views import advanced, crawling, health, map, meaning, name, page, results, sources

admin.site.site_header = admin.site.site_title = lazy(lambda: looks.current().name, str)()
admin.site.site_url = local("/")

urlpatterns = [
    path("api/v1/", api.urls),
    path("iiif/", include(iiif_urls)),
    path("", results.search, name="search"),
    path("advanced/", advanced.form, name="advanced"),
    path("sources/", sources.browse, name="sources"),
    path("sources/<slug:slug>/", sources.show, name="source"),
    path("sources/<slug:slug>/<int:number>/", page.show, name="page"),
    path("names/<page_id:name_id>/", name.show, name="name"),
    path("map/", map.show, name="map"),
    path("p/<page_id:page_id>", page.permanent, name="permanent"),
    path("p/<page_id:page_id>/similar", meaning.similar, name="similar"),
    path("", include("portal.answers.urls")),
    path("", include("portal.accounts.urls")),
    path("", include("portal.review.urls")),
    path("", include("portal.sorting.urls")),
    path("", include("portal.classifying.urls")),
    path("language/<slug:code>/", choosing.choose, name="language"),
    path("", include("portal.branding.urls")),
    path("", include("portal.citing.urls")),
    path("", include("portal.downloads.urls")),
    path("", include("portal.notebook.urls")),
    path("", include("portal.correcting.urls")),
    path("", include("portal.registers.urls")),
    path("robots.txt", crawling.robots),
    path("opensearch.xml", crawling.search_description, name="search-description"),
    path("sitemap.xml", crawling.sitemaps),
    path("sitemap-sources-<int:part>.xml", crawling.sources),
    path("sitemap-pages-<int:bits>-<int:part>.xml", crawling.pages),
    path("livez", health.alive),
    path("readyz", health.can_browse),
    path("healthz", health.can_search, name="health"),
    path("metrics", health.metrics),
    path("admin/", admin.site.urls),
]
