import psutil
from django.db import connection

from portal import vigil
from search import database


def test_one_session_is_kept_for_watching_until_it_hangs_or_ends(services, monkeypatch):
    line, parameters = vigil.Line(), connection.get_connection_params()

    def session():
        assert not line.is_silent(parameters)
        return line.session and line.session.info.backend_pid

    first = session()
    assert first and session() == first
    database.rows("SELECT pg_terminate_backend(%s, 10000)", [first])
    assert session() is None
    backend = psutil.Process(session())
    monkeypatch.setattr(vigil, "_SILENT_SECONDS", 0)
    backend.suspend()
    try:
        assert line.is_silent(parameters)
    finally:
        backend.resume()
