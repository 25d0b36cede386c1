"""The real `serve` under production settings, asked as a proxy that ends TLS would ask it."""

import os
import re
import socketserver
import subprocess
import threading
from queue import Queue

import pytest
import urllib3

from portal.models import Tally, User
from tests import files
from tests.driving import MANAGE, empty_the_archive, ingest, run, serving

HOST = "arkiv.example.org"
PRODUCTION = {"KILDESOK_BASE_URL": f"https://{HOST}"}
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
    User.objects.create_user("arkivar", "arkivar@example.org", "et langt passord", is_staff=True)
    with socketserver.TCPServer(("127.0.0.1", 0), MailServer) as post:
        threading.Thread(target=post.serve_forever, daemon=True).start()
        mail = {"KILDESOK_MAIL_URL": f"smtp://127.0.0.1:{post.server_address[1]}"}
        with serving(env=os.environ | PRODUCTION | mail) as server:

            def through_proxy(address, fields=None, **headers):
                headers = {"Host": HOST, **{name.replace("_", "-"): value for name, value in headers.items()}}
                method = "POST" if fields else "GET"
                return urllib3.request(method, server.url + address, fields=fields, headers=headers, redirect=False)

            yield through_proxy
        post.shutdown()


@pytest.mark.parametrize(("settings", "is_clean"), [(PRODUCTION, True), ({}, False)])
def test_djangos_deployment_check_is_clean_on_https(settings, is_clean):
    command = [*MANAGE, "check", "--deploy", "--fail-level", "WARNING"]
    done = subprocess.run(
        command, env=os.environ | settings | {"DJANGO_ALLOW_ASYNC_UNSAFE": ""}, capture_output=True, text=True
    )
    assert ("no issues (0 silenced)" in done.stdout) == is_clean, done.stderr
    assert "DEBUG" not in done.stderr


@pytest.mark.parametrize("address", ["/sources/", SEARCH])
def test_plain_http_is_sent_to_https_but_a_silent_proxy_makes_no_loop(ask, address):
    assert ask(address, x_forwarded_proto="http").headers["Location"] == f"https://{HOST}{address}"
    assert ask(address, x_forwarded_proto="https").status == ask(address).status == 200


def test_browsers_are_told_to_keep_to_https(ask):
    headers = ask("/sign-in/").headers
    assert "max-age=31536000" in headers["Strict-Transport-Security"]
    assert "Secure" in headers["Set-Cookie"]


def test_a_monitor_on_loopback_is_answered(ask):
    assert ask("/healthz", Host="127.0.0.1").data == b"ok\n"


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
    letter = LETTERS.get(timeout=30)
    assert f"From: kildesok@{HOST}" in letter
    assert ask(re.search(rf"https://{HOST}(/account/\S+)", letter)[1]).status == 302
