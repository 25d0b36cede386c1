"""Django's PostgreSQL backend, but for refusing at once while `portal.vigil` finds the server silent."""

from typing import Any, ClassVar

import psycopg
from django.db.backends.postgresql import base


class DatabaseWrapper(base.DatabaseWrapper):
    is_silent: ClassVar[bool] = False

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        if self.is_silent:
            raise psycopg.OperationalError("it hangs")
        return super().get_new_connection(conn_params)
