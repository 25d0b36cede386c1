import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("indexer", "0001_initial"),
        ("search", "0002_rules_and_storage"),
    ]

    operations = [
        migrations.CreateModel(
            name="MaskAct",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("time", models.DateTimeField(auto_now_add=True)),
                ("user", models.TextField()),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("draw", "drew a mask"),
                            ("move", "moved a mask"),
                            ("lift", "lifted a mask"),
                            ("restore", "put a mask back"),
                            ("check", "marked the page as checked"),
                            ("see text", "saw the original text"),
                            ("see scan", "saw the original scan"),
                        ],
                        verbose_name="act",
                    ),
                ),
                ("page_id", models.BigIntegerField(db_index=True)),
                ("place", models.TextField(help_text="The source's slug and the page's number, then.")),
                ("boxes", models.JSONField(default=list)),
            ],
            options={
                "verbose_name": "logged act",
            },
        ),
        migrations.CreateModel(
            name="Unmasked",
            fields=[
                (
                    "page",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, primary_key=True, serialize=False, to="search.page"
                    ),
                ),
                ("packed", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="MaskReport",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[("little", "Something should be hidden"), ("much", "Too much is hidden")]
                    ),
                ),
                ("comment", models.TextField(blank=True, max_length=1000)),
                ("sent", models.DateTimeField(auto_now_add=True)),
                ("is_open", models.BooleanField(db_index=True, default=True)),
                (
                    "page",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="mask_reports", to="search.page"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Mask",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.TextField(default="", help_text="Of the number, while that is found in the text.")),
                (
                    "anchors",
                    models.JSONField(
                        default=list, help_text="Line id, place in it, word, and first and end character."
                    ),
                ),
                ("areas", models.JSONField(default=list, help_text="Boxes, in shares of the canvas's sides.")),
                (
                    "is_placed",
                    models.BooleanField(default=False, help_text="Its areas stand, and do not follow its words."),
                ),
                ("is_lifted", models.BooleanField(default=False)),
                ("is_checked", models.BooleanField(default=False)),
                ("doubt", models.TextField(default="", help_text="Why staff should look at it soon.")),
                ("text_digest", models.BigIntegerField(help_text="The page's, when the mask was last fitted to it.")),
                ("scan_digest", models.BigIntegerField(null=True)),
                (
                    "page",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="masks", to="search.page"
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(condition=models.Q(("is_checked", False)), fields=["id"], name="unchecked"),
                    models.Index(condition=models.Q(("doubt", ""), _negated=True), fields=["id"], name="doubtful"),
                ],
            },
        ),
    ]
