from django.conf import settings
from django.core.validators import RegexValidator
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

PRODUCT = "Kildesøk"
OUR_COLOUR = "#8a3218"


class Branding(models.Model):
    """At most one row."""

    id = models.SmallIntegerField(primary_key=True, default=1, editable=False)
    name = models.CharField(_("name"), max_length=60, default=PRODUCT, help_text=_("Shown on every page, and in mail."))
    colour = models.CharField(
        _("colour"),
        max_length=7,
        default=OUR_COLOUR,
        validators=[RegexValidator(r"\A#[0-9a-fA-F]{6}\Z")],
        help_text=_("For links and buttons. It is made darker or lighter where it would be hard to read."),
    )
    language = models.CharField(
        _("language"),
        choices=settings.LANGUAGES,
        default=settings.LANGUAGE_CODE,
        help_text=_("For browsers that ask for none of the four languages, and for search engines."),
    )
    searches = models.TextField(
        _("searches to try"),
        max_length=600,
        blank=True,
        help_text=_("For the front page, one on each line. If there are none, names from the sources are offered."),
    )
    logo = models.BinaryField(null=True)
    logo_digest = models.TextField(default="", editable=False)
    logo_width = models.SmallIntegerField(default=0, editable=False)

    class Meta:
        verbose_name = verbose_name_plural = _("name and look")

    def __str__(self) -> str:
        return self.name

    @property
    def is_ours(self) -> bool:
        return self.name == PRODUCT

    @property
    def stylesheet(self) -> str:
        return "" if self.colour.lower() == OUR_COLOUR else reverse("colour", args=[self.colour[1:].lower()])


class HelpPage(models.Model):
    title = models.CharField(_("title"), max_length=120)
    slug = models.SlugField(_("name in the address"), help_text=_("Give the translations of a page the same one."))
    language = models.CharField(_("language"), choices=settings.LANGUAGES)
    text = models.TextField(
        _("text"),
        max_length=100_000,
        help_text=_(
            "In Markdown: ## A heading, - a list, **bold**, [a link](https://example.org/). Anyone can read it."
        ),
    )
    position = models.SmallIntegerField(_("position"), default=0, help_text=_("The lowest is listed first."))

    class Meta:
        verbose_name, verbose_name_plural = _("help page"), _("help pages")
        ordering = ["position", "slug", "id"]
        constraints = [models.UniqueConstraint(fields=["slug", "language"], name="one_translation")]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("help-page", args=[self.slug])
