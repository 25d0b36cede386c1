from datetime import date, timedelta

import pytest
from django.contrib.auth.models import Group
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection

from indexer import access
from indexer.describing import fields, terms, toml_file
from indexer.limits import Refusal
from indexer.loading.gathering import Options
from indexer.loading.run import Ingest
from indexer.report import Report
from indexer.work import draining, opening
from portal.models import User
from search import expunging, searching
from search.models import AccessRule, Change, Source, Spelling
from tests import files
from tests.driving import found, ingest, page, reader, run, search

pytestmark = pytest.mark.usefixtures("archive")


@pytest.fixture
def book(tmp_path):
    return files.write(tmp_path / "bok", {f"{n}0.xml": files.alto(f"side blad{n}") for n in range(1, 6)})


def in_group(name, *groups, is_member=True):
    browser = reader(name)
    User.objects.filter(username=name).update(is_member=is_member)
    User.objects.get(username=name).groups.set(Group.objects.filter(name__in=groups))
    return browser


def seen(browser=None):
    """The leaves that are found, which must be those in the manifest too."""
    results = search("side", by=browser, sort="source")["results"]
    manifest = (browser or reader()).get("/iiif/bok/manifest")
    canvases = [one["id"][-16:] for one in manifest.json()["items"]] if manifest.status_code == 200 else []
    assert canvases == [one["id"] for one in results]
    return "".join(one["hits"][0]["after"][-1] for one in results)


def edit(**changes):
    staff, address = reader("staff"), f"/admin/search/source/{Source.objects.get().id}/change/"
    shown = {name: value or "" for name, value in staff.get(address).context_data["adminform"].form.initial.items()}
    return staff.post(
        address, shown | {f"initial-{name}": value for name, value in shown.items()} | changes, follow=True
    )


@pytest.mark.parametrize(
    ("given", "stored"),
    [
        ({"tilgang": "Gruppe: Forskere i Bergen"}, {"access": "group Forskere i Bergen"}),
        ({"access": "Ansatte til 31.1.2050"}, {"access": "staff until 2050-01-31"}),
        ({"access": "members", "åpnes": date(2050, 1, 31)}, {"access": "members until 2050-01-31"}),
        ({"restricted": "12, 3 – 7; 20 members"}, {"restricted": "3-7, 12: staff; 20: members"}),
        ({"restricted": 4}, {"restricted": "4: staff"}),
    ],
)
def test_access_is_read_as_people_write_it(given, stored):
    assert fields.checked(given) == stored == fields.checked(stored)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"access": "group"}, "a group's name"),
        ({"access": "staff and friends"}, "is not one of"),
        ({"access": "staff until 2050"}, "write it as"),
        ({"access": "staff until 31.02.2050"}, "not a day in the calendar"),
        ({"access": "public", "opens": "2050-01-01"}, "cannot open later"),
        ({"opens": "2050-01-01"}, "needs the access"),
        ({"restricted": "7-3"}, "runs upwards"),
        ({"restricted": "3-7; 5: members"}, "named twice"),
        ({"restricted": "3: public"}, "more open"),
        ({"restricted": "de siste"}, "does not name pages"),
    ],
)
def test_access_that_is_unclear_is_refused(given, cause):
    with pytest.raises(Refusal, match=cause):
        fields.checked(given)


def test_several_folders_let_in_no_one_whom_one_keeps_out():
    assert (
        terms.strictest(["public", "group A until 2050-01-01", "group A until 2060-01-01"])
        == "group A until 2060-01-01"
    )
    assert terms.strictest(["members until 2050-01-01", "group A"]) == "staff"


def test_a_group_sees_its_source_from_the_moment_of_joining_to_that_of_leaving(book):
    assert "for Forskere only" in ingest(book, "--access", "group Forskere")
    assert (seen(), seen(reader("member")), seen(reader("staff"))) == ("", "", "12345")
    assert seen(in_group("kari", "Forskere", is_member=False)) == "12345"
    assert seen(in_group("kari")) == ""


