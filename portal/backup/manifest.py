"""What a backup says of itself, and whether this program can read what it holds."""

from datetime import UTC, datetime

import msgspec
from django.conf import settings
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from iiif import blackouts, tiles
from indexer.mentions import reading
from indexer.registers import building
from portal.backup import tables
from portal.backup.file import Reader
from portal.services import home
from portal.services.home import SetupError
from search import packing, tokens
from search.formats import NewerFormat
from search.models import Page, Source

FORMATS = {
    "transcripts": packing.FORMAT,
    "tokens": tokens.VERSION,
    "blackouts": blackouts.FORMAT.version,
    "pyramids": tiles.FORMAT,
    "analyses": reading.FORMAT.version,
    "handovers": building.FORMAT.version,
}
SAMPLE_IS_LOADED = home.HOME / "sample" / ".loaded"


class Manifest(msgspec.Struct):
    made: datetime
    formats: dict[str, int]
    migrations: list[tuple[str, str]]
    columns: dict[str, list[str]]
    sequences: list[tuple[str, str, int]]
    sources: int
    pages: int
    base_url: str
    secret_key: str
    has_had_sample: bool


def now() -> Manifest:
    return Manifest(
        made=datetime.now(UTC),
        formats=FORMATS,
        migrations=sorted(MigrationRecorder(connection).applied_migrations()),
        columns=(columns := tables.columns()),
        sequences=tables.sequences(list(columns)),
        sources=Source.objects.count(),
        pages=Page.objects.count(),
        base_url=settings.BASE_URL,
        secret_key=str(settings.SECRET_KEY),
        has_had_sample=SAMPLE_IS_LOADED.exists(),
    )


def of(backup: Reader) -> Manifest:
    """Of a file that has been verified. One that is too new is refused."""
    manifest = msgspec.json.decode(next(backup.members())[1].read(), type=Manifest)
    for name, version in manifest.formats.items():
        if version > FORMATS.get(name, 0):
            raise SetupError(str(NewerFormat(f"backup's store of {name}", version, FORMATS.get(name, 0))))
    if unknown := sorted(set(manifest.migrations) - set(MigrationLoader(None).graph.nodes)):
        raise SetupError(
            f"A newer Kildesøk has written this backup (migration {'.'.join(unknown[0])}). Upgrade this one."
        )
    return manifest
