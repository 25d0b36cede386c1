"""An OpenSearch that answers, but turns pages away or lacks a shard."""

from contextlib import contextmanager

import pytest
from opensearchpy import OpenSearchException

from indexer.reindexing import running, state, steps
from indexer.work import documents, draining, outages, queue, stages
from search import bulk, index, indexes, tokens
from search.engine import client
from search.models import Mention, Page, Work, public_id
from tests import files
from tests.driving import found, ingest, reader, run
from tests.portal.names import tagged

INDEX = Work.Stage.INDEX
PARTIAL = "could not be finished"


@pytest.fixture
def book(archive, tmp_path, monkeypatch):
    monkeypatch.setattr(bulk, "_RETRY_SECONDS", (0,))
    long = "\n".join(["tung " * 20] * 200)
    ingest(files.write(tmp_path / "bok", {"1.xml": files.alto("lett"), "2.xml": files.alto(long)}))


@contextmanager
def answering_500(*, to_all):
    failing = {"message": "no", "if": "true" if to_all else "ctx.rank == 2"}
    client().ingest.put_pipeline(id="failing", body={"processors": [{"fail": failing}]})
    client().indices.put_settings(index=index.alias(), body={"default_pipeline": "failing"})
    try:
        yield
    finally:
        client().indices.put_settings(index=index.alias(), body={"default_pipeline": None})


@contextmanager
def answering_429(*, to_all):
    limit = "network.breaker.inflight_requests.limit"
    client().cluster.put_settings(body={"transient": {limit: "1kb" if to_all else "20kb"}})
    try:
        yield
    finally:
        client().cluster.put_settings(body={"transient": {limit: None}})


@contextmanager
def index_that_no_node_takes(**aliases):
    name = f"{index.alias()}-away"
    settings = indexes.DEFINITION["settings"] | {"routing.allocation.require._name": "nowhere"}
    body = indexes.DEFINITION | {"settings": settings, "aliases": aliases}
    client().indices.create(index=name, body=body, wait_for_active_shards="0")
    try:
        client().cluster.reroute()  # Returns when the nodes have been tried.
        yield name
    finally:
        client().indices.delete(index=name)


@pytest.mark.parametrize("answering", [answering_500, answering_429])
def test_a_page_that_is_always_turned_away_is_set_aside_but_none_is_when_all_are(book, answering):
    queue.ask(Page.objects.all(), INDEX)
    with answering(to_all=True), pytest.raises(OpenSearchException) as raised:
        stages.do_some(INDEX)
    assert outages.cause(raised.value)
    assert list(Work.objects.filter(stage=INDEX).values_list("attempts", flat=True)) == [0, 0]
    with answering(to_all=False):
        while stages.do_some(INDEX):
            Work.objects.update(due="2000-01-01T00:00Z")
    assert [one.page_id for one in Work.objects.filter(stage=INDEX)] == [Page.objects.get(number=2).id]
    assert "index: OpenSearch takes other pages" in run("status").output
    assert client().count(index=index.alias())["count"] == 2


def test_a_refused_rebuild_is_told_of_and_is_begun_again_only_when_asked_for(book, monkeypatch):
    old = indexes.live()
    with monkeypatch.context() as patch:
        patch.setattr(tokens, "VERSION", tokens.VERSION + 1)
        patch.setattr(steps, "_FAILURES_BORNE", 0)
        patch.setattr(documents, "write_of", lambda text: 1 / 0)
        draining.prepare_index()
        assert "2 pages could not be indexed" in state.describe() and "ZeroDivisionError" in state.describe()
        patch.setattr(steps, "begin", None)
        draining.prepare_index()
    assert (list(indexes.every()), found("lett")) == ([old], [("bok", 1)])
    with monkeypatch.context() as patch, pytest.raises(steps.Refused):
        patch.setitem(indexes.DEFINITION["settings"], "refresh_interval", "soon")
        running.reindex()
    assert "would not make it" in state.describe()
    running.reindex()
    assert state.describe() == "up to date"


def test_there_is_no_switch_to_an_index_that_lacks_a_shard(archive):
    old = indexes.live()
    with index_that_no_node_takes() as name, pytest.raises(index.IndexingError, match="old one is kept"):
        indexes.switch_to(name)
    assert indexes.live() == old


def test_no_answer_that_lacks_a_shard_passes_for_whole(archive, tmp_path):
    tagged.load(tmp_path / "bok", ["[person Ole Berg] kom"])
    pages = f"/names/{public_id(Mention.objects.get().name)}/", "/map/?s=ole", "/?s=ole"
    searches = [f"/iiif/search/{version}/source/bok?q=ole" for version in (1, 2)]

    def answers():
        statuses = {reader().get(one).status_code for one in searches}
        return statuses, {f'role="alert">The search {PARTIAL}' in reader().get(one).text for one in pages}

    with index_that_no_node_takes(**{index.alias(): {}}):
        assert answers() == ({503}, {True})
    assert answers() == ({200}, {False})
