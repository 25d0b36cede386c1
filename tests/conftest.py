"""The tests run in a temporary home with real services, whatever the environment points at."""

import os
import shutil
import tempfile
from pathlib import Path

import django
import pytest
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

HOME = tempfile.mkdtemp(prefix="kildesok-test-")
for name in ("DATABASE_URL", "OPENSEARCH_URL", "CELERY_BROKER_URL", "KILDESOK_BASE_URL", "KILDESOK_TRUSTED_HOSTS"):
    os.environ.pop(name, None)
os.environ |= {"KILDESOK_HOME": HOME, "KILDESOK_FETCH_RATE": "500", "DJANGO_SETTINGS_MODULE": "portal.settings"}
os.environ["KILDESOK_MAP_TILES"] = "none"  # No test asks a public server.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright keeps an event loop running in this thread.
# Java's second compiler doubles the cost of a start, and no test runs for long enough to gain from it.
os.environ["OPENSEARCH_JAVA_OPTS"] = "-XX:TieredStopAtLevel=1"
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Else each command that a test starts compiles the project anew.
django.setup()

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
hypothesis_settings.load_profile("seeded")
pytest.register_assert_rewrite("tests.driving", "tests.browsing")


def pytest_collection_modifyitems(items):
    """The longest files first and those that need no service last, so that the processes end together."""
    longest = ("test_services.py", "test_outside_clients.py", "test_canaries.py", "test_browser.py")
    with_services = {item.path for item in items if "services" in item.fixturenames}
    items.sort(key=lambda item: (item.path.name not in longest, item.path not in with_services))


def pytest_unconfigure():
    shutil.rmtree(HOME, ignore_errors=True)


@pytest.fixture(scope="session")
def services():
    from django.db import connection

    from portal import assets, cli
    from portal.services import shared

    with shared.running():
        cli.prepare()
        assets.collect()
        yield
        connection.close()


@pytest.fixture
def archive(services):
    """An empty installation."""
    from tests.driving import empty_the_archive

    empty_the_archive()


@pytest.fixture(scope="session")
def shared():
    folder = Path(os.environ.get("KILDESOK_SHARED") or Path(__file__).parents[2] / "shared")
    if not (folder / "corpus").exists():
        pytest.skip("needs the shared test material; set KILDESOK_SHARED to its folder")
    return folder


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        # The shell is the same engine with no window around it, and a tab costs a third as much.
        program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=program, args=quiet)


@pytest.fixture
def open_tab(services, browser):
    """Gives `open_tab(address, user=None, viewport=DESKTOP, **options)`. A script's fault fails the test."""
    from playwright.sync_api import expect

    from tests import browsing

    contexts, faults = [], []
    expect.set_options(timeout=30_000)
    with browsing.served() as portal:

        def opened(address, user=None, viewport=browsing.DESKTOP, **options):
            contexts.append(browser.new_context(base_url=portal, viewport=viewport, **{"locale": "en-GB", **options}))
            if user:
                contexts[-1].add_cookies([browsing.session_cookie(user, portal)])
            tab = contexts[-1].new_page()
            tab.on("pageerror", faults.append)
            tab.on(
                "console",
                lambda said: "Content Security Policy" in said.text and faults.append((said.text, said.location)),
            )
            tab.goto(address)
            return tab

        yield opened
        for context in contexts:
            context.close()
    assert faults == []


@pytest.fixture
def other_archive():
    from tests.other_archive import OtherArchive

    with OtherArchive() as server:
        yield server


@pytest.fixture
def other_home(services, tmp_path):
    from tests.other_home import made

    with made(tmp_path / "home") as home:
        yield home
