import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("indexer", "0007_format_versions")]

    operations = [
        migrations.CreateModel(
            name="UnfinishedLoad",
            fields=[
                (
                    "source",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="unfinished_load",
                        serialize=False,
                        to="search.source",
                    ),
                ),
                ("pages", models.JSONField(help_text="The id, stem, text digest and scan digest of each.")),
            ],
        ),
    ]
