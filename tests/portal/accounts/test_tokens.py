import pytest
from django.core.management import CommandError
from django.db import OperationalError
from django.test import Client

from portal.accounts import tokens
from portal.models import Token, User
from search.models import Page
from tests import files
from tests.driving import ingest, reader, run
from tests.portal.accounts.visiting import sign_in, visitor

SEARCH = "/api/v1/search?s=kanarifugl"


def token_of(name):
    return run("token", name).output.split()[-1]


def program(authorization):
    return Client(headers={"host": "127.0.0.1", "authorization": authorization})


@pytest.fixture
def closed(tmp_path, kari):
    ingest(
        files.write(tmp_path / "brev", {"1.xml": files.alto("kanarifugl"), "1.png": files.scan()}), "--access", "staff"
    )
    User.objects.update(is_staff=True)


def test_a_token_carries_its_owners_rights_as_they_are_now(closed):
    client = program(f"bearer {token_of('kari')}")
    image = f"/iiif/image/3/{Page.objects.get().public_id}/full/max/0/default.jpg"
    for address in ("/api/v1/sources/brev/pages/1", "/iiif/brev/manifest", image):
        answer = client.get(address)
        assert (answer.status_code, answer["Cache-Control"]) == (200, "private, no-cache")
        assert not answer.cookies
    assert client.get(SEARCH).json()["total"] == 1
    User.objects.update(is_staff=False)
    assert client.get(SEARCH).json()["total"] == 0
    User.objects.update(is_active=False)
    assert client.get(SEARCH).status_code == 401


def test_a_token_opens_no_page_and_no_form(closed):
    client = program(f"Bearer {token_of('kari')}")
    assert [client.get(address).status_code for address in ("/sources/brev/", "/admin/", "/account/")] == [
        404,
        302,
        302,
    ]


@pytest.mark.parametrize("header", ["Bearer ks_feil", "Bearer", "Bearer ", "Bearer blåbær"])
def test_a_bad_token_is_refused_in_json(header):
    answer = program(header).get("/iiif/collection")
    assert (answer.status_code, list(answer.json())) == (401, ["detail"])
    assert answer["WWW-Authenticate"].startswith("Bearer")


def test_a_proxys_own_password_is_ignored():
    assert program("Basic YTpi").get(SEARCH).status_code == 200


def test_an_outage_is_not_taken_for_a_bad_token(monkeypatch):
    def away(secret):
        raise OperationalError

    monkeypatch.setattr(tokens, "_owner_of", away)
    assert program("Bearer ks_noe").get(SEARCH).status_code == 503


def test_an_unknown_name_gets_an_account_with_no_password_and_no_rights():
    output = run("token", "robot").output
    robot, secret = User.objects.get(username="robot"), output.split()[-1]
    assert "no password and no rights" in output
    assert not any([robot.has_usable_password(), robot.is_member, robot.is_staff, robot.is_superuser])
    assert program(f"Bearer {secret}").get(SEARCH).status_code == 200
    assert secret[12:] not in str(Token.objects.values().get())


@pytest.mark.parametrize("name", ["", "to ord", "x" * 151, "kari"])
def test_an_impossible_name_or_a_closed_account_gets_no_token(name):
    User.objects.update(is_active=False)
    with pytest.raises(CommandError):
        run("token", name)


def test_only_its_owner_revokes_a_token_from_the_account_page():
    secret = token_of("kari")
    address = f"/account/tokens/{Token.objects.get().id}/revoke/"
    reader("member").post(address)
    assert program(f"Bearer {secret}").get(SEARCH).status_code == 200
    sign_in(browser := visitor())
    page = browser.get("/account/").text
    assert (address in page, "Last used" in page, secret in page) == (True, True, False)
    browser.post(address)
    assert program(f"Bearer {secret}").get(SEARCH).status_code == 401


def test_a_superuser_revokes_any_token_in_the_admin():
    secret = token_of("kari")
    address = f"/admin/portal/token/{Token.objects.get().id}/delete/"
    assert reader("staff").post(address, {"post": "yes"}).status_code == 403
    (browser := visitor()).force_login(User.objects.create_superuser("sjef"))
    assert secret[:9] in browser.get("/admin/portal/token/").text
    browser.post(address, {"post": "yes"})
    assert program(f"Bearer {secret}").get(SEARCH).status_code == 401
