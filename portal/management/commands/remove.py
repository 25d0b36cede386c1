from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from indexer import removal
from indexer.report import counted
from search.models import Source


class Command(BaseCommand):
    help = "Removes a source with its text, its scans and its place in the index. The original files stay."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")

    def handle(self, *args: Any, **given: Any) -> None:
        source = Source.objects.filter(slug=given["slug"]).first()
        pages = source.page_count if source else 0
        if source:
            removal.remove(source)
        self.stderr.write("Clearing the index's files, which takes half a minute or more …")
        if not removal.sweep_up():  # Also after a removal that was cut short.
            self.stderr.write("OpenSearch's files may still hold removed words. A worker clears them later.")
        if not source:
            raise CommandError(f"There is no source “{given['slug']}”. `status` lists them.", returncode=2)
        self.stdout.write(f"Removed {source.slug} and its {counted(pages, 'page')}.")
