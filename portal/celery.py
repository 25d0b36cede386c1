import logging
import os

from celery import Celery, signals

from portal.services import priority

os.environ["DJANGO_SETTINGS_MODULE"] = "portal.settings"
logging.captureWarnings(True)
app = Celery("kildesok")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()


@signals.setup_logging.connect
def keep_our_logging(**_: object) -> None:
    """With no receiver, Celery puts its own handlers in place of those in the settings."""


@signals.celeryd_init.connect
def let_readers_come_first(**_: object) -> None:
    priority.step_back()
