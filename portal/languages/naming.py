"""What a source's language is called in the reader's."""

from babel import Locale
from django.conf import settings
from django.utils.text import capfirst
from django.utils.translation import get_language

from search.models import language_name


def name_of(code: str) -> str:
    names = Locale.parse(get_language() or settings.LANGUAGE_CODE, sep="-").languages
    return str(capfirst(names.get(code) or language_name(code)))
