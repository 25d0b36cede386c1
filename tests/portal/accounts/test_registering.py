import pytest
from django.test import override_settings

from portal.models import User
from tests.portal.accounts.visiting import PASSWORD, is_signed_in, visitor


def register(browser, name="ola", **more):
    return browser.post("/account/new/", {"username": name, "password1": PASSWORD, "password2": PASSWORD, **more})


def test_registration_is_closed_by_default():
    assert register(visitor()).status_code == 403
    assert not User.objects.filter(username="ola").exists()
    assert "Make an account" not in visitor().get("/sign-in/").text


@pytest.mark.parametrize(("choice", "is_member"), [("open", False), ("members", True)])
def test_a_new_account_gets_only_what_the_operator_chose(choice, is_member):
    with override_settings(REGISTRATION=choice):
        register(browser := visitor(), is_member="on", is_staff="on", is_superuser="on")
    assert is_signed_in(browser)
    ola = User.objects.get(username="ola")
    assert (ola.is_member, ola.is_staff, ola.is_superuser) == (is_member, False, False)


@override_settings(REGISTRATION="open")
def test_names_cannot_be_taken_twice_or_tried_without_end():
    pages = [register(visitor(), "Kari") for _ in range(11)]
    assert ["That name is taken" in page.text for page in pages] == [True] * 10 + [False]
    assert pages[-1].status_code == 429
