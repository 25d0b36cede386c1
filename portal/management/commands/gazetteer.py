import sys
from argparse import ArgumentParser, ArgumentTypeError
from typing import Any

from django.core.management import BaseCommand

from indexer.gazetteer import datasets, default, inputs
from indexer.limits import Refusal
from portal.management.terminal import TerminalReport
from search.models import Dataset


class Command(BaseCommand):
    help = "Loads place names and registers. Exit status 0: all loaded; 1: some files or rows refused; 2: wrong call."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        load = actions.add_parser("load", help="Loads files, or GeoNames dumps by name, as NO or cities500.")
        load.add_argument("inputs", nargs="+", metavar="FILE_OR_NAME", type=_known)
        load.add_argument("--type", choices=("person", "organisation"), help="What a register holds, if it is unclear.")
        load.add_argument(
            "--utm-zone", type=int, choices=range(27, 37), metavar="ZONE", help="As 33, for a sheet that does not say."
        )
        load.add_argument("--credit", default="", help="Whom the map must credit for these places.")
        load.add_argument(
            "--geonames-url", default=inputs.GEONAMES_URL, metavar="URL", help="A mirror of GeoNames' dumps."
        )
        actions.add_parser("list", help="Shows what is loaded.")
        remove = actions.add_parser("remove", help="Removes a dataset, unless staff have linked names to it.")
        remove.add_argument("name", metavar="NAME", help="As `gazetteer list` shows it.")

    def handle(self, *args: Any, **given: Any) -> None:
        report = TerminalReport()
        if given["action"] == "load":
            options = given["type"], given["utm_zone"], given["credit"], given["geonames_url"]
            datasets.Load(report, *options).run(given["inputs"])
        elif given["action"] == "remove":
            try:
                datasets.remove(given["name"])
                report.say(f"Removed {given['name']}.")
            except Refusal as refusal:
                report.refuse(given["name"], str(refusal))
        else:
            default.prepare()
            for one in Dataset.objects.order_by("is_register", "rank", "name"):
                content = "entries" if one.is_register else "places"
                report.say(f"{one.name:<28} {one.size:>10,} {content:<8} {one.credit}".rstrip())
        if report.refusals:
            sys.exit(1)


def _known(name: str) -> str:
    if not inputs.is_known(name):
        raise ArgumentTypeError(f"{name}: there is no such file, and it is not a GeoNames dump such as NO or cities500")
    return name
