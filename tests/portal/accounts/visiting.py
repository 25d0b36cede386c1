from datetime import timedelta

from django.db.models import F
from django.test import Client

from portal.models import Tally

PASSWORD, NEW_PASSWORD = "et langt passord", "fire helt andre ord"


def visitor(number=1, **options):
    """A new browser, which says that it is at one of the addresses that are set aside for examples."""
    return Client(headers={"host": "127.0.0.1"}, REMOTE_ADDR=f"192.0.2.{number}", **options)


def sign_in(browser, name="kari", password=PASSWORD):
    return browser.post("/sign-in/", {"username": name, "password": password})


def is_signed_in(browser):
    return browser.get("/account/").status_code == 200


def let_pass(**time):
    Tally.objects.update(ends=F("ends") - timedelta(**time))
