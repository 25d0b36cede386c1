from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from queue import SimpleQueue

import pytest
from django.db import connection, transaction

from indexer import access, removal
from indexer.describing.terms import Terms
from indexer.reindexing import copying, running, state, steps, tasks
from indexer.work import documents, draining, queue, stages
from search import database, index, indexes, tokens
from search.engine import client
from search.models import FreshSpelling, Page, Rebuild, Rewritten, Source, Spelling, Text, Work
from search.spellings import learning
from tests import files
from tests.driving import found, ingest, page, reader, run, search
from tests.indexer.test_masks import BERG, place

Step = Rebuild.Step


@pytest.fixture(autouse=True)
def load(archive, tmp_path):
    def loaded(slug, *pages):
        written = {f"{n}.xml": files.alto(text) for n, text in enumerate(pages, 1)} | {"1.png": files.scan()}
        ingest(files.write(tmp_path / slug, written), "--language", "no")

    loaded("bok", "Kari Berg eier", "Hougen gaard", "hemmelig sak")
    yield loaded
    steps.forget()


def vocabulary(**conditions):
    return set(Spelling.objects.filter(**conditions).values_list("form", flat=True))


def close(number):
    with transaction.atomic():
        source = Source.objects.get(slug="bok")
        access.give(source, source.pages.filter(number=number), access.rule_for(Terms("staff")))


def left_off_at(step):
    """As by a process that was killed there."""
    rebuild = steps.begin()
    next(None for _ in steps.go_on(rebuild, is_alone=True) if rebuild.step == step)
    return rebuild


def assert_tidy():
    assert list(indexes.every().values()) == [[index.alias()]]
    assert [model.objects.count() for model in (Rebuild, Rewritten, FreshSpelling)] == [0, 0, 0]
    assert state.describe() == "up to date"


def test_reindex_replaces_the_index_and_mends_the_vocabulary(monkeypatch):
    monkeypatch.setattr(steps, "_FEW_PAGES", 0)  # So the pool does it.
    old = indexes.live()
    client().delete_by_query(index=old, body={"query": {"match": {"text": "kari"}}}, refresh=True)
    Spelling.objects.filter(form="gaard").update(form="spøkelse")
    assert run("reindex") == (0, "The new index is live, with 3 pages.\n")
    assert indexes.live() != old and found("kari") == [("bok", 1)]
    assert vocabulary() == {"kari", "berg", "eier", "hougen", "gaard", "hemmelig", "sak"}
    assert_tidy()


@pytest.mark.parametrize("step", [Step.PAGES, Step.SWITCH])
def test_no_change_is_lost_and_nothing_closed_is_found_at_any_step(load, step):
    load("borte", "forsvunnet")
    rebuild = left_off_at(step)
    assert "a new one is being built" in state.describe()
    load("ny", "tilkommet")
    load("bok", "Kari Berg eier", "Hougen rettet", "hemmelig sak")
    place(BERG)
    close(3)
    removal.remove(Source.objects.get(slug="borte"))
    draining.until_searchable()
    totals = {"berg": 0, "hemmelig": 0, "forsvunnet": 0, "gaard": 0, "kari": 1, "tilkomet": 1, "rettet": 1, "Haugen": 1}
    for _ in steps.go_on(rebuild, is_alone=True):
        assert {word: search(word)["total"] for word in totals} == totals
        assert not vocabulary(pages__gt=0) & {"berg", "hemmelig", "forsvunnet"}
    assert indexes.live() == steps.name_of(rebuild)
    assert found("hemmelig", by=reader("staff")) == [("bok", 3)]
    assert vocabulary(pages=0) == {"hemmelig", "sak"} and not vocabulary() & {"berg", "forsvunnet"}
    assert_tidy()


def test_a_closing_written_to_the_old_index_just_before_the_switch_holds():
    left_off_at(Step.SWITCH)
    close(3)
    versions = queue.claim(Work.Stage.INDEX, 10)
    index.write(list(map(documents.write_of, documents.texts_of(versions))))
    running.reindex()
    queue.finish(Work.Stage.INDEX, versions)
    assert (len(versions), search("hemmelig")["total"]) == (1, 0)


