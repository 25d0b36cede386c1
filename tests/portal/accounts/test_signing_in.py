import re

import pytest

from tests.driving import reader
from tests.portal.accounts.visiting import PASSWORD, is_signed_in, let_pass, sign_in, visitor


def guess(browser, name="kari", times=5):
    return [sign_in(browser, name, "feil").status_code for _ in range(times)]


def test_after_five_guesses_even_the_right_password_must_wait_five_minutes():
    browser = visitor()
    assert guess(browser, times=6) == [200] * 5 + [429]
    let_pass(minutes=4)
    assert "Wait 5 minutes" in sign_in(browser).text
    assert not is_signed_in(browser)
    let_pass(minutes=1)
    sign_in(browser)
    assert is_signed_in(browser)


def test_the_answers_do_not_tell_whether_an_account_exists(kari):
    def answers(name):
        pages = [sign_in(visitor(len(name)), name, "feil") for _ in range(6)]
        return [(page.status_code, re.sub(r'value="[^"]*"', "", page.text)) for page in pages]

    assert answers("kari") == answers("ingen")


def test_one_stranger_cannot_keep_the_owner_out():
    guess(visitor(2), times=40)
    assert sign_in(visitor(1)).status_code == 302


def test_many_strangers_are_stopped_but_the_owners_own_browser_is_not():
    own = visitor(1)
    sign_in(own)
    own.post("/sign-out/")
    assert [guess(visitor(number), times=1)[0] for number in range(2, 18)] == [200] * 15 + [429]
    assert sign_in(own).status_code == 302


def test_a_known_browser_is_limited_too_and_is_known_for_one_name_only():
    own = visitor(1)
    sign_in(own)
    assert guess(own, times=6) == [200] * 5 + [429]
    for number in range(2, 5):
        guess(visitor(number), "ola")
    assert guess(own, "ola", 1) == [429]


def test_one_address_cannot_try_name_after_name():
    assert [guess(visitor(), f"navn{number}", 1)[0] for number in range(31)] == [200] * 30 + [429]


def test_a_full_reading_room_can_sign_in():
    assert {sign_in(visitor()).status_code for _ in range(35)} == {302}


def test_a_name_in_other_letters_shares_its_limit():
    guess(visitor())
    assert sign_in(visitor(), " ｋari ").status_code == 429


@pytest.mark.parametrize("name", ["", "a\0b", "x" * 5000])
def test_an_impossible_name_is_refused_in_words(name):
    assert 'role="alert"' in sign_in(visitor(), name).text


def test_the_admin_has_no_way_in_of_its_own(kari):
    kari.is_staff = True
    kari.save()
    browser = visitor()
    assert browser.get("/admin/search/", follow=True).redirect_chain[-1][0] == "/sign-in/?next=%2Fadmin%2Fsearch%2F"
    browser.post("/admin/login/", {"username": "kari", "password": PASSWORD})
    assert not is_signed_in(browser)
    assert reader("staff").get("/admin/password_change/").url == "/account/password/"


@pytest.mark.parametrize(
    ("came_from", "goes_to"),
    [("/sources/", "http://127.0.0.1/sources/"), ("/account/reset/sent/", ""), (".example.org/", "")],
)
def test_signing_in_leads_back_to_the_page_being_read(came_from, goes_to):
    page = visitor().get("/sign-in/", headers={"referer": f"http://127.0.0.1{came_from}"})
    assert "".join(re.findall('name="next" value="(.*?)"', page.text)) == goes_to


@pytest.mark.parametrize("address", ["/sign-out/", "/admin/logout/"])
def test_either_way_out_clears_the_browsers_cache(address):
    browser = reader("staff")
    assert '"cache"' in browser.post(address)["Clear-Site-Data"]
    assert not is_signed_in(browser)