def test_an_account_that_is_not_a_member_sees_what_the_public_does(book):
    ingest(book, "--access", "members")
    assert seen(in_group("ny", is_member=False)) == ""


def test_a_page_is_for_those_who_pass_both_its_rule_and_its_source_s(book):
    ingest(book, "--access", "group A", "--restricted", "1-2: group B; 5")
    assert [seen(in_group("kari", *groups)) for groups in ("A", "B", "AB")] == ["34", "", "1234"]
    ingest(book, "--access", "public")
    assert [seen(), seen(in_group("kari", "B"))] == ["34", "1234"]
    assert "2 pages" in reader().get("/sources/").text and "of 4" in reader().get("/sources/bok/3/").text
    ingest(book, "--restricted", "none")
    assert seen() == "12345"


def test_closed_pages_stay_closed_as_others_come_between(book):
    ingest(book, "--restricted", "3-4")
    ingest(files.write(book, {"05.xml": files.alto("side blad0"), "35.xml": files.alto("side blad7")}))
    assert seen(reader("staff")) == "0123745"
    assert seen() == "0125"
    assert terms.written_ranges(access.ranges_of(Source.objects.get())) == "4-6: staff"


def test_no_closed_page_is_open_for_a_moment_of_its_load(book, monkeypatch):
    monkeypatch.setattr(access, "settle", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        ingest(book, "--restricted", "2")
    connection.close()  # As when the process dies, which frees its work.
    draining.until_searchable()
    assert seen() == ""
    monkeypatch.undo()
    ingest(book)
    assert seen() == "1345"


def test_a_source_whose_every_page_is_closed_is_not_there(book):
    assert "past its last" in ingest(book, "--restricted", "1-9")
    assert reader().get("/sources/bok/").status_code == 404
    assert not Change.objects.exists()


@pytest.mark.parametrize(("flag", "before"), [("--access", ""), ("--restricted", "345")])
def test_it_opens_on_its_day_and_harvesters_are_told(book, flag, before):
    ingest(book, flag, f"{'1-2: ' * bool(before)}staff until {date.today() + timedelta(2)}")
    opening.open_what_is_due()
    assert seen() == before
    told = Change.objects.count()
    AccessRule.objects.exclude(opens=None).exclude(opens=date.max).update(opens=date(2020, 1, 1))
    Source.objects.update(descriptions={"flags": {"access": "staff until 2020-01-01"}} if not before else {})
    assert search("side")["total"] == 5
    opening.open_what_is_due()
    draining.until_searchable()
    opening.open_what_is_due()
    assert (seen(), Change.objects.count()) == ("12345", told + 1)
    assert not AccessRule.objects.filter(opens=date(2020, 1, 1)).exists()


def test_closing_again_does_not_meet_the_old_day(book):
    ingest(book, "--access", "staff", "--opens", "2020-01-01")
    assert seen() == "12345"
    ingest(book, "--access", "staff")
    assert seen() == ""


def test_the_admin_closes_pages_at_once_and_a_reload_leaves_them_so(book):
    ingest(book)
    edit(restricted="2-3: members")
    assert seen() == "145"
    ingest(book, "--restricted", "5")
    assert (seen(), seen(reader("member"))) == ("145", "12345")
    assert "count from 1 to 5" in edit(restricted="9").text
    assert "That day has come" in edit(access="staff", opens="2020-01-01").text
    edit(access="staff", opens="2999-01-01", restricted="")
    assert (seen(), str(Source.objects.get().rule)) == ("", "Staff only until 1 January 2999")


def test_closing_says_that_another_server_s_images_stay_open(other_archive):
    address = other_archive.manifest("bok", ["side"])
    assert "stay open there" not in ingest(address)
    assert "stay open there" in edit(restricted="1").text
    assert "stay open there" in ingest(address, "--access", "members")


def test_words_that_a_member_may_not_see_do_not_use_up_the_member_s_limits(book, tmp_path, monkeypatch):
    monkeypatch.setattr(searching, "MOST_OF_A_PATTERN", 5)
    ingest(book, "--access", "members")
    other = files.write(tmp_path / "journal", {"1.xml": files.alto("blad0 blad00 blad01")})
    for audience, is_cut_off in (("staff", False), ("members", True), ("staff", False)):
        ingest(other, "--access", audience)
        assert ("more spellings than" in reader("member").get("/?s=blad*").text) == is_cut_off
    assert len(found("blad*", by=reader("member"))) == 5
    assert Spelling.objects.filter(form="blad00").exists()


def test_closed_pages_do_not_sway_the_order_of_open_ones(tmp_path):
    ingest(
        files.write(tmp_path / "a", {"1.xml": files.alto("ku ku ku hest"), "2.xml": files.alto("ku hest hest hest")})
    )
    orders = []
    for word in ("ku", "hest"):
        closed = {f"{n}.xml": files.alto(f"{word} {n}") for n in range(20)}
        ingest(files.write(tmp_path / "b", closed), "--access", "staff")
        expunging.merge_away()
        orders.append([one["page"] for one in search("ku OR hest", exact=1)["results"]])
    assert orders[0] == orders[1]


@pytest.mark.parametrize(("column", "value", "left"), [("restricted", "2-3", "145"), ("access", "staff", "")])
def test_a_later_sheet_that_says_nothing_of_access_opens_nothing(book, tmp_path, column, value, left):
    files.write(book, {"source.toml": 'access = "public"'})
    files.write(tmp_path, {"a.csv": f"folder,{column}\nbok,{value}", "b.csv": "folder,title\nbok,Journal"})
    for sheet in ("a.csv", "b.csv"):
        ingest(book, "--sheet", tmp_path / sheet)
        assert seen() == left


def test_a_source_toml_that_no_longer_names_pages_frees_none(book):
    for text, left in (('restricted = "2"', "1345"), ('title = "Journal"', "1345"), ('restricted = "none"', "12345")):
        ingest(files.write(book, {"source.toml": text}))
        assert seen() == left


def test_an_edit_before_a_load_has_ended_does_not_read_its_page_numbers_too_soon(book, monkeypatch):
    ingest(book)
    monkeypatch.setattr(access, "settle", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        ingest(files.write(book, {"05.xml": files.alto("side blad0")}), "--restricted", "1")
    connection.close()
    monkeypatch.undo()
    edit(title="Journal")
    draining.until_searchable()
    assert "0" not in seen()
    ingest(book)
    assert seen() == "12345"


def test_the_admin_can_name_the_same_numbers_after_pages_have_moved(book):
    ingest(book, "--restricted", "2")
    ingest(files.write(book, {"05.xml": files.alto("side blad0")}))
    edit(restricted="2")
    draining.until_searchable()
    assert seen() == "02345"


def renumbered(book, leaves, *, has_scans=False):
    for number, leaf in enumerate(leaves, 1):
        files.write(book, {f"{number}0.xml": files.alto(f"side blad{leaf}\nskrevet paa Vik i Sogn")})
        if has_scans:
            files.write(book, {f"{number}0.png": files.scan("x" * (int(leaf) + 1))})
    return book


def test_a_closed_page_is_known_by_its_scan_when_it_is_renumbered_and_read_anew(book):
    ingest(renumbered(book, "12345", has_scans=True), "--restricted", "3")
    closed = page("bok", 3)["id"]
    ingest(files.write(renumbered(book, "120345", has_scans=True), {"40.xml": files.alto("side blad3\nrettet")}))
    assert page("bok", 4)["id"] == closed
    assert (found("blad3", exact=1), found("blad4", exact=1)) == ([], [("bok", 5)])


@pytest.mark.parametrize("leaves", ["012345", "120345"])
def test_new_pages_are_for_staff_when_a_closed_one_is_renumbered_and_corrected(book, leaves):
    ingest(renumbered(book, "12345"), "--restricted", "3")
    files.write(renumbered(book, leaves), {"40.xml": files.alto("side blad3\nrettet")})
    assert "may be a closed page" in ingest(book, "--prune")
    assert found("blad3", exact=1) == []


def test_they_are_so_too_when_that_load_is_interrupted_and_run_again(book):
    ingest(renumbered(book, "12345"), "--restricted", "3")
    files.write(renumbered(book, "012345"), {"40.xml": files.alto("side blad3\nrettet")})
    with pytest.raises(KeyboardInterrupt):
        Ingest(Options(prunes=True), InterruptedReport()).run([str(book)])
    assert "its load has not ended" in run("status").output
    assert "may be a closed page" in ingest(book, "--prune")
    assert found("blad3", exact=1) == []
    assert "its load has not ended" not in run("status").output


class InterruptedReport(Report):
    def show_progress(self):
        if self.done:  # A batch is stored.
            raise KeyboardInterrupt


def test_a_page_between_two_closed_ones_is_as_closed_as_both(book):
    ingest(book, "--restricted", "3: members; 4: staff")
    ingest(files.write(book, {"05.xml": files.alto("side blad0"), "35.xml": files.alto("side blad7")}))
    assert "7" not in seen(reader("member"))


def test_a_new_source_from_the_place_of_one_with_closed_pages_is_closed(book):
    ingest(book, "--restricted", "3")
    assert "closed like bok" in ingest(book, "--split", r"([12]|[345])0")
    assert found("blad3", exact=1) == []


def test_folders_are_not_joined_while_a_later_one_names_its_own_pages(book, tmp_path):
    second = files.write(tmp_path / "del2", {"1.xml": files.alto("side blad6"), "source.toml": 'restricted = "1"'})
    assert "numbers change" in ingest(book, second, "--slug", "bok", status=1)
    assert not Source.objects.exists()
    ingest(book, second, "--slug", "bok", "--restricted", "6")
    assert seen() == "12345"


def test_one_folder_s_row_does_not_open_another_that_it_is_joined_with(book, tmp_path):
    second = files.write(tmp_path / "del2", {"1.xml": files.alto("side blad6"), "source.toml": 'access = "staff"'})
    files.write(tmp_path, {"a.csv": "folder,access\nbok,public"})
    ingest(book, second, "--slug", "bok", "--sheet", tmp_path / "a.csv")
    assert seen() == ""


def test_a_day_of_opening_alone_is_refused_in_the_admin_and_on_an_upload(book):
    ingest(book)
    assert "it would be public now" in edit(opens="2999-01-01").text
    sent = {"file": SimpleUploadedFile("1.xml", files.alto("journal").encode()), "opens": "2999-01-01"}
    assert "it would be public now" in reader("staff").post("/admin/indexer/upload/add/", sent).text
    edit(access="staff", opens="2999-01-01")
    edit(access="public")
    assert Source.objects.get().rule.is_public


def test_one_of_several_folders_that_is_loaded_again_opens_none_of_the_others(book, tmp_path):
    second = files.write(tmp_path / "del2", {"1.xml": files.alto("side blad6"), "source.toml": 'access = "members"'})
    ingest(files.write(book, {"source.toml": 'access = "public"\nrestricted = "2"'}), second, "--slug", "bok")
    ingest(book, "--slug", "bok")
    assert seen() == ""
    files.write(second, {"source.toml": 'restricted = "1"'})
    assert "NOT used" in ingest(second, "--slug", "bok")
    assert seen(reader("member")) == "13456"


def test_a_sheet_alone_says_when_it_has_closed_nothing(book, tmp_path):
    ingest(book, "--restricted", "1")
    files.write(tmp_path, {"a.csv": "folder,restricted\nbok,2"})
    assert "Not used" in ingest("--sheet", tmp_path / "a.csv")


def test_two_descriptions_of_one_source_that_close_different_pages_are_refused(tmp_path):
    files.write(tmp_path, {f"{n}/source.toml": f'restricted = "{n}"' for n in (1, 2)})
    with pytest.raises(Refusal, match="closes other pages"):
        toml_file.read((), [str(tmp_path / f"{n}/source.toml") for n in (1, 2)])
