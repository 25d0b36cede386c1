import socket

import pytest
from django.conf import settings
from opensearchpy import OpenSearchException

from portal import environment
from search import engine, nodes
from tests import files
from tests.driving import found, free_port, ingest


@pytest.fixture
def use(archive, monkeypatch):
    def using(*urls):
        monkeypatch.setattr(settings, "OPENSEARCH_URL", ",".join(urls))
        engine.client.cache_clear()

    yield using
    engine.client.cache_clear()


def test_a_node_has_the_password_of_the_one_before_it():
    listed = nodes.Nodes("https://ole:a%40b,c@one:9200/, https://two/os,http://kari:x@[::1]:9201").all
    assert [(node.address, node.credentials) for node in listed] == [
        ("https://one:9200", "ole:a%40b,c"),
        ("https://two/os", "ole:a%40b,c"),
        ("http://[::1]:9201", "kari:x"),
    ]
    assert nodes.Nodes("https://ole:x@one,http://two").all[1].credentials == ""


@pytest.mark.parametrize("url", ["https://ole:hem/melig@one", "https://ole:12/melig@one", "https://ole:#melig@one"])
def test_a_password_that_is_not_encoded_is_refused_and_not_repeated(url, monkeypatch):
    monkeypatch.setenv("OPENSEARCH_URL", url)
    with pytest.raises(SystemExit, match="percent-encoded") as stop:
        environment.OPENSEARCH_URL.get()
    assert "melig" not in str(stop.value)


def test_nodes_that_are_dead_or_hang_are_passed_over(use, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        away = [f"http://127.0.0.1:{port}" for port in (silent.getsockname()[1], free_port())]
        use(*away, str(settings.OPENSEARCH_URL))
        ingest(files.write(tmp_path / "bok", {"1.xml": files.alto("Kari")}))
        assert [found("kari") for _ in range(3)] == [[("bok", 1)]] * 3
        assert [bool(node.rests_until) for node in engine.nodes()] == [True, True, False]


def test_no_password_is_in_errors_or_logs(use, caplog):
    use(f"http://ole:hemmelig@127.0.0.1:{free_port()}", f"http://127.0.0.1:{free_port()}")
    with caplog.at_level("DEBUG"), pytest.raises(OpenSearchException) as failure:
        engine.client().info()
    assert "is passed over" in caplog.text
    assert "hemmelig" not in f"{caplog.text} {failure.value} {failure.value!r} {engine.client()!r} {engine.nodes()}"
