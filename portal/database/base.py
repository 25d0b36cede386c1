"""Django's PostgreSQL backend, but for refusing at once while `portal.vigil` finds the server silent."""

from typing import Any, ClassVar
from weakref import WeakSet

import psycopg
from django.db.backends.postgresql import base


class DatabaseWrapper(base.DatabaseWrapper):
    is_silent: ClassVar[bool] = False
    sessions: ClassVar[WeakSet[psycopg.Connection[Any]]] = WeakSet()

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        if self.is_silent:
            raise psycopg.OperationalError("it hangs")
        session = super().get_new_connection(conn_params)
        self.sessions.add(session)
        return session
