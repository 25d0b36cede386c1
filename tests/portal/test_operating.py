"""Rate limits, logs and the API's failures. test_deployment.py has them in the real server."""

import json
import logging
import re
from pathlib import Path

import pytest
from django.test import override_settings

from portal.operating import limits, logs
from portal.operating.kinds import kind_of
from tests.driving import reader

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def no_client_is_known():
    limits._account_of.cache_clear()
    limits._account.cache_clear()


def refused(route, count, *, peer="198.51.100.7", forwarded="", over=0.0, start=0.0):
    environ = {"REMOTE_ADDR": peer, "HTTP_X_FORWARDED_FOR": forwarded}
    return sum(bool(limits.seconds_to_wait(environ, kind_of(route), start + over * n / count)) for n in range(count))


def test_a_reading_room_of_thirty_is_not_refused_in_a_busy_minute():
    assert refused("/iiif/image/3/1/full/max/0/default.jpg", 30 * 150) == 0  # All open a newspaper page at once.
    each_minute = {"/": 15, "/sources/a/1/": 30, "/api/v1/suggest": 100, "/iiif/image/3/1/info.json": 500}
    assert [refused(route, 30 * 5 * n, over=300, start=1) for route, n in each_minute.items()] == [0] * 4


def test_a_flood_is_refused_until_the_time_it_is_told_and_spares_other_kinds_and_clients():
    assert 699 <= refused("/api/v1/search", 1000) <= 701
    assert limits.seconds_to_wait({"REMOTE_ADDR": "198.51.100.7"}, "search", 0) == 1
    assert refused("/", 1, start=1) == refused("/iiif/image/3/1", 1) == refused("/", 1, peer="198.51.100.8") == 0


@pytest.mark.parametrize("peer", ["127.0.0.1", "::1", "::ffff:127.0.0.1", "172.18.0.1", "fd00::1", ""])
def test_a_local_program_or_a_silent_proxy_has_no_limit(peer):
    assert refused("/", 1000, peer=peer) == 0


@pytest.mark.parametrize("peer", ["127.0.0.1", "203.0.113.1"])
def test_behind_an_unconfigured_proxy_a_flood_locks_no_one_else_out(peer):
    assert refused("/", 400, peer=peer, forwarded="198.51.100.8, 198.51.100.7")
    assert refused("/", 100, peer=peer, forwarded="198.51.100.8") == 0


def test_behind_a_configured_proxy_what_a_client_writes_in_the_header_is_ignored():
    with override_settings(TRUSTED_PROXIES=1):
        assert refused("/", 400, peer="127.0.0.1", forwarded="2001:db8::1")
        assert refused("/", 1, peer="127.0.0.1", forwarded="10.0.0.1, 2001:db8::2")


def logged(caplog):
    return [json.loads(logs.Discreet().format(record)) for record in caplog.records]


@pytest.fixture
def fault(services, monkeypatch):
    """A search that fails with its words in the error, and in the error behind that."""

    def parse(text, *arguments, **more):
        try:
            raise KeyError(text.upper())
        except KeyError as error:
            raise ValueError(text) from error

    monkeypatch.setattr("search.parsing.parse", parse)
    browser = reader()
    browser.raise_request_exception = False
    return browser


def test_a_fault_is_logged_with_its_place_but_not_the_query(fault, caplog):
    answer = fault.get("/api/v1/search", {"s": "kanarifugl"})
    assert (answer.status_code, answer.json()) == (500, {"detail": "Internal Server Error."})
    fault.get("/kanarifugl/")
    fault.get("/", headers={"host": "kanarifugl.example"})
    failure, missing, *_ = lines = logged(caplog)
    assert "kanari" not in json.dumps(lines).lower()
    assert (failure["error"], failure["pattern"], missing["status"]) == ("ValueError", "/api/v1/search", 404)
    assert "KeyError" in failure["traceback"] and "in parse" in failure["traceback"]


def test_queries_are_logged_on_request_but_secret_links_never(fault, caplog, monkeypatch):
    monkeypatch.setattr(logs, "HOLD_QUERIES", True)
    fault.get("/api/v1/search", {"s": "kanarifugl"})
    fault.get("/downloads/files/hemmelig/file")
    fault.get("/nothing", {"next": "/account/reset/MQ/hemmelig/", "token": "ks_" + "0123456789" * 4})
    failure, *others = logged(caplog)
    assert failure["query"] == {"s": "kanarifugl"} and "ValueError: kanarifugl" in failure["traceback"]
    assert len(others) == 2 and not re.search("hemmelig|0123456789", json.dumps(others))


def test_a_worker_logs_why_a_page_failed_but_not_why_a_readers_search_did(caplog):
    error = ValueError("kanarifugl")
    logging.getLogger("portal.downloads.tasks").warning("It waits: %s", error)
    logging.getLogger("a.library").error(f"Failed: {error}")
    logging.getLogger("celery.app.trace").error("%(name)s: %(exc)s", {"name": "portal.x", "exc": repr(error)})
    logging.getLogger("indexer.tasks").warning("It waits: %s", error)
    assert ["kanari" in line["message"] for line in logged(caplog)] == [False, False, False, True]


@pytest.mark.parametrize("address", ["/api/", "/api/v1/", "/api/v1/nothing", "/api/v2/search"])
def test_an_unknown_address_in_the_api_is_answered_in_json(services, address):
    answer = reader().get(address)
    assert (answer.status_code, answer.json()) == (404, {"detail": "There is nothing at this address."})


def test_there_are_no_metrics_until_a_token_is_set(services):
    assert reader().get("/metrics", headers={"authorization": "Bearer "}).status_code == 404


def test_no_template_script_or_view_writes_an_address_from_the_root():
    patterns = {
        "templates/**/*.*": r"""=\s*["']/(?!/)|Disallow: /""",
        "static/**/*.js": r"""["'`]/[a-z?]|(?:address|fetch|assign|URL)\(["'`]/|= ["'`]/["'`]""",
        "static/**/*.css": r"""url\(["']?/""",
        "portal/**/*.py": r"""(?:absolute|redirect|Redirect)\(f?["']/""",
        "iiif/**/*.py": r"""(?:absolute|redirect|Redirect)\(f?["']/""",
    }
    found = [
        (str(path), literal)
        for files, pattern in patterns.items()
        for path in ROOT.glob(files)
        for literal in re.findall(f"(?:{pattern}).{{0,30}}", path.read_text())
    ]
    assert found == []
