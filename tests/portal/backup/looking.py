"""Runs in a restored home: asks its portal for the addresses on standard input, and gives the answers."""

import pickle
import sys

import django


def answers(addresses, user=None, cookie=None):
    from django.conf import settings

    from tests.driving import reader

    browser = reader(user or "public")
    if cookie:
        browser.cookies[settings.SESSION_COOKIE_NAME] = cookie
    return [(answer.status_code, answer.getvalue()) for answer in map(browser.get, addresses)]


if __name__ == "__main__":
    django.setup()
    pickle.dump([answers(**one) for one in pickle.load(sys.stdin.buffer)], sys.stdout.buffer)
