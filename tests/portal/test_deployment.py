"""The real `serve` under production settings, under a sub-path, asked as a proxy that ends TLS would ask it."""

import email.policy
import json
import os
import re
import socketserver
import subprocess
import threading
from queue import Queue

import pytest
import urllib3

from portal.models import Tally, User
from portal.services import home, shared
from search.models import Mention, Work, public_id
from tests import browsing, files
from tests.driving import MANAGE, empty_the_archive, ingest, run, serving
from tests.portal.crawling import crawl
from tests.portal.names import tagged

HOST = "arkiv.example.org"
SUB_PATH = "/arkiv/sok"
BASE = f"https://{HOST}{SUB_PATH}"
SCRAPER = "a-token-for-the-scraper"
PRODUCTION = {"KILDESOK_BASE_URL": BASE, "KILDESOK_HSTS": "subdomains", "KILDESOK_METRICS_TOKEN": SCRAPER}
PRODUCTION |= {"KILDESOK_PROXIES": "1", "KILDESOK_RATE_LIMIT": "0.001", "KILDESOK_LOG": "requests"}
SEARCH = "/api/v1/search?s=kanarifugl"
LETTERS = Queue()


class MailServer(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 here\r\n")
        for line in self.rfile:
            if line.upper().startswith(b"DATA"):
                self.wfile.write(b"354 go on\r\n")
                LETTERS.put(b"".join(iter(self.rfile.readline, b".\r\n")).decode())
            self.wfile.write(b"221 bye\r\n" if line.upper().startswith(b"QUIT") else b"250 ok\r\n")


@pytest.fixture(scope="module")
def ask(services, tmp_path_factory):
    empty_the_archive()
    Tally.objects.all().delete()
    ingest(files.write(tmp_path_factory.mktemp("brev"), {"1.xml": files.alto("kanarifugl")}), "--access", "staff")
    texts = ["[person Ole Berg] i [place Tromsø]", "Ole i [place Helsingfors]"]
    tagged.load(tmp_path_factory.mktemp("bok"), texts, "--slug", "bok", "--archive", "Arkivet", "--period", "1850")
    User.objects.create_superuser("arkivar", "arkivar@example.org", "et langt passord")
    shared.PORTAL.log.write_bytes(b"")
    with socketserver.TCPServer(("127.0.0.1", 0), MailServer) as post:
        threading.Thread(target=post.serve_forever, daemon=True).start()
        mail = {"KILDESOK_MAIL_URL": f"smtp://127.0.0.1:{post.server_address[1]}"}
        with serving("--no-worker", env=os.environ | PRODUCTION | mail) as server:

            def through_proxy(address, fields=None, **headers):
                headers = {"Host": HOST, **{name.replace("_", "-"): value for name, value in headers.items()}}
                method = "POST" if fields else "GET"
                return urllib3.request(method, server.url + address, fields=fields, headers=headers, retries=False)

            yield through_proxy
        post.shutdown()


@pytest.mark.parametrize(("settings", "is_clean"), [({"KILDESOK_BASE_URL": f"https://{HOST}"}, True), ({}, False)])
def test_djangos_deployment_check_is_clean_on_https(services, settings, is_clean):
    command = [*MANAGE, "check", "--deploy", "--fail-level", "WARNING"]
    done = subprocess.run(
        command, env=os.environ | settings | {"DJANGO_ALLOW_ASYNC_UNSAFE": ""}, capture_output=True, text=True
    )
    assert ("no issues (0 silenced)" in done.stdout) == is_clean, done.stderr
    assert "DEBUG" not in done.stderr


@pytest.mark.parametrize("address", ["/sources/", SEARCH])
def test_plain_http_is_sent_to_https_but_a_silent_proxy_makes_no_loop(ask, address):
    assert ask(address, x_forwarded_proto="http").headers["Location"] == BASE + address
    assert ask(address, x_forwarded_proto="https").status == ask(address).status == 200


def test_browsers_are_told_to_keep_to_https(ask):
    headers = ask("/sign-in/").headers
    assert "max-age=31536000" in headers["Strict-Transport-Security"]
    assert "Secure" in headers["Set-Cookie"]


def test_a_balancer_is_answered_by_whatever_name_it_asks(ask):
    for address in ("/livez", "/readyz", "/healthz", f"{SUB_PATH}/healthz"):
        assert ask(address, Host="10.1.2.3:8000", x_forwarded_proto="http").data == b"ok\n"


def test_the_shortcut_does_not_take_a_token_for_the_public(ask):
    answer = ask(SEARCH, authorization=f"Bearer {run('token', 'arkivar').output.split()[-1]}")
    assert (answer.json()["total"], answer.headers["Cache-Control"]) == (1, "private, no-cache")
    assert ask(SEARCH, authorization="Bearer feil").status == 401
    assert ask(SEARCH, authorization="Basic YTpi").json()["total"] == 0


@pytest.mark.parametrize("address", ["/", SEARCH, "/iiif/collection", "/nothing"])
def test_a_cache_must_ask_again_and_keep_the_publics_answer_for_the_public(ask, address):
    headers = ask(address).headers
    assert headers["Cache-Control"] == "no-cache"
    assert {"Cookie", "Authorization"} <= set(headers["Vary"].split(", "))


def test_a_reset_link_reaches_the_mail_server_with_the_public_address(ask):
    form = ask("/account/reset/")
    assert form.headers["Cache-Control"].startswith("private")
    proof = re.search('csrfmiddlewaretoken" value="(.*?)"', form.data.decode())[1]
    fields = {"email": "arkivar@example.org", "csrfmiddlewaretoken": proof}
    cookie = form.headers["Set-Cookie"].split(";")[0]
    assert ask("/account/reset/", fields, cookie=cookie, origin=f"https://{HOST}", Host="localhost").status == 302
    mail = email.message_from_bytes(LETTERS.get(timeout=30).encode(), policy=email.policy.default)
    assert mail["From"] == f"kildesok@{HOST}"
    letter = mail.get_content()
    assert ask(re.search(rf"{BASE}(/account/\S+)", letter)[1]).status == 302


@pytest.mark.parametrize("sent", ["", SUB_PATH], ids=["stripped", "passed on"])
def test_the_sub_path_may_be_stripped_or_not(ask, sent):
    answer = ask(f"{sent}/api/v1/search?s=Berg")
    assert answer.json()["results"][0]["url"].startswith(f"{BASE}/sources/bok/1/")
    assert "X-Frame-Options" not in answer.headers  # Django adds it, so this was the shortcut.
    assert ask(f"{sent}/sources").headers["Location"] == f"{SUB_PATH}/sources/"
    assert ask(f"{sent}/static/portal.css").status == ask(sent or "/").status == 200
    for address in ("/sign-in/", "/language/nb/"):
        assert f"Path={SUB_PATH};" in ask(sent + address).headers["Set-Cookie"]


def test_no_address_leaves_the_sub_path(ask):
    session = browsing.session_cookie(User.objects.get(username="arkivar"), BASE)["value"]
    cookie = f"session-{home.digest(BASE.encode())}={session}"
    starts = """/ /?s=Ole /?s=intet /map/?s=Ole /advanced/?all=Ole /api/v1/search?s=Ole /api/v1/ /sitemap.xml
        /iiif/collection /iiif/activity /iiif/search/1/source/bok?q=Ole /iiif/search/2/source/bok?q=Ole"""
    name = public_id(Mention.objects.values_list("name", flat=True)[0])
    starts += f" /names/{name}/ /?name={name}"
    strays, statuses = crawl(lambda address: ask(address, cookie=cookie), BASE, starts.split())
    assert strays == {}
    assert {route: found for route, found in statuses.items() if max(found) >= 500} == {}
    reached = " ".join(route for route, found in statuses.items() if 200 in found)
    for part in ("cite.ris", "names/<", "<path:parameters>", "/manifest", "review/", "notebook/", "admin/", ".woff2"):
        assert part in reached
    assert f"Disallow: {SUB_PATH}/admin/" in ask("/robots.txt").data.decode()
    assert f"{SUB_PATH}/api/v1/search" in ask("/api/v1/openapi.json").json()["paths"]


def test_a_client_over_its_limit_is_told_how_long_to_wait(ask):
    program, person = (ask(address, x_forwarded_for="198.51.100.7") for address in (SEARCH, "/?s=Ole"))
    assert program.status == person.status == 429 and 0 < int(program.headers["Retry-After"]) <= 100
    assert "Too many requests" in program.json()["detail"] and b"<h1>Too many requests" in person.data


def test_metrics_count_every_process_and_need_the_token(ask):
    def scrape():
        lines = ask("/metrics", authorization=f"Bearer {SCRAPER}").data.decode().splitlines()
        return {line.split()[0]: float(line.split()[1]) for line in lines if not line.startswith("#")}

    assert ask("/metrics").status == ask("/metrics", authorization="Bearer feil").status == 401
    searches = 'kildesok_requests_total{route="api_search",status="200"}'
    before = scrape().get(searches, 0)
    for _ in range(12):
        ask(SEARCH, connection="close")  # A new connection may reach another process.
    failed = Work.objects.create(page_id=1, source_id=1, stage=Work.Stage.ALIGN, version=1, attempts=99)
    after = scrape()
    failed.delete()
    assert after[searches] == before + 12
    assert after['kildesok_work_set_aside{stage="align"}'] == after['kildesok_service_up{service="opensearch"}'] == 1
    assert not re.search("kanari|bok|brev", str(after))


def test_the_log_is_json_with_no_query(ask):
    for address in (SEARCH, "/?s=kanarifugl", "/?s=%22kanarifugl&sort=x", "/kanarifugl"):
        ask(address)
    text = shared.PORTAL.log.read_text()
    lines = [json.loads(line) for line in text.splitlines()]
    assert {("api_search", 200), ("other", 404)} <= {(line.get("route"), line.get("status")) for line in lines}
    assert "kanari" not in text
