"""Uses the product as its users do."""

import io
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import NamedTuple

from django.apps import apps
from django.conf import settings
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group
from django.core.management import call_command
from django.db import transaction
from django.test import Client

from indexer.geometry.placing import place
from indexer.serving import serve
from portal.models import User
from search import database, expunging, hits, index, parsing, query, searching
from search.engine import client
from search.excerpts import excerpt
from search.meaning import vectors
from search.models import Equivalence
from search.spellings import learning
from tests import files

MANAGE = [sys.executable, str(Path(__file__).parents[1] / "manage.py")]
expunging.LEASE_SECONDS = 0  # Each `remove` would wait half a minute. The drill `words-expunged` does.
_HANDLER = Client().handler  # Each new one would list the static files again.


class Run(NamedTuple):
    status: int
    output: str


def empty_the_archive():
    kept = (
        "search_installation",
        "search_accessrule",
        "search_dataset",
        "search_place",
        "search_entry",
        "search_spelling",
    )
    tables = {model._meta.db_table for model in apps.get_models(include_auto_created=True)}
    with transaction.atomic():  # Foreign keys are checked at its end, so the order does not matter.
        for table in sorted(one for one in tables if not one.startswith(("auth_", "django_", *kept))):
            database.rows(f"DELETE FROM {table}")
        LogEntry.objects.all().delete()
    vectors.drop()
    Equivalence.objects.all().delete()
    learning.start_again()
    User.objects.all().delete()
    Group.objects.all().delete()
    index.refresh()
    client().delete_by_query(index=index.alias(), body={"query": {"match_all": {}}}, refresh=True)
    for folder in (settings.SCANS_ROOT, settings.UNPACKED_ROOT):
        shutil.rmtree(folder, ignore_errors=True)


def run(*arguments):
    with redirect_stdout(io.StringIO()) as output:
        try:
            call_command(*map(str, arguments))
        except SystemExit as stop:
            return Run(stop.code, output.getvalue())
    return Run(0, output.getvalue())


def ingest(*arguments, status=0):
    done = run("ingest", *arguments)
    assert done.status == status, done.output
    return done.output


def reader(kind="public"):
    browser = Client(headers={"host": "127.0.0.1"})
    browser.handler = _HANDLER
    if kind != "public":
        browser.force_login(User.objects.get_or_create(username=kind, is_staff=kind == "staff")[0])
    return browser


def search(text, *, by=None, **parameters):
    response = (by or reader()).get("/api/v1/search", {"s": text, **parameters})
    assert response.status_code == 200, response.content
    return response.json()


def found(text, **parameters):
    return sorted((result["source"], result["page"]) for result in search(text, **parameters)["results"])


def page(slug, number=1):
    response = reader("staff").get(f"/api/v1/sources/{slug}/pages/{number}")
    assert response.status_code == 200, response.content
    return response.json()


def texts(slug):
    count = len(reader("staff").get(f"/iiif/{slug}/manifest", follow=True).json()["items"])
    return ["\n".join(line["text"] for line in page(slug, n + 1)["lines"]) for n in range(count)]


def as_typed(text):
    parsed = parsing.parse(text)
    return searching.Search(parsed, {word: (word.form,) for word in query.words_of(parsed.root)})


def hits_in(xml, text, *, canvas=None, limit=None):
    """The exact hits on one page, with no service involved."""
    transcript, _ = place(files.reading(xml), canvas)
    _, matches = hits.Finder(as_typed(text)).find(serve(transcript).stored.tokens, limit)
    return [excerpt(transcript, match) for match in matches]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(*arguments, port=None, env=None):
    """The real `serve`; gives its process, with its address as `url`."""
    port = port or free_port()
    command = [*MANAGE, "serve", "--port", str(port), *arguments]
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as server:
        try:
            server.url = f"http://127.0.0.1:{port}"
            assert any(server.url in line for line in server.stdout), "serve ended without printing its address"
            yield server
        finally:
            server.terminate()
            server.wait()
