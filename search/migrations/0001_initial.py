import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.db.models.deletion
import django.db.models.functions.datetime
import django.db.models.functions.text
from django.db import migrations, models

import search.models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="AccessRule",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "audience",
                    models.CharField(
                        choices=[("public", "Public"), ("members", "Members"), ("staff", "Staff")], unique=True
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Change",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("source_id", models.BigIntegerField(db_index=True)),
                ("slug", models.TextField()),
                ("kind", models.CharField(choices=[("Create", "Create"), ("Update", "Update"), ("Delete", "Delete")])),
                ("time", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Page",
            fields=[
                ("period", models.TextField(blank=True, db_default="", default="")),
                ("year_from", models.SmallIntegerField(null=True)),
                ("year_to", models.SmallIntegerField(null=True)),
                ("id", models.BigIntegerField(default=search.models.random_id, primary_key=True, serialize=False)),
                ("version", models.IntegerField(default=1, help_text="Raised by each change, and sent to the index.")),
                ("number", models.IntegerField()),
                (
                    "rank",
                    models.FloatField(help_text="Rises with the number, but seldom changes. The index sorts by it."),
                ),
                (
                    "original_number",
                    models.IntegerField(help_text="Its place in the whole that it was taken from.", null=True),
                ),
                ("stem", models.TextField(db_collation="C")),
                ("file_digest", models.BigIntegerField()),
                ("text_digest", models.BigIntegerField(db_index=True)),
                ("width", models.IntegerField()),
                ("height", models.IntegerField()),
                (
                    "scan_origin",
                    models.TextField(default="", help_text="The image file; empty if the page has no local scan."),
                ),
                ("scan_stamp", models.TextField(default="", help_text="Changes when that file may have.")),
                (
                    "scan_digest",
                    models.BigIntegerField(help_text="Of the file's ends, to recognise it cheaply.", null=True),
                ),
                ("scan_orientation", models.SmallIntegerField(default=1)),
                ("scan_dpi", models.FloatField(null=True)),
                (
                    "pyramid",
                    models.TextField(db_default="", default="", help_text="Its name in the storage, once made."),
                ),
                ("remote_scan", models.JSONField(help_text="The image on another archive's server.", null=True)),
                (
                    "rule",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="search.accessrule",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Installation",
            fields=[
                ("id", models.BigIntegerField(default=search.models.random_id, primary_key=True, serialize=False)),
                ("tokens_version", models.IntegerField(default=0)),
                ("withholdings", models.BigIntegerField(db_default=0, help_text="Raised whenever pages are withheld.")),
                (
                    "vocabulary_epoch",
                    models.BigIntegerField(db_default=0, help_text="Changed whenever spellings are deleted."),
                ),
                (
                    "vocabulary_version",
                    models.BigIntegerField(db_default=0, help_text="Changed with any spelling or equivalence."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Collection",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField()),
                ("slug", models.SlugField(max_length=120, unique=True)),
                (
                    "parent",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="children",
                        to="search.collection",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                (
                    "page",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, primary_key=True, serialize=False, to="search.page"
                    ),
                ),
                ("compressed", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Text",
            fields=[
                (
                    "page",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, primary_key=True, serialize=False, to="search.page"
                    ),
                ),
                ("packed", models.BinaryField()),
                ("tokens", models.BinaryField()),
                (
                    "outline",
                    models.BinaryField(help_text="Of a long page: where in `packed` each passage lies.", null=True),
                ),
                (
                    "buckets",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.IntegerField(), help_text="Likewise for `tokens`.", null=True, size=None
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Equivalence",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("forms", django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), size=None)),
                (
                    "keys",
                    django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), editable=False, size=None),
                ),
            ],
            options={
                "indexes": [
                    django.contrib.postgres.indexes.GinIndex(fastupdate=False, fields=["keys"], name="equivalents")
                ],
            },
        ),
        migrations.CreateModel(
            name="Source",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("period", models.TextField(blank=True, db_default="", default="")),
                ("year_from", models.SmallIntegerField(null=True)),
                ("year_to", models.SmallIntegerField(null=True)),
                ("slug", models.SlugField(max_length=120, unique=True)),
                ("first_slug", models.TextField(help_text="Its IIIF ids keep this one.")),
                (
                    "changed",
                    models.DateTimeField(
                        db_default=django.db.models.functions.datetime.Now(),
                        help_text="When anything that is shown of it last changed.",
                    ),
                ),
                ("title", models.TextField()),
                (
                    "lineage",
                    models.JSONField(default=list, help_text="The ids of its archive and series, outermost first."),
                ),
                ("reference", models.TextField(blank=True)),
                ("creator", models.TextField(blank=True)),
                ("place", models.TextField(blank=True)),
                ("language", models.TextField(blank=True)),
                ("kind", models.TextField(blank=True)),
                ("rights", models.TextField(blank=True)),
                ("credit", models.TextField(blank=True)),
                ("note", models.TextField(blank=True)),
                ("page_count", models.IntegerField(default=0)),
                (
                    "descriptions",
                    models.JSONField(default=dict, help_text="What each origin said; the fields come from this."),
                ),
                (
                    "structure",
                    models.JSONField(default=list, help_text="Its chapters or the like: label, page ids and parts."),
                ),
                ("identifier", models.TextField(blank=True, db_index=True)),
                ("location", models.TextField(blank=True, db_index=True, help_text="Where it was last loaded from.")),
                ("folder", models.TextField(blank=True, db_index=True)),
                (
                    "collection",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="sources",
                        to="search.collection",
                    ),
                ),
                ("rule", models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to="search.accessrule")),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="page",
            name="source",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="pages", to="search.source"
            ),
        ),
        migrations.CreateModel(
            name="FormerSlug",
            fields=[
                ("slug", models.SlugField(max_length=120, primary_key=True, serialize=False)),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="former_slugs", to="search.source"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Spelling",
            fields=[
                ("form", models.TextField(db_collation="C", primary_key=True, serialize=False)),
                ("key", models.TextField(db_collation="C")),
                ("pages", models.IntegerField(help_text="Roughly, on how many public pages it has been seen.")),
                ("source_id", models.BigIntegerField(help_text="One source that has it.")),
            ],
            options={
                "indexes": [
                    models.Index(django.db.models.functions.text.Length("key"), models.F("key"), name="key_starts"),
                    models.Index(
                        django.db.models.functions.text.Length("key"),
                        django.db.models.functions.text.Reverse("key"),
                        name="key_ends",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Work",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("page_id", models.BigIntegerField()),
                ("source_id", models.BigIntegerField()),
                ("stage", models.SmallIntegerField(choices=[(1, "Index"), (2, "Pyramid"), (3, "Align")])),
                ("version", models.IntegerField(help_text="The page's version when this was asked for.")),
                (
                    "withholds",
                    models.BooleanField(db_default=False, help_text="The page is not searched until this is done."),
                ),
                ("attempts", models.SmallIntegerField(db_default=0)),
                ("error", models.TextField(db_default="")),
                ("due", models.DateTimeField(db_default=django.db.models.functions.datetime.Now())),
                ("holder", models.IntegerField(help_text="The database session that is doing it.", null=True)),
                ("held_since", models.DateTimeField(null=True)),
            ],
            options={
                "indexes": [
                    models.Index(fields=["stage", "id"], name="search_work_stage_9a9350_idx"),
                    models.Index(condition=models.Q(("withholds", True)), fields=["source_id"], name="withheld"),
                ],
                "constraints": [models.UniqueConstraint(fields=("page_id", "stage"), name="once_a_stage")],
            },
        ),
        migrations.AddConstraint(
            model_name="collection",
            constraint=models.UniqueConstraint(fields=("parent", "name"), name="one_name", nulls_distinct=False),
        ),
        migrations.AddIndex(
            model_name="page",
            index=models.Index(fields=["source", "number"], name="search_page_source__e17f1b_idx"),
        ),
        migrations.AddIndex(
            model_name="page",
            index=models.Index(
                condition=models.Q(("scan_digest__isnull", False)), fields=["scan_digest"], name="scans"
            ),
        ),
    ]
