import gc
import logging
import os

from django.core.wsgi import get_wsgi_application

os.environ["DJANGO_SETTINGS_MODULE"] = "portal.settings"
_django = get_wsgi_application()
logging.captureWarnings(True)

from portal import vigil  # noqa: E402
from portal.operating.entrance import with_entrance  # noqa: E402 - these need the models, so Django must be set up
from portal.shortcut import with_shortcuts  # noqa: E402

application = with_entrance(with_shortcuts(_django), refusing=_django)
vigil.start()
# A search makes thousands of objects and no cycles, and what is loaded by now stays.
gc.freeze()
gc.set_threshold(20_000)
