"""SeaweedFS as an S3 server on loopback."""

import json
import os
import secrets
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import urllib3
from minio import Minio
from minio.error import MinioException

from benchmarks.drills.checking import wait_for
from benchmarks.ports import free_port

BUCKET = "archive"
_PACKAGES = ("seaweedfs ==4.18",)


class Seaweed:
    def __init__(self, folder: Path) -> None:
        from portal.services import downloads

        folder.mkdir()
        self._folder, self._secret = folder, secrets.token_hex(16)
        keys = [{"accessKey": "drill", "secretKey": self._secret}]
        (folder / "s3.json").write_text(
            json.dumps({"identities": [{"name": "drill", "credentials": keys, "actions": ["Admin"]}]})
        )
        parts = [f"{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")]
        ports = {part: free_port() for part in (*parts, "metricsPort")}
        self._address, self._metrics = f"127.0.0.1:{ports['s3.port']}", ports["metricsPort"]
        self._command = [str(downloads.programs(_PACKAGES) / "bin" / "weed"), "server", "-s3", f"-dir={folder}"]
        self._command += ["-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false", "-s3.port.iceberg=0"]
        self._command += ["-master.volumeSizeLimitMB=256", "-volume.max=32", "-volume.preStopSeconds=0"]
        self._command += [f"-{part}.localSocket={folder}/{part}.sock" for part in ("filer", "s3")]
        self._command += [f"-s3.config={folder}/s3.json", *(f"-{part}={port}" for part, port in ports.items())]
        pool = urllib3.PoolManager(retries=False, timeout=10)
        self._client = Minio(self._address, "drill", self._secret, secure=False, region="us-east-1", http_client=pool)

    def url(self, prefix: str, *, bucket: str = BUCKET, secret: str = "") -> str:
        return f"http://drill:{secret or self._secret}@{self._address}/{bucket}/{prefix}"

    def names(self, prefix: str) -> list[str]:
        listed = self._client.list_objects(BUCKET, f"{prefix}/", recursive=True)
        return [one.object_name or "" for one in listed if not one.is_dir]

    def requests(self) -> int:
        """As the server has counted them."""
        lines = urllib3.request("GET", f"http://127.0.0.1:{self._metrics}/metrics").data.decode().splitlines()
        return sum(int(line.split()[-1]) for line in lines if line.startswith("SeaweedFS_s3_request_total"))

    def start(self) -> None:
        with (self._folder / "log").open("a") as log:
            plain = {"PATH": os.defpath, "HOME": str(self._folder)}
            self._server = subprocess.Popen(self._command, cwd=self._folder, env=plain, stdout=log, stderr=log)
        wait_for("SeaweedFS", self._is_ready, pause=1)

    def kill(self) -> None:
        self._server.kill()
        self._server.wait()

    @contextmanager
    def running(self) -> Iterator[None]:
        try:
            self.start()
            yield
        finally:
            self.kill()

    def _is_ready(self) -> bool:
        try:
            if not self._client.bucket_exists(BUCKET):
                self._client.make_bucket(BUCKET)
            self._client.fput_object(BUCKET, "probe", str(self._folder / "s3.json"))
        except MinioException, urllib3.exceptions.HTTPError:
            return False
        return True
