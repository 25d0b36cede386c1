from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.test import RequestFactory, override_settings

from portal.accounts.throttling import admit
from portal.models import Tally
from portal.proxies import client_address
from tests.portal.accounts.visiting import let_pass


def request(forwarded=""):
    return RequestFactory().get("/", headers={"x-forwarded-for": forwarded})


def test_attempts_on_several_connections_at_once_are_all_counted():
    def attempt(_):
        try:
            return admit(request(), "report", most=7, seconds=60)
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(attempt, range(24))) == 7


@override_settings(TRUSTED_PROXIES=1)
def test_each_reader_and_action_has_its_own_count_which_is_dropped_when_it_ends():
    attempts = [("192.0.2.1", "a"), ("192.0.2.2", "a"), ("192.0.2.1", "b"), ("192.0.2.9, 192.0.2.1", "a")]
    assert [admit(request(by), action, most=1, seconds=60) for by, action in attempts] == [True, True, True, False]
    let_pass(seconds=60)
    assert admit(request("192.0.2.1"), "a", most=1, seconds=60)
    assert Tally.objects.count() == 1


@pytest.mark.parametrize(
    ("proxies", "forwarded", "address"),
    [
        (0, "192.0.2.1", "127.0.0.1"),
        (1, "", "127.0.0.1"),
        (1, "192.0.2.9, 192.0.2.1", "192.0.2.1"),
        (2, "192.0.2.9, 192.0.2.1, 192.0.2.200", "192.0.2.1"),
        (2, "192.0.2.9", "127.0.0.1"),
        (1, "192.0.2.1:50123", "192.0.2.1"),
        (1, "::ffff:192.0.2.1", "192.0.2.1"),
        (1, "2001:db8::1:2", "2001:db8::/64"),
        (1, "[2001:db8::3]:50123", "2001:db8::/64"),
        (1, "tull", "unknown"),
    ],
)
def test_only_what_our_own_proxies_say_is_believed(proxies, forwarded, address):
    with override_settings(TRUSTED_PROXIES=proxies):
        assert client_address(request(forwarded)) == address