def test_a_page_masked_while_it_is_being_copied_teaches_no_masked_word():
    rebuild = steps.begin()
    read_before = list(map(documents.write_of, documents.texts_of(Page.objects.values_list("id", flat=True))))
    place(BERG)
    draining.until_searchable()
    learning.learn_afresh(read_before, rebuild.id)
    assert not FreshSpelling.objects.filter(form="berg").exists() and FreshSpelling.objects.filter(form="sak").exists()


def test_a_lost_index_is_an_outage_until_a_worker_has_built_it_again():
    indexes.delete(indexes.every())
    close(3)
    with pytest.raises(index.IndexingError):
        stages.do_some(Work.Stage.INDEX)
    left_off_at(Step.PAGES)
    assert reader().get("/api/v1/search?s=kari").status_code == 503 and page("bok")["lines"]
    assert state.describe().startswith("missing")
    tasks.heal()
    assert (found("kari"), found("hemmelig")) == ([("bok", 1)], [])
    assert_tidy()


def test_a_load_builds_a_lost_index_and_does_not_trust_a_half_built_one_that_is_lost_too(load):
    left_off_at(Step.SWITCH)
    indexes.delete(indexes.every())
    load("ny", "tilkommet")
    assert (found("kari"), found("tilkommet")) == ([("bok", 1)], [("ny", 1)])
    assert_tidy()


@contextmanager
def upgraded(monkeypatch):
    with monkeypatch.context() as patch:
        yield patch
    draining.prepare_index()


def test_a_new_tokenizer_is_noticed_and_makes_the_tokens_again(monkeypatch):
    Text.objects.update(tokens=b"")
    with upgraded(monkeypatch) as patch:
        patch.setattr(tokens, "VERSION", tokens.VERSION + 1)
        assert state.describe() == "made with another tokenizer or mapping"
        draining.prepare_index()
        assert found("kari") == [("bok", 1)]
        assert_tidy()


def test_a_large_archive_is_loaded_and_searched_while_workers_build_for_a_new_mapping(load, monkeypatch):
    old, as_before = indexes.live(), index.put

    def put(*given):
        write = as_before(*given)
        return write._replace(request=write.request.replace(b'"page":', b'"shelf_mark":"a","page":'))

    with upgraded(monkeypatch) as patch:
        patch.setattr(running, "_SMALL_ARCHIVE", 0)
        patch.setitem(indexes.DEFINITION["mappings"]["properties"], "shelf_mark", {"type": "keyword"})
        patch.setattr(index, "put", put)
        draining.prepare_index()
        load("ny", "tilkommet")
        assert (indexes.live(), found("kari"), found("tilkommet")) == (old, [("bok", 1)], [("ny", 1)])
        tasks.heal()
        assert client().count(index=index.alias(), q="shelf_mark:a")["count"] == 4
        assert_tidy()


def test_a_page_that_fails_is_left_to_the_workers(monkeypatch):
    write_of = documents.write_of
    with monkeypatch.context() as patch:
        patch.setattr(copying.documents, "write_of", lambda text: write_of(text) if text.page.number > 1 else 1 / 0)
        running.reindex()
    assert (found("kari"), found("sak")) == ([], [("bok", 3)])
    draining.until_searchable()
    assert found("kari") == [("bok", 1)]


def test_a_second_reindex_waits_for_the_first():
    old, said = indexes.live(), SimpleQueue()

    def second():
        running.reindex(lambda step, done, total: said.put(step))
        connection.close()

    with ThreadPoolExecutor(1) as thread, database.locked(database.Lock.INDEX):
        waiting = thread.submit(second)
        assert (said.get(timeout=30), list(indexes.every())) == ("Waiting for another reindex", [old])
    waiting.result()
    assert indexes.live() != old
