"""Bytes a page in PostgreSQL and OpenSearch."""

import os

import django

from benchmarks.sides import Portal

_TABLES = """SELECT relname::text, pg_total_relation_size(oid) AS bytes FROM pg_class
    WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace ORDER BY bytes DESC"""


def show(portal: Portal) -> None:
    os.environ.update(portal.environment, DJANGO_SETTINGS_MODULE="portal.settings")
    django.setup()
    from search import database, engine, index
    from search.models import Delivery, Page, Spelling

    pages, tables = Page.objects.count(), dict(database.rows(_TABLES))
    print(f"\n{pages:,} pages, {Spelling.objects.count():,} distinct forms\n\n| Stored | Bytes a page |\n| --- | --- |")
    # Only the pages that `ingest` has loaded have their files.
    each = {
        name: size / (Delivery.objects.count() or pages if name == "search_delivery" else pages)
        for name, size in tables.items()
    }
    stats = engine.client().indices.stats(index=index.alias())["_all"]["primaries"]
    for name, size in {
        **each,
        "PostgreSQL": sum(each.values()),
        "OpenSearch": stats["store"]["size_in_bytes"] / pages,
    }.items():
        if size >= 100:
            print(f"| {name} | {size:,.0f} |")
