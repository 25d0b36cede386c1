"""Lets readers make their own accounts, where the operator allows it."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.forms import UserCreationForm, UsernameField
from django.contrib.auth.views import RedirectURLMixin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.decorators import method_decorator
from django.utils.translation import gettext_lazy as _
from django.views.decorators.debug import sensitive_post_parameters

from portal.accounts.pages import PASSWORD_ADVICE, AdvisesOnFirstField, FormPage
from portal.accounts.signing_in import remember_browser
from portal.accounts.throttling import admit
from portal.models import User


class _RegistrationForm(AdvisesOnFirstField, UserCreationForm[User]):
    class Meta:
        model = User
        fields = ["username", "email"]
        field_classes = {"username": UsernameField}
        error_messages = {"username": {"unique": _("That name is taken. Choose another.")}}


@method_decorator(sensitive_post_parameters(), name="dispatch")
class Register(RedirectURLMixin, FormPage):
    next_page = "account"
    template_name = "accounts/register.html"
    form_class = _RegistrationForm
    wording = {
        "username": (_("User name"), _("Letters and digits, with no spaces.")),
        "email": (_("Email address (optional)"), _("Used if you forget your password, and for mail that you ask for.")),
        "password1": (_("Password"), PASSWORD_ADVICE),
        "password2": (_("The password again"), ""),
    }

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if settings.REGISTRATION == "closed":
            return render(request, "accounts/register_closed.html", status=403)
        return super().dispatch(request, *args, **kwargs)

    def get_context_data(self, **given: Any) -> dict[str, Any]:
        return super().get_context_data(**given, makes_members=settings.REGISTRATION == "members")

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        # Failed tries count too, as each can tell that a name is taken.
        if not admit(request, "register", most=10, seconds=3600):
            return self.refuse(self.get_form(), minutes=60)
        return super().post(request, *args, **kwargs)

    def form_valid(self, form: _RegistrationForm) -> HttpResponse:
        form.instance.is_member = settings.REGISTRATION == "members"
        user = form.save()
        login(self.request, user)
        if not self.get_redirect_url():
            messages.success(self.request, _("Your account is made, and you are signed in."))
        response = redirect(self.get_success_url())
        remember_browser(response, user.username)
        return response
