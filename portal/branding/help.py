"""The help pages: ours on searching, and those that the archive writes."""

from itertools import groupby

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.safestring import SafeString
from django.utils.translation import get_language
from markdown_it import MarkdownIt

from portal import examples
from portal.branding.looks import branding_of
from portal.branding.models import HelpPage
from portal.views.rendering import render_page
from search.gate import reader_of

MARKDOWN = MarkdownIt("js-default")  # HTML stays text.


def searching(request: HttpRequest) -> HttpResponse:
    context = {"examples": examples.of_the_syntax(reader_of(request)), "help_pages": _pages(request)}
    return render_page(request, "help/searching.html", context)


def show(request: HttpRequest, slug: str) -> HttpResponse:
    pages = _pages(request)
    if not (page := next((one for one in pages if one.slug == slug), None)):
        raise Http404
    if (language := request.GET.get("language")) in dict(settings.LANGUAGES):  # A quotation is of one translation.
        page = HelpPage.objects.filter(slug=slug, language=language).first() or page
    tokens = MARKDOWN.parse(page.text)
    for token in tokens:
        token.tag = "h2" if token.tag == "h1" else token.tag
        token.attrs.pop("style", None)  # The Content Security Policy would refuse a column's alignment.
        if token.type == "table_open":
            token.attrs["tabindex"] = 0  # A wide one scrolls, and so by keyboard too.
    html = SafeString(MARKDOWN.renderer.render(tokens, MARKDOWN.options, {}))
    return render_page(request, "help/page.html", {"help_page": page, "html": html, "help_pages": pages})


def _pages(request: HttpRequest) -> list[HelpPage]:
    """Each in the reader's language, or else in the archive's, or else as it was first written."""
    own, archives = get_language(), branding_of(request).language
    translations = groupby(HelpPage.objects.defer("text").order_by("slug"), key=lambda page: page.slug)
    chosen = (
        min(all, key=lambda one: (one.language != own, one.language != archives, one.id)) for _, all in translations
    )
    return sorted(chosen, key=lambda page: page.position)
