from django.urls import path
from django.views.generic import RedirectView, TemplateView

from portal.accounts import overview, passwords, registering, signing_in

urlpatterns = [
    path("sign-in/", signing_in.SignIn.as_view(), name="sign-in"),
    path("sign-out/", signing_in.SignOut.as_view(), name="sign-out"),
    path("account/", overview.show, name="account"),
    path("account/new/", registering.Register.as_view(), name="register"),
    path("account/password/", passwords.Change.as_view(), name="change-password"),
    path("account/reset/", passwords.Reset.as_view(), name="reset"),
    path("account/reset/sent/", TemplateView.as_view(template_name="accounts/reset_sent.html"), name="reset-sent"),
    path("account/reset/<uidb64>/<token>/", passwords.ChooseNew.as_view(), name="choose-password"),
    path("account/tokens/<int:token_id>/revoke/", overview.revoke, name="revoke-token"),
    # These hide the admin's own, which neither throttle nor clear the browser's cache.
    path("admin/login/", signing_in.from_the_admin),
    path("admin/logout/", signing_in.SignOut.as_view()),
    path("admin/password_change/", RedirectView.as_view(pattern_name="change-password")),
]
