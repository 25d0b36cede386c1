from django.contrib import admin
from django.contrib.auth.admin import UserAdmin

from indexer.models import Upload
from portal.admin.equivalences import EquivalenceAdmin
from portal.admin.sources import SourceAdmin
from portal.admin.uploads import UploadAdmin
from portal.models import User
from search.models import Equivalence, Source

admin.site.register(User, UserAdmin)
admin.site.register(Source, SourceAdmin)
admin.site.register(Equivalence, EquivalenceAdmin)
admin.site.register(Upload, UploadAdmin)
