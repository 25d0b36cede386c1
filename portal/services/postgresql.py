"""A private PostgreSQL, reached only through a socket in a closed folder."""

import shutil
import signal
import subprocess
from pathlib import Path

import psutil
import psycopg

from portal import environment
from portal.services import account
from portal.services.home import SOCKETS, SetupError
from portal.services.process import Process
from portal.services.service import Service

_SETTINGS = {
    "listen_addresses": "",
    "unix_socket_directories": str(SOCKETS),
    "shared_buffers": f"{max(psutil.virtual_memory().total >> 23, 512)}MB",  # An eighth; taken only as it is used.
    "max_wal_size": "4GB",
    "jit": "off",
    "log_checkpoints": "off",
    "log_min_error_statement": "panic",  # Statements hold readers' and pages' words.
}


class PostgreSQL(Service):
    title = "PostgreSQL"
    variable = environment.DATABASE_URL
    packages = ("postgresql ==18.6", "pgvector ==0.8.1")
    process = Process("postgresql", signal.SIGINT)

    def local_url(self) -> str:
        return f"postgresql:///postgres?user=kildesok&host={SOCKETS}"

    def start(self, programs: Path) -> None:
        data = self.folder / "data"
        if not data.exists():
            self._create(programs, data)
        # We know that the server is gone; it would take a reused process id for a sign of life.
        for stale in (data / "postmaster.pid", SOCKETS / ".s.PGSQL.5432.lock"):
            stale.unlink(missing_ok=True)
        settings = [f"--{name}={value}" for name, value in _SETTINGS.items()]
        self.spawn([str(programs / "bin" / "postgres"), "-D", str(data), *settings])

    def is_ready(self) -> bool:
        try:
            psycopg.connect(self.url(), connect_timeout=5).close()
        except psycopg.OperationalError:
            return False
        return True

    def _create(self, programs: Path, data: Path) -> None:
        draft = data.with_suffix(".new")  # Renamed when whole, so that a crash leaves no half.
        shutil.rmtree(draft, ignore_errors=True)
        command = [str(programs / "bin" / "initdb"), "-D", str(draft), "-U", "kildesok", "--auth=trust"]
        command += ["--encoding=UTF8", "--locale=C", "--locale-provider=icu", "--icu-locale=nb"]
        done = subprocess.run(**account.unprivileged(command), cwd="/", capture_output=True, text=True)
        if done.returncode:
            raise SetupError(f"PostgreSQL could not make its database:\n{done.stderr}")
        draft.rename(data)
