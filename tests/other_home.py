"""A second installation, which costs less than one with services of its own."""

import os
import pickle
import secrets
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import psycopg
from django.conf import settings

from portal.services import shared
from search import database
from search.engine import client
from tests.driving import MANAGE


class OtherHome:
    """An empty installation with a database of its own, on the tests' servers."""

    def __init__(self, folder, name):
        self.folder, self.database_url = folder, shared.POSTGRESQL.url().replace("/postgres?", f"/{name}?")
        outside = {one.variable.name: one.url() for one in shared.SERVICES} | {"DATABASE_URL": self.database_url}
        self.variables = {**os.environ, **outside, "KILDESOK_HOME": str(folder)}
        folder.mkdir()
        (folder / "static").symlink_to(settings.STATIC_ROOT)
        (folder / "translations").symlink_to(settings.LOCALE_PATHS[0])

    def run(self, *arguments):
        return subprocess.run([*MANAGE, *map(str, arguments)], env=self.variables, capture_output=True, text=True)

    def look(self, *asked):
        command, root = [sys.executable, "-m", "tests.portal.backup.looking"], Path(__file__).parents[1]
        return pickle.loads(subprocess.check_output(command, input=pickle.dumps(asked), env=self.variables, cwd=root))

    def rows(self, sql):
        with psycopg.connect(self.database_url) as session:
            return session.execute(sql).fetchall()


@contextmanager
def made(folder):
    name = f"other_{secrets.token_hex(4)}"
    database.rows(f"CREATE DATABASE {name}")
    ours = set(client().indices.get(index="*"))
    yield OtherHome(folder, name)
    database.rows(f"DROP DATABASE {name} (FORCE)")
    for index in set(client().indices.get(index="*")) - ours:
        client().indices.delete(index=index)
