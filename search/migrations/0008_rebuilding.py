import django.contrib.postgres.fields
from django.db import migrations, models

import search.models.corpus


class Migration(migrations.Migration):
    dependencies = [
        ("search", "0007_labels"),
    ]

    operations = [
        migrations.CreateModel(
            name="FreshSpelling",
            fields=[
                ("form", models.TextField(db_collation="C", primary_key=True, serialize=False)),
                ("key", models.TextField(db_collation="C")),
                ("pages", models.IntegerField()),
                (
                    "rules",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(), null=True, size=None
                    ),
                ),
                ("source_id", models.BigIntegerField()),
                (
                    "is_doubtful",
                    models.BooleanField(db_default=False, help_text="A page with it has since been closed or masked."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Rebuild",
            fields=[
                (
                    "id",
                    models.BigIntegerField(default=search.models.corpus.random_id, primary_key=True, serialize=False),
                ),
                ("edition", models.TextField()),
                (
                    "step",
                    models.SmallIntegerField(
                        choices=[
                            (1, "Indexing pages"),
                            (2, "Renewing spellings"),
                            (3, "Catching up with changes"),
                            (4, "Deleting the old index"),
                        ],
                        default=1,
                    ),
                ),
                ("done", models.BigIntegerField(default=0, help_text="Of this step.")),
                ("total", models.BigIntegerField(default=0)),
                ("last_source", models.BigIntegerField(default=-1)),
                ("last_page", models.BigIntegerField(default=-1)),
                ("last_form", models.TextField(default="")),
            ],
        ),
        migrations.CreateModel(
            name="Rewritten",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("page_id", models.BigIntegerField(db_index=True)),
                ("has_failed", models.BooleanField(db_default=False)),
            ],
        ),
        migrations.RemoveField(
            model_name="installation",
            name="tokens_version",
        ),
    ]
