from argparse import ArgumentParser, ArgumentTypeError
from contextlib import suppress
from ipaddress import ip_address
from typing import Any

from django.core.management import BaseCommand
from django.db import connection

from indexer.analysis import recognising
from indexer.loading import pool
from indexer.loading.gathering import Options
from indexer.loading.run import Ingest
from indexer.work import queue
from portal import assets
from portal.management import waiting
from portal.management.terminal import TerminalReport
from portal.services import home
from portal.services.supervisor import Supervisor
from search.spellings import lexicon


class Command(BaseCommand):
    help = "Runs the portal, a worker and the local services in the foreground."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=_port, default=8000)
        parser.add_argument(
            "--host", type=_host, default="127.0.0.1", help="The address to listen on; 0.0.0.0 for all."
        )
        parser.add_argument("--no-worker", action="store_true", help="Runs only the portal.")
        parser.add_argument("--sample", action="store_true", help="Loads the made-up sample, the first time.")

    def handle(self, *args: Any, **given: Any) -> None:
        supervisor = Supervisor(given["port"], given["host"], has_worker=not given["no_worker"])
        with supervisor.claim():
            if not (has_index := waiting.try_to_prepare_index()):
                self.stderr.write(
                    "OpenSearch does not answer. Readers can browse and read, but not search, until it does."
                )
            assets.collect()
            lexicon.prepare()
            try:
                if not given["no_worker"]:
                    recognising.prepare()
            except recognising.ModelUnavailable as error:
                self.stderr.write(f"{error}\nSearch works, but no names are found until it is started again.")
            queue.try_again(even_fatal=True)
            if given["sample"]:
                _load_sample()
            connection.close()
            supervisor.start()
            self.stdout.write(f"\nKildesøk is running at {supervisor.address}/\nPress Ctrl-C to stop it.")
            self.stdout.flush()
            with suppress(KeyboardInterrupt):
                supervisor.watch(lambda: has_index or waiting.try_to_prepare_index())
            self.stdout.write("\nStopping …")


def _host(text: str) -> str:
    try:
        return str(ip_address(text))
    except ValueError:
        raise ArgumentTypeError("a host is an IP address, such as 127.0.0.1, 0.0.0.0 or ::") from None


def _port(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 2**16:
        raise ArgumentTypeError("a port is a number from 1 to 65535")
    return int(text)


def _load_sample() -> None:
    """Once for each home, so that an archive can remove it for good."""
    from portal.sample import writing

    folder = home.HOME / "sample"
    if not (loaded := folder / ".loaded").exists():
        print("Making the sample …", flush=True)
        writing.write(folder)
        report = TerminalReport()
        ingest = Ingest(Options(), report)
        with report.progress:
            ingest.run([str(folder)])
            report.wait_for_background_work(ingest.source_ids)
        pool.readers().close()
        loaded.touch()
