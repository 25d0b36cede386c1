from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("indexer", "0005_labels"),
    ]

    operations = [
        migrations.AddField(
            model_name="correctedpage",
            name="masks",
            field=models.JSONField(default=list, help_text="While it waits, the fields of its page's masks."),
        ),
    ]
