from django.db import migrations

# In MessagePack, 92 begins an array of two and 94 one of four. The version, 1, stands first in it.
VERSIONS = r"""
    UPDATE search_page SET blackouts = '\x9201'::bytea || blackouts WHERE blackouts IS NOT NULL;
    UPDATE search_tablepage SET carry = '\x9201'::bytea || carry WHERE carry <> '';
    UPDATE indexer_analysis SET entities = '\x9201'::bytea || entities;
    UPDATE search_text SET outline = '\x9401'::bytea || substr(outline, 2) WHERE outline IS NOT NULL;
"""


class Migration(migrations.Migration):
    dependencies = [("indexer", "0006_waiting_masks"), ("search", "0007_labels")]
    operations = [migrations.RunSQL(VERSIONS)]
