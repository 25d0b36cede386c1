"""A private Valkey. It keeps nothing on disk: PostgreSQL knows what work is outstanding."""

from pathlib import Path

import redis

from portal import environment
from portal.services.home import SOCKETS
from portal.services.process import Process
from portal.services.service import Service

_SOCKET = SOCKETS / "valkey.sock"


class Valkey(Service):
    title = "Valkey"
    variable = environment.BROKER_URL
    packages = ("valkey-server ==9.1.0",)
    process = Process("valkey")

    def local_url(self) -> str:
        return f"redis+socket://{_SOCKET}"

    def start(self, programs: Path) -> None:
        settings = ["--port", "0", "--unixsocket", str(_SOCKET), "--save", "", "--set-proc-title", "no"]
        self.spawn([str(programs / "bin" / "valkey-server"), *settings])

    def is_ready(self) -> bool:
        address = self.url().replace("redis+socket:", "unix:").replace("virtual_host=", "db=")
        try:
            with redis.Redis.from_url(address, socket_timeout=5, socket_connect_timeout=5) as client:
                return bool(client.ping())
        except redis.RedisError:
            return False
