from contextlib import suppress
from typing import Any

from django.core.management import BaseCommand
from django.db import connection

from portal.services.supervisor import Supervisor


class Command(BaseCommand):
    help = "Runs only a worker, in the foreground: for a machine that shares another's services."
    requires_system_checks = ()

    def handle(self, *args: Any, **given: Any) -> None:
        supervisor = Supervisor(port=None)
        with supervisor.claim(), suppress(KeyboardInterrupt):
            connection.close()
            supervisor.start()
            print("A worker is running. Press Ctrl-C to stop it.", flush=True)
            supervisor.watch()
