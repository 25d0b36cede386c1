from django.urls import path

from portal.notebook.views import browsing, by_secret, choosing, leaving, lists, saving

urlpatterns = [
    path("notebook/", browsing.front, name="notebook"),
    path("notebook/save/", saving.search, name="notebook-save"),
    path("notebook/clip/<page_id:page_id>", saving.clipping, name="notebook-clip"),
    path("notebook/<int:entry_id>/", saving.change, name="notebook-entry"),
    path("notebook/<int:entry_id>/delete/", saving.delete, name="notebook-delete"),
    path("notebook/<int:entry_id>/hits/", browsing.hits, name="notebook-hits"),
    path("notebook/move/", lists.move, name="notebook-move"),
    path("notebook/lists/new/", lists.name, name="notebook-new-list"),
    path("notebook/lists/<int:list_id>/", lists.name, name="notebook-list"),
    path("notebook/lists/<int:list_id>/delete/", lists.delete, name="notebook-delete-list"),
    path("notebook/settings/", choosing.show, name="notebook-settings"),
    path("notebook/settings/switch/", choosing.switch, name="notebook-switch"),
    path("notebook/feed/<slug:secret>", by_secret.atom, name="notebook-feed"),
    path("notebook/confirm/<token>/", by_secret.confirm, name="notebook-confirm"),
    path("notebook/unsubscribe/<token>/", by_secret.unsubscribe, name="notebook-unsubscribe"),
    path("notebook/export/", leaving.export, name="notebook-export"),
    path("account/delete/", leaving.delete_account, name="delete-account"),
]
