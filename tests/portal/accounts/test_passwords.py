import logging
import re
import threading

import pytest
from django.conf import settings
from django.core import mail
from django.test import override_settings

from tests.portal.accounts.visiting import NEW_PASSWORD, PASSWORD, is_signed_in, sign_in, visitor

TWICE = {"new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD}


@pytest.fixture
def outbox():
    mail.outbox = []
    with override_settings(
        SENDS_MAIL=True, MAILERS={"default": {"BACKEND": "django.core.mail.backends.locmem.EmailBackend"}}
    ):
        yield mail.outbox


def ask(address="kari@example.org", number=1):
    response = visitor(number).post("/account/reset/", {"email": address}, headers={"host": "localhost"})
    for thread in threading.enumerate():
        if thread.name == "reset mail":
            thread.join()
    return response.status_code, response.get("Location")


def link_in(letter):
    return re.search(rf"{settings.BASE_URL}(/account/\S+)", letter.body)[1]


def test_a_mailed_link_sets_a_password_once_and_signs_others_out(outbox):
    browser, elsewhere = visitor(), visitor(2)
    sign_in(elsewhere)
    ask("KARI@example.org")
    [letter] = outbox
    assert letter.to == ["kari@example.org"]
    assert "Your password is changed" in browser.post(browser.get(link_in(letter)).url, TWICE, follow=True).text
    assert not is_signed_in(elsewhere)
    assert "no longer works" in visitor().get(link_in(letter), follow=True).text
    assert sign_in(visitor(), password=NEW_PASSWORD).status_code == 302


def test_one_inbox_gets_three_letters_an_hour_and_the_page_tells_nothing(outbox):
    assert {ask(number=number) for number in range(5)} == {ask("ingen@example.org")} == {(302, "/account/reset/sent/")}
    assert len(outbox) == 3


def test_one_address_cannot_ask_without_end(outbox):
    assert [ask(f"{number}@example.org")[0] for number in range(11)] == [302] * 10 + [429]


def test_with_no_mail_server_the_reader_is_sent_to_the_archive():
    for page in (visitor().get("/account/reset/"), visitor().post("/account/reset/", {"email": "kari@example.org"})):
        assert "Ask the archive for a new password" in page.text


def test_a_failed_request_for_a_link_does_not_put_it_in_the_log(outbox, caplog):
    ask()
    link = link_in(outbox[0])
    assert visitor(enforce_csrf_checks=True).post(link).status_code == 403
    [handler] = [one for one in logging.getLogger().handlers if one.name == "stderr"]
    logged = "".join(map(handler.format, caplog.records))
    assert "/account/reset/" in logged
    assert link.split("/")[-2] not in logged


def test_changing_a_password_needs_the_present_one():
    sign_in(browser := visitor())
    assert "entered incorrectly" in browser.post("/account/password/", {"old_password": "feil", **TWICE}).text
    done = browser.post("/account/password/", {"old_password": PASSWORD, **TWICE}, follow=True)
    assert "Your password is changed" in done.text
    assert sign_in(visitor(), password=NEW_PASSWORD).status_code == 302


def test_the_present_password_cannot_be_guessed_at():
    sign_in(browser := visitor())
    pages = [browser.post("/account/password/", {"old_password": "feil", **TWICE}) for _ in range(11)]
    assert [page.status_code for page in pages] == [200] * 10 + [429]
    assert "entered incorrectly" not in pages[-1].text


def test_a_weak_password_is_refused_beside_the_field_to_change():
    sign_in(browser := visitor())
    weak = {"old_password": PASSWORD, "new_password1": "kort", "new_password2": "kort"}
    assert re.search('id="id_new_password1_error"><li>[^<]*too short', browser.post("/account/password/", weak).text)
