from django.contrib import admin
from django.contrib.auth.models import Group

from indexer.models import MaskAct, Upload
from portal.admin.accounts import AccountAdmin, TokenAdmin
from portal.admin.acts import MaskActAdmin
from portal.admin.equivalences import EquivalenceAdmin
from portal.admin.groups import GroupAdmin
from portal.admin.sources import SourceAdmin
from portal.admin.uploads import UploadAdmin
from portal.models import Token, User
from search.models import Equivalence, Source

admin.site.register(User, AccountAdmin)
admin.site.register(Token, TokenAdmin)
admin.site.register(Source, SourceAdmin)
admin.site.register(Equivalence, EquivalenceAdmin)
admin.site.register(Upload, UploadAdmin)
admin.site.register(MaskAct, MaskActAdmin)
admin.site.unregister(Group)
admin.site.register(Group, GroupAdmin)
