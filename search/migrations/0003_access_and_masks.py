import django.contrib.postgres.fields
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        ("search", "0002_rules_and_storage"),
    ]

    operations = [
        migrations.AddField(
            model_name="accessrule",
            name="group",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="auth.group"
            ),
        ),
        migrations.AddField(
            model_name="accessrule",
            name="opens",
            field=models.DateField(help_text="From this day, everyone passes.", null=True),
        ),
        migrations.AddField(
            model_name="accessrule",
            name="within",
            field=models.ForeignKey(
                help_text="A page's reader must pass its source's too.",
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="search.accessrule",
            ),
        ),
        migrations.AddField(
            model_name="page",
            name="blackouts",
            field=models.BinaryField(help_text="The boxes to paint over its scan, if it has any masks.", null=True),
        ),
        migrations.AddField(
            model_name="page",
            name="own_rule",
            field=models.ForeignKey(
                db_index=False,
                help_text="Beyond its source's.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="search.accessrule",
            ),
        ),
        migrations.AddField(
            model_name="source",
            name="restricted",
            field=models.TextField(db_default="", default="", help_text="The page ranges that were last applied."),
        ),
        migrations.AddField(
            model_name="spelling",
            name="rules",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.BigIntegerField(),
                help_text="Those of the closed pages that have it.",
                null=True,
                size=None,
            ),
        ),
        migrations.AlterField(
            model_name="accessrule",
            name="audience",
            field=models.CharField(
                choices=[("public", "Public"), ("members", "Members"), ("group", "Group"), ("staff", "Staff")]
            ),
        ),
        migrations.AddIndex(
            model_name="page",
            index=models.Index(
                condition=models.Q(("own_rule__isnull", False)), fields=["source", "own_rule"], name="restricted"
            ),
        ),
        migrations.AddConstraint(
            model_name="accessrule",
            constraint=models.UniqueConstraint(
                fields=("audience", "group", "opens", "within"), name="one_rule", nulls_distinct=False
            ),
        ),
    ]
