import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("search", "0004_gazetteer"),
    ]

    operations = [
        migrations.AlterField(
            model_name="work",
            name="stage",
            field=models.SmallIntegerField(
                choices=[(1, "Index"), (2, "Pyramid"), (3, "Align"), (4, "Link"), (5, "Analyse")]
            ),
        ),
        migrations.CreateModel(
            name="Mention",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.BigIntegerField()),
                ("type", models.TextField()),
                ("text", models.TextField()),
                ("key", models.TextField()),
                ("count", models.IntegerField()),
                ("place_id", models.BigIntegerField(null=True)),
                ("entry_id", models.BigIntegerField(null=True)),
                (
                    "page",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="mentions", to="search.page"
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["name", "page"], name="of_a_name")],
            },
        ),
    ]
