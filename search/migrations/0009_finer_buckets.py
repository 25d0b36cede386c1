from typing import Any

from django.db import migrations

from search import postings


def divide(apps: Any, editor: Any) -> None:
    long_pages = apps.get_model("search", "Text").objects.filter(outline__isnull=False)
    for page_id, tokens in long_pages.values_list("page_id", "tokens").iterator(200):
        long_pages.filter(page_id=page_id).update(buckets=postings.buckets(bytes(tokens)))


class Migration(migrations.Migration):
    dependencies = [("search", "0008_rebuilding")]
    operations = [migrations.RunPython(divide)]
