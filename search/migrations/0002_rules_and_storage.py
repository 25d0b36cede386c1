from django.db import migrations

# Packed numbers hardly compress, and a search reads twenty such rows: keep them plain, and inline where they fit.
STORAGE = """
    ALTER TABLE search_text ALTER packed SET STORAGE EXTERNAL, ALTER tokens SET STORAGE EXTERNAL,
        SET (toast_tuple_target = 8160);
    ALTER TABLE search_delivery ALTER compressed SET STORAGE EXTERNAL;
    ALTER TABLE search_work SET (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000);
"""
EXTENSIONS = "CREATE EXTENSION IF NOT EXISTS fuzzystrmatch"
ROWS = """
    INSERT INTO search_accessrule (audience) VALUES ('public'), ('members'), ('staff');
    INSERT INTO search_installation (id, tokens_version) VALUES ((random() * 2 ^ 52)::bigint, 0);
"""


class Migration(migrations.Migration):
    dependencies = [("search", "0001_initial")]
    operations = [migrations.RunSQL(STORAGE), migrations.RunSQL(EXTENSIONS), migrations.RunSQL(ROWS)]
