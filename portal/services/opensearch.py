"""A private one-node OpenSearch on loopback."""

import json
import socket
from contextlib import suppress
from pathlib import Path

from opensearchpy import OpenSearchException

from portal import environment
from portal.services import account
from portal.services.home import RUN
from portal.services.process import Process
from portal.services.service import Service
from search.engine import connect

_PORT_FILE = RUN / "opensearch.port"
_LOGGING = """
appender.out.type = Console
appender.out.name = out
appender.out.layout.type = PatternLayout
appender.out.layout.pattern = %d{ISO8601} %p %c{1} %m%n
rootLogger.level = warn
rootLogger.appenderRef.out.ref = out
"""


class OpenSearch(Service):
    title = "OpenSearch"
    variable = environment.OPENSEARCH_URL
    packages = ("opensearch ==3.5.0", "openjdk ==25.0.2")
    process = Process("opensearch")

    def local_url(self) -> str:
        return f"http://127.0.0.1:{_PORT_FILE.read_text()}"

    def start(self, programs: Path) -> None:
        installed = programs / "libexec" / "opensearch"
        config, temporary = (account.private_folder(self.folder / name) for name in ("config", "tmp"))
        files = {"opensearch.yml": json.dumps(self.settings()), "log4j2.properties": _LOGGING}
        for name, text in files.items():
            (config / name).write_text(text)
            account.hand_over(config / name)
        heap = environment.OPENSEARCH_HEAP.get()
        # Java is started directly: OpenSearch's script starts three more JVMs just to read options.
        self.spawn(
            [
                str(programs / "lib" / "jvm" / "bin" / "java"),
                *(f"-Xms{heap}", f"-Xmx{heap}", "-XX:+UseParallelGC", "-XX:+ExitOnOutOfMemoryError"),
                *("-XX:-UsePerfData", "--add-modules=jdk.incubator.vector"),
                *("--enable-native-access=ALL-UNNAMED", "-Dlog4j2.disable.jmx=true"),
                *(
                    "-XX:+IgnoreUnrecognizedVMOptions",
                    "-XX:+UseTransparentHugePages",
                    "-Dio.netty.noUnsafe=true",
                    "-Dio.netty.noKeySetOptimization=true",
                ),
                "-Dorg.apache.lucene.store.MMapDirectory.sharedArenaMaxPermits=1",
                f"-javaagent:{installed / 'agent' / 'opensearch-agent.jar'}",
                f"-Djava.io.tmpdir={temporary}",
                f"-Dopensearch.path.home={installed}",
                f"-Dopensearch.path.conf={config}",
                *environment.OPENSEARCH_JAVA_OPTIONS.get().split(),
                *("-cp", str(installed / "lib" / "*"), "org.opensearch.bootstrap.OpenSearch"),
            ]
        )

    def is_ready(self) -> bool:
        # An outside cluster may be red for another's index, and a local one is red only while it starts.
        least = "yellow" if self.is_local else "red"
        try:
            health = connect(self.url()).cluster.health(wait_for_status=least, request_timeout=5)
        except OpenSearchException:
            return False
        return not health["timed_out"]

    def settings(self) -> dict[str, object]:
        watermark = "cluster.routing.allocation.disk.watermark"
        return {
            "discovery.type": "single-node",
            "node.name": "kildesok",
            "network.host": "127.0.0.1",
            "http.port": _choose_port(),
            "transport.port": 0,
            "path.data": str(self.folder / "data"),
            "path.logs": str(self.folder / "logs"),
            # These keep accounts of every request, for the sake of clusters with many tenants.
            "task_resource_tracking.enabled": False,
            "search_backpressure.mode": "disabled",
            "search.concurrent_segment_search.mode": "none",
            "action.auto_create_index": False,
            # The default is a share of the disk, which locks the index with many gigabytes free.
            f"{watermark}.low": "1gb",
            f"{watermark}.high": "500mb",
            f"{watermark}.flood_stage": "200mb",
        }


def _choose_port() -> int:
    """The port used last if it is free, as running commands know that one; else any free port."""
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        with suppress(OSError, ValueError):
            probe.bind(("127.0.0.1", int(_PORT_FILE.read_text())))
        if not probe.getsockname()[1]:
            probe.bind(("127.0.0.1", 0))
        port: int = probe.getsockname()[1]
    _PORT_FILE.write_text(str(port))
    return port
