"""Changing a password, and getting a new one by mail."""

from functools import partial
from threading import Thread
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import views
from django.contrib.auth.forms import PasswordChangeForm, PasswordResetForm, SetPasswordForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse, reverse_lazy
from django.utils.translation import get_language, override
from django.utils.translation import gettext_lazy as _

from portal.accounts.pages import PASSWORD_ADVICE, AdvisesOnFirstField, FormPage, Wording
from portal.accounts.signing_in import remember_browser
from portal.accounts.throttling import Limit, admit
from portal.branding.looks import branding_of

_HOUR = 3600
_NEW_PASSWORD: Wording = {
    "new_password1": (_("New password"), PASSWORD_ADVICE),
    "new_password2": (_("The new password again"), ""),
}


class _ChangeForm(AdvisesOnFirstField, PasswordChangeForm):
    pass


class _ChoiceForm(AdvisesOnFirstField, SetPasswordForm):  # type: ignore[type-arg]
    pass


class Change(FormPage, views.PasswordChangeView):
    template_name = "accounts/change_password.html"
    form_class = _ChangeForm
    success_url = reverse_lazy("account")
    wording = {"old_password": (_("Present password"), ""), **_NEW_PASSWORD}

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        # Whoever finds a browser left signed in could guess at the password here.
        if not Limit(("change password", request.user.get_username()), 10, 5 * 60).admit():
            return self.refuse(self.get_form(), minutes=5)
        return super().post(request, *args, **kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        messages.success(self.request, _("Your password is changed."))
        return super().form_valid(form)


class _ResetForm(PasswordResetForm):
    def send_mail(self, *args: Any, **kwargs: Any) -> None:
        """Waiting for the mail server would show which addresses have an account."""
        subject, body, context, *rest = args
        path = reverse("choose-password", args=[context["uid"], context["token"]]).removeprefix(settings.SUB_PATH)
        send = partial(super().send_mail, subject, body, context | {"path": path}, *rest, **kwargs)
        Thread(target=override(get_language())(send), name="reset mail").start()


class Reset(FormPage, views.PasswordResetView):
    template_name = "accounts/reset.html"
    subject_template_name = "accounts/reset_subject.txt"
    email_template_name = "accounts/reset_mail.txt"
    form_class = _ResetForm
    success_url = reverse_lazy("reset-sent")
    wording = {"email": (_("Email address"), "")}

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if not settings.SENDS_MAIL:
            return render(request, "accounts/reset_without_mail.html")
        return super().dispatch(request, *args, **kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        if not admit(self.request, "reset from", most=10, seconds=_HOUR):
            return self.refuse(form, minutes=60)
        # The links already sent still work, so a stranger who uses up this limit keeps no one out.
        if not Limit(("reset for", form.cleaned_data["email"].casefold()), 3, _HOUR).admit():
            return redirect(self.get_success_url())
        self.extra_email_context = {"base": settings.BASE_URL, "site": branding_of(self.request).name}
        return super().form_valid(form)


class ChooseNew(FormPage, views.PasswordResetConfirmView):
    template_name = "accounts/choose_password.html"
    form_class = _ChoiceForm
    success_url = reverse_lazy("account")
    post_reset_login = True
    wording = _NEW_PASSWORD

    def form_valid(self, form: Any) -> HttpResponse:
        response = super().form_valid(form)
        remember_browser(response, form.user.get_username())
        messages.success(self.request, _("Your password is changed, and you are signed in."))
        return response
