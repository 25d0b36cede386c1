import os

from django.core.wsgi import get_wsgi_application

os.environ["DJANGO_SETTINGS_MODULE"] = "portal.settings"
_django = get_wsgi_application()

from portal.shortcut import with_shortcuts  # noqa: E402 - it needs the models, so Django must be set up

application = with_shortcuts(_django)
