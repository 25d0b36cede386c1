from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class AnswersConfig(AppConfig):
    name = "portal.answers"
    verbose_name = _("Ask the archive")
