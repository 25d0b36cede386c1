import os

from celery import Celery

os.environ["DJANGO_SETTINGS_MODULE"] = "portal.settings"
app = Celery("kildesok")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
