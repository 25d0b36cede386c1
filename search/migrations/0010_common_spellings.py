from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("search", "0009_finer_buckets")]
    operations = [
        # With the collation C, the primary key serves LIKE too.
        migrations.RunSQL("DROP INDEX IF EXISTS search_spelling_form_61585429_like"),
        migrations.AddField(
            "spelling",
            "is_common",
            models.GeneratedField(
                db_persist=True, expression=models.Q(("pages__gte", 16)), output_field=models.BooleanField()
            ),
        ),
        migrations.AlterField(
            "installation",
            "vocabulary_epoch",
            models.BigIntegerField(db_default=0, help_text="Changed with what must count at once."),
        ),
        migrations.AddIndex(
            "spelling", models.Index(condition=models.Q(("is_common", True)), fields=["form"], name="common_forms")
        ),
    ]
