"""A second home, beside the one that the other tests use."""

import json
import os
import re
import signal
import subprocess
import sys
import time

import psutil
import pytest
import urllib3

from portal.services import shared
from tests import files
from tests.driving import MANAGE, free_port, serving

SCRAPER = "a-token-for-the-metrics"


def processes_of(home):
    everyone = psutil.process_iter(["environ", "cwd", "status"])
    return [
        one
        for one in everyone
        if one.info["status"] != psutil.STATUS_ZOMBIE
        and f"{home}/" in (one.info["environ"] or {}).get("KILDESOK_PROCESS", "") + f"{one.info['cwd']}/"
    ]


def service(home, name):
    return psutil.Process(int((home / "run" / f"{name}.pid").read_text().split()[0]))


def total(url):
    """Waits for an answer, as services may be starting."""
    for _ in range(1200):
        response = urllib3.request("GET", f"{url}/api/v1/search?s=ole", retries=False)
        if response.status == 200:
            return response.json()["total"]
        time.sleep(0.1)
    return None


def is_work_done(url):
    """Waits for it. Asking `status` over and over would take the processor from the worker."""
    for _ in range(600):
        metrics = urllib3.request("GET", f"{url}/metrics", headers={"Authorization": f"Bearer {SCRAPER}"}).data
        if set(re.findall(rb"^kildesok_work_outstanding\S* (\S+)", metrics, re.MULTILINE)) == {b"0.0"}:
            return True
        time.sleep(0.5)
    return False


def test_a_home_through_its_life(services, tmp_path):
    home, port = tmp_path / ("et hjem på " + "x" * 100), free_port()
    env = {**os.environ, "KILDESOK_HOME": str(home), "KILDESOK_METRICS_TOKEN": SCRAPER}
    book = files.write(tmp_path / "bok", {"1.xml": files.page("Ole"), "1.jpg": files.scan("Ole")})

    def status():
        return json.loads(subprocess.check_output([*MANAGE, "status", "--json"], env=env))

    subprocess.run([*MANAGE, "ingest", book], env=env, check=True)
    assert processes_of(home) == []

    with serving(port=port, env=env) as server:
        assert total(server.url) == 1
        listening = {
            one.laddr.ip
            for process in processes_of(home)
            for one in process.net_connections()
            if one.status == "LISTEN"
        }
        assert listening <= {"127.0.0.1", "::ffff:127.0.0.1"}
        assert service(home, "postgresql").uids().effective != 0
        assert is_work_done(server.url) and status()["outstanding"] == 0, "the worker takes up what ingest left"
        second = subprocess.run([*MANAGE, "serve", "--port", str(free_port())], env=env, capture_output=True, text=True)
        assert (second.returncode, "being served already" in second.stderr) == (1, True)
        server.kill()
        for name in ("postgresql", "opensearch", "worker"):
            service(home, name).kill()

    with serving(port=port, env=env) as server:
        assert total(server.url) == 1
        service(home, "postgresql").kill()
        assert (status()["pages"], total(server.url)) == (1, 1)
        server.send_signal(signal.SIGINT)
        assert server.wait() == 0
    assert processes_of(home) == []


def test_outside_services_are_used_instead(archive, tmp_path):
    env = {
        **os.environ,
        "KILDESOK_HOME": str(tmp_path / "home"),
        **{one.variable.name: one.url() for one in shared.SERVICES},
    }
    subprocess.run(
        [*MANAGE, "ingest", files.write(tmp_path / "bok", {"1.xml": files.alto("Ole")})], env=env, check=True
    )
    with serving(env=env) as server:
        assert total(server.url) == 1
    assert not any((tmp_path / "home" / one.process.name).exists() for one in shared.SERVICES)


@pytest.mark.parametrize(
    "arguments",
    [
        ["ingest"],
        ["ingest", "/no/such"],
        ["ingest", ".", "--period", "i fjor"],
        ["ingest", ".", "--access", "x"],
        ["serve", "--port", "0"],
        ["ingset"],
    ],
)
def test_a_wrong_call_exits_with_2_and_starts_nothing(tmp_path, arguments):
    done = subprocess.run(
        [*MANAGE, *arguments], env={**os.environ, "KILDESOK_HOME": str(tmp_path)}, capture_output=True, text=True
    )
    assert (done.returncode, "Traceback" in done.stderr, (tmp_path / "postgresql").exists()) == (2, False, False)


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere, a process has one priority for all its threads.")
def test_a_service_that_a_long_job_starts_again_has_no_low_priority(tmp_path):
    job = """if True:
        import os
        from portal.services import home, priority, process
        home.create()
        priority.step_back(may_start_services=True)
        (service := process.Process("service")).start({}, args=["/bin/sleep", "9"])
        print(os.nice(0), service.find().nice())
        service.kill()
    """
    said = subprocess.check_output([sys.executable, "-c", job], env={**os.environ, "KILDESOK_HOME": str(tmp_path)})
    assert list(map(int, said.split())) == [15, os.nice(0)]
