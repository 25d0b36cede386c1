"""What the work table makes of crashes and outages. `benchmarks.drills` does the same to running processes."""

import subprocess
import sys
from pathlib import Path

import pytest
from django.conf import settings
from django.db import OperationalError, connection

from indexer import tasks
from indexer.finding.plan import Slot
from indexer.loading import pool
from indexer.loading.batches import in_batches
from indexer.work import attempting, losses, queue
from portal.celery import app
from search import database
from search.models import Page, Work
from tests import files
from tests.driving import ingest, run
from tests.indexer import fatal

STAGE = Work.Stage.ANALYSE


@pytest.fixture
def pages(archive, tmp_path):
    ingest(files.write(tmp_path / "bok", {f"{n}.xml": files.alto(f"side blad{n}") for n in range(4)}))
    return list(Work.objects.filter(stage=STAGE).order_by("id").values_list("page_id", flat=True))


def die():
    """As far as PostgreSQL can tell."""
    [(session,)] = database.rows("SELECT pg_backend_pid()")
    connection.close()
    database.rows("SELECT pg_terminate_backend(%s, 10000)", [session])


def test_a_page_that_crashes_its_process_is_set_aside_without_the_rest_of_its_batch(pages):
    while versions := queue.claim(STAGE, 20):
        die() if pages[1] in versions else queue.finish(STAGE, versions)
    assert [work.page_id for work in Work.objects.filter(stage=STAGE)] == [pages[1]]
    assert f"{pages[1]:016x}, analyse: {queue.STOPPED}" in run("status").output
    queue.try_again()
    assert queue.set_aside().count() == 1
    queue.try_again(even_fatal=True)
    assert list(queue.claim(STAGE, 20)) == [pages[1]]


def test_work_is_taken_from_a_session_that_has_held_it_too_long(pages, monkeypatch):
    assert queue.claim(STAGE, 20)
    assert not queue.claim(STAGE, 20)
    monkeypatch.setattr(settings, "PAGE_SECONDS", 0)
    assert sorted(queue.claim(STAGE, 20)) == sorted(pages)


def test_a_full_disk_costs_no_attempt(pages):
    with pytest.raises(OSError, match="No space"):
        attempting.attempt(STAGE, queue.claim(STAGE, 20), lambda _: Path("/dev/full").write_text("x"))
    assert set(Work.objects.filter(stage=STAGE).values_list("attempts", "holder")) == {(0, None)}
    assert "held up by: The disk is full" in run("status").output


def test_what_the_database_refuses_of_one_page_is_no_outage(pages):
    def step(versions):
        database.rows("SELECT 1 / %s", [int(pages[0] not in versions)])
        return {}

    attempting.attempt(STAGE, queue.claim(STAGE, 20), step)
    assert list(Work.objects.filter(stage=STAGE).values_list("page_id", "attempts")) == [(pages[0], 1)]


def test_a_command_outlives_a_page_that_has_crashed_one_before(pages):
    queue.claim(STAGE, 1)
    die()
    attempting.guarded(STAGE, queue.claim(STAGE, 1), fatal.step)
    assert Work.objects.filter(stage=STAGE, page_id=pages[0], error=queue.STOPPED, holder=None).exists()


def test_only_the_file_that_crashes_its_reader_is_given_up_however_small_the_source():
    jobs = [(Slot(stem, []), {}) for stem in ("a", "fatal", "b")]
    [(_, read)] = in_batches(pool.readers(), fatal.stems, jobs, lambda _: "refused")
    assert read == ["a", "refused", "b"]


def test_no_number_of_losses_of_the_database_sets_a_page_aside(pages):
    def step(versions):
        database.rows("SELECT pg_terminate_backend(pg_backend_pid())")

    for _ in range(queue.MOST_ATTEMPTS):
        Work.objects.update(due="2000-01-01T00:00Z")
        with pytest.raises(OperationalError):
            attempting.attempt(STAGE, queue.claim(STAGE, 20), step)
        connection.close()
        losses.tell()
    assert set(Work.objects.filter(stage=STAGE).values_list("attempts", "holder")) == {(0, None)}


def test_work_that_was_held_when_the_database_stopped_has_not_had_its_try(pages):
    queue.claim(STAGE, 20)
    Work.objects.update(held_since="2000-01-01T00:00Z")
    assert queue.claim(STAGE, 20)
    assert set(Work.objects.filter(stage=STAGE).values_list("attempts", "error")) == {(1, "")}


def test_a_long_load_leaves_no_calls_in_the_broker_that_could_crowd_out_downloads(archive, tmp_path):
    ingest(files.write(tmp_path / "bok", {"1.xml": files.alto("side")}))
    Work.objects.all().delete()
    queue.ask(Page.objects.all(), Work.Stage.INDEX)
    with app.connection_for_read() as broker, broker.SimpleQueue("celery", no_ack=True) as calls:
        calls.clear()
        tasks.drain()
        call = calls.get_nowait().headers
    assert call["task"] == tasks.drain.name and call["expires"]


def test_a_process_that_hangs_says_where_and_ends():
    hanging = "import signal\nfrom indexer import watchdog\nwith watchdog.within(0.01): signal.pause()"
    ended = subprocess.run([sys.executable, "-c", hanging], capture_output=True, text=True, timeout=60)
    assert (ended.returncode, "line 3" in ended.stderr) == (1, True)
