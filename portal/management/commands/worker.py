from contextlib import suppress
from typing import Any

from django.core.management import BaseCommand

from portal.management import waiting
from portal.services.supervisor import Supervisor


class Command(BaseCommand):
    help = "Runs only a worker, in the foreground: for a machine that shares another's services."
    requires_system_checks = ()

    def handle(self, *args: Any, **given: Any) -> None:
        supervisor = Supervisor(port=None)
        with supervisor.claim(), suppress(KeyboardInterrupt):
            if not (has_index := waiting.try_to_prepare_index()):
                self.stderr.write("OpenSearch does not answer. Indexing waits until it does.")
            supervisor.start()
            print("A worker is running. Press Ctrl-C to stop it.", flush=True)
            supervisor.watch(lambda: has_index or waiting.try_to_prepare_index())
