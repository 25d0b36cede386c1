"""Uses the sample in Chromium behind nginx with TLS, under a sub-path: once stripped by nginx and once passed on.

python -m benchmarks.proxy
"""

import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, Response, sync_playwright
from playwright.sync_api import expect as see

from benchmarks.drills.checking import Failure, expect, wait_for
from benchmarks.ports import free_port
from benchmarks.serving import apart, sample_served
from benchmarks.shared import ROOT
from portal.environment import IS_ROOT
from portal.services import downloads

_NGINX = ("nginx ==1.31.1",)
_SUB_PATH = "/arkiv/sok"
_MANAGE = (sys.executable, str(ROOT / "manage.py"))
_PASSWORD, _WORD, _UNKNOWN_WORD = "et langt passord", "stueuhr", "kanarifugl"
_CONFIGURATION = """
daemon off; master_process off; pid nginx.pid; events {{}}
http {{
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; scgi_temp_path .; uwsgi_temp_path .;
    server {{
        listen 127.0.0.1:{outer} ssl; ssl_certificate tls.pem; ssl_certificate_key tls.pem;
        location / {{ return 404; }}
        location {sub_path}/ {{
            proxy_pass http://127.0.0.1:{inner}{slash};
            proxy_set_header Host $http_host;
            proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
            proxy_set_header X-Forwarded-Proto $scheme;
        }}
    }}
}}
"""


def main() -> None:
    inner, outer = free_port(), free_port()
    base = f"https://127.0.0.1:{outer}{_SUB_PATH}"
    # With no address exempt, the browser is held to the limits that a reader is.
    settings = {"KILDESOK_BASE_URL": base, "KILDESOK_PROXIES": "1", "KILDESOK_UNLIMITED": "none"}
    settings["KILDESOK_LOG"] = "requests"
    see.set_options(timeout=60_000)
    with (
        tempfile.TemporaryDirectory(prefix="kildesok-proxy-") as name,
        sample_served(_MANAGE, folder := Path(name), inner, **settings),
        sync_playwright() as playwright,
    ):
        staff = [*_MANAGE, "createsuperuser", "--noinput", "--username=arkivar", "--email=arkivar@example.org"]
        subprocess.check_call(staff, env=apart(folder, DJANGO_SUPERUSER_PASSWORD=_PASSWORD))
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        for how, slash in (("stripped", "/"), ("passed on", "")):
            with _nginx(folder, _CONFIGURATION.format(inner=inner, outer=outer, sub_path=_SUB_PATH, slash=slash)):
                print(f"Sub-path {how}: {_visit(browser, base)} requests, all under it and answered", flush=True)
        _check_the_logs(folder / "home" / "logs")


@contextmanager
def _nginx(folder: Path, configuration: str) -> Iterator[None]:
    programs = downloads.programs(_NGINX)
    certify = "req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -keyout tls.pem -out tls.pem".split()
    subprocess.run([programs / "bin" / "openssl", *certify], cwd=folder, capture_output=True, check=True)
    (folder / "nginx.conf").write_text("user root;" * IS_ROOT + configuration)  # Its default may not exist.
    with subprocess.Popen([programs / "sbin" / "nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
        try:
            wait_for("nginx", (folder / "nginx.pid").exists, seconds=30)
            yield
        finally:
            nginx.terminate()


def _visit(browser: Browser, base: str) -> int:
    answers: list[Response] = []
    faults: list[str] = []
    with browser.new_context(ignore_https_errors=True, locale="en-GB") as context:
        context.set_default_timeout(60_000)
        tab = context.new_page()
        tab.on("response", lambda answer: answers.append(answer))
        tab.on("pageerror", lambda error: faults.append(str(error)))
        _read(tab, base)
        _sign_in_and_out(tab, base)
        faults += [
            f"cookie {one['name']} at {one['path']}" for one in context.cookies() if _SUB_PATH not in one["path"]
        ]
        tiles = [one for one in answers if "/iiif/image/" in one.url and "x-frame-options" not in one.headers]
    faults += [f"{one.status} {one.url}" for one in answers if one.status >= 400 or not one.url.startswith(f"{base}/")]
    expect(not faults, "; ".join(faults))
    expect(tiles, "no image came by the shortcut, which alone sends no X-Frame-Options")
    return len(answers)


def _read(tab: Page, base: str) -> None:
    tab.goto(f"{base}/?s={_UNKNOWN_WORD}")
    with tab.expect_response(lambda answer: "/api/v1/suggest" in answer.url):
        tab.get_by_label("Words to search for").fill(_WORD)
    tab.keyboard.press("Enter")
    see(tab.get_by_role("heading", name="1 page found")).to_be_visible()
    with tab.expect_response(lambda answer: "/iiif/image/" in answer.url and "/512,512/0/" in answer.url):
        tab.locator(".found").click()
    see(tab.locator(".deep rect.hit")).to_be_visible()
    page = tab.url
    tab.get_by_label("Next page").click()
    see(tab).not_to_have_url(page)
    tab.goto(page)
    tab.goto(tab.locator('a[href*="/cite"]').first.evaluate("link => link.href"))
    see(tab.locator("main")).to_contain_text(f"{base}/p/")
    with tab.expect_response(lambda answer: "/api/v1/map" in answer.url):
        tab.get_by_role("link", name="Map", exact=True).click()
    see(tab.locator(".leaflet-marker-icon").first).to_be_visible()
    tab.locator("#places a").first.click()
    see(tab.locator(".found").first).to_be_visible()


def _sign_in_and_out(tab: Page, base: str) -> None:
    tab.goto(f"{base}/admin/")
    tab.get_by_label("User name").fill("arkivar")
    tab.get_by_label("Password").fill(_PASSWORD)
    tab.keyboard.press("Enter")
    see(tab).to_have_url(f"{base}/admin/")
    tab.goto(f"{base}/sources/")
    tab.get_by_role("button", name="Sign out").click()
    tab.get_by_text("Language", exact=True).click()
    tab.get_by_role("link", name="Norsk bokmål").click()
    see(tab.get_by_role("link", name="Kilder", exact=True)).to_be_visible()


def _check_the_logs(logs: Path) -> None:
    for log in logs.iterdir():
        expect(_UNKNOWN_WORD not in log.read_text().lower(), f"{log.name} holds a query")
    lines = [line for name in ("portal.log", "worker.log") for line in (logs / name).read_text().splitlines()]
    expect(not (plain := [line for line in lines if not line.startswith("{")]), f"these lines are not JSON: {plain}")
    print(f"Logs: {len(list(map(json.loads, lines)))} lines of JSON, and no query")


if __name__ == "__main__":
    try:
        main()
    except Failure as failure:
        sys.exit(str(failure))
