"""What the cluster drill's homes share: two OpenSearch nodes behind TLS and a password, PostgreSQL and Valkey.

Import it with KILDESOK_HOME set to the folder that is to hold them.
"""

import base64
import hashlib
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import quote

import urllib3

from benchmarks.ports import free_port
from portal.services import account, downloads, home
from portal.services.opensearch import OpenSearch
from portal.services.process import Process
from portal.services.shared import POSTGRESQL, VALKEY

PASSWORD = "sj@/ø,:%drill#løsen"
CERTIFICATE = home.HOME / "nginx" / "certificate.pem"
_NGINX = ("nginx ==1.31.1",)
_PROXY = Process("nginx")
_CONFIGURATION = """
user root; daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}}
http {{
    access_log off; client_max_body_size 0; proxy_request_buffering off; proxy_http_version 1.1;
    client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
    ssl_certificate certificate.pem; ssl_certificate_key key.pem;
    auth_basic OpenSearch; auth_basic_user_file users;
    {servers}
}}
"""


class Node(OpenSearch):
    def __init__(self, name: str, manager: Node | None = None) -> None:
        """Two nodes that could both manage would need each other for a majority, so only one can."""
        self.process, self.manager = Process(name), manager or self
        self.port, self.transport_port, self.proxy_port = free_port(), free_port(), free_port()

    def local_url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def launch(self) -> None:
        account.private_folder(self.folder)
        self.start(downloads.programs(self.packages))

    def ask(self, path: str, method: str = "GET", body: object = None) -> Any:
        """Past the proxy, as the cluster's own administrator."""
        return urllib3.request(method, self.local_url() + path, json=body, timeout=120).json()

    def settings(self) -> dict[str, object]:
        return super().settings() | {
            "discovery.type": "zen",
            "discovery.seed_hosts": [f"127.0.0.1:{self.manager.transport_port}"],
            "cluster.initial_cluster_manager_nodes": [self.manager.process.name],
            "node.name": self.process.name,
            "node.roles": ["data", "cluster_manager"] if self.manager is self else ["data"],
            "http.port": self.port,
            "transport.port": self.transport_port,
            "action.auto_create_index": True,  # As a cluster comes.
        }


MANAGER = Node("manager")
OTHER = Node("other", MANAGER)


def variables(password: str = PASSWORD) -> dict[str, str]:
    """The node that the drill kills is named first."""
    first = f"https://kildesok:{quote(password, safe='')}@127.0.0.1:{OTHER.proxy_port}"
    return {
        "OPENSEARCH_URL": f"{first},https://127.0.0.1:{MANAGER.proxy_port}",
        "KILDESOK_OPENSEARCH_CA": str(CERTIFICATE),
        "KILDESOK_OPENSEARCH_SHARDS": "4",
        "KILDESOK_OPENSEARCH_REPLICAS": "1",
        "DATABASE_URL": POSTGRESQL.url(),
        "CELERY_BROKER_URL": VALKEY.url(),
    }


@contextmanager
def running() -> Iterator[None]:
    services = MANAGER, OTHER, POSTGRESQL, VALKEY
    home.create()
    account.private_folder(home.SOCKETS)
    try:
        _start_proxy()
        for service in services:
            account.private_folder(service.folder)
            service.start(downloads.programs(service.packages))
        for service in services:
            service.process.wait_until(service.is_ready)
        yield
    finally:
        POSTGRESQL.process.ask_to_stop()
        POSTGRESQL.process.stop()
        for process in (_PROXY, *(service.process for service in services)):
            process.kill()


def _start_proxy() -> None:
    programs, folder = downloads.programs(_NGINX) / "bin", CERTIFICATE.parent
    folder.mkdir()
    signing = [str(programs / "openssl"), "req", "-x509", "-newkey", "rsa:2048", "-noenc", "-subj", "/CN=drill"]
    signing += ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", "key.pem", "-out", CERTIFICATE.name]
    subprocess.run(signing, cwd=folder, check=True, capture_output=True)
    (folder / "users").write_text(
        f"kildesok:{{SHA}}{base64.b64encode(hashlib.sha1(PASSWORD.encode()).digest()).decode()}\n"
    )
    servers = [
        f"server {{ listen 127.0.0.1:{node.proxy_port} ssl; location / {{ proxy_pass {node.local_url()}; }} }}"
        for node in (MANAGER, OTHER)
    ]
    (folder / "nginx.conf").write_text(_CONFIGURATION.format(servers="\n".join(servers)))
    _PROXY.start({}, args=[str(programs / "nginx"), "-p", str(folder), "-c", "nginx.conf", "-e", "stderr"])
    _PROXY.wait_until(_proxy_asks_for_a_password)


def _proxy_asks_for_a_password() -> bool:
    with suppress(urllib3.exceptions.HTTPError), urllib3.PoolManager(ca_certs=str(CERTIFICATE)) as pool:
        return pool.request("GET", f"https://127.0.0.1:{MANAGER.proxy_port}/", retries=False).status == 401
    return False
