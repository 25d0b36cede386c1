"""The entry point of every command. It has the services running and the database ready first."""

import os
import signal
import sys
from contextlib import closing

import django
from django.core.management import ManagementUtility, call_command, get_commands, load_command_class

from portal.services.home import SetupError

_WITHOUT_SERVICES = ("collectstatic", "diffsettings", "findstatic")
_NEEDING_THE_INDEX = ("ingest", "reindex", "remove", "restore", "meaning")
_LONG_JOBS = ("ingest", "reindex", "backup", "meaning")
_ONLY_LOOKING = ("check", "makemigrations")
_LEAVING_THE_INDEX = ("status", "backup", *_ONLY_LOOKING, "serve", "worker")  # The last two see to it themselves.


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "portal.settings"
    for one in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if one != signal.SIGHUP or signal.getsignal(one) != signal.SIG_IGN:  # nohup is respected.
            signal.signal(one, signal.default_int_handler)
    try:
        django.setup()
        _run(sys.argv)
    except SetupError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)


def _run(argv: list[str]) -> None:
    from django.db import connection

    from indexer.work import outages
    from portal.management import waiting
    from portal.services import priority, room, shared

    name = argv[1] if len(argv) > 1 else "help"
    if name not in get_commands() or name in _WITHOUT_SERVICES:
        try:
            ManagementUtility(argv).execute()
        except SystemExit as stop:
            sys.exit(2 if stop.code and name not in get_commands() else stop.code)
        return
    # A wrong call, or one for help, is answered before anything is started.
    command = load_command_class(get_commands()[name], name)
    command._called_from_command_line = True  # type: ignore[attr-defined]
    options = command.create_parser("kildesok", name).parse_args(argv[2:])
    if check := getattr(command, "check_call", None):
        check(options)
    is_status = name == "status"  # It must work when little else does.
    try:
        with shared.running(insists=not is_status), closing(connection):
            if name not in _ONLY_LOOKING and (not is_status or shared.POSTGRESQL.is_ready()):
                prepare(needs_index=name in _NEEDING_THE_INDEX)
            if name not in (*_NEEDING_THE_INDEX, *_LEAVING_THE_INDEX):
                waiting.try_to_prepare_index()
            if name in _LONG_JOBS:
                priority.step_back(may_start_services=True)
            ManagementUtility(argv).execute()
    except Exception as error:
        if isinstance(error, SetupError) or not (cause := room.cause(error)):
            raise
        advice = "make room and run" if outages.FULL in cause else "run"
        raise SetupError(f"{cause}\nNothing is lost; {advice} the command again.") from error


def prepare(*, needs_index: bool = True) -> None:
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor

    from indexer.work import draining
    from portal.languages import catalogs
    from search import database

    with database.locked(database.Lock.MIGRATIONS):
        catalogs.compile_changed()
        executor = MigrationExecutor(connection)
        if newer := sorted(set(executor.loader.applied_migrations) - set(executor.loader.graph.nodes)):
            raise SetupError(
                f"A newer Kildesøk has written this database (migration {'.'.join(newer[0])}). Upgrade this one."
            )
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)
    if needs_index:
        draining.prepare_index()
