import json
import threading
from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from portal.answers import answering, conversations
from portal.answers.models import Conversation, Turn
from portal.branding.models import HelpPage
from tests import files
from tests.browsing import audit
from tests.driving import reader, run
from tests.portal.answers.asking import FIRE, again, ask
from tests.portal.answers.scripted import answers, model, searches

BURNED = ("Det var 14 gårder som brant ned.", "fjorten Gaarde bleve lagte i Aske")
SCHOOL = "Kunne barna lese og skrive?"


def test_with_no_model_it_quotes_or_does_not_know_or_asks_back(bygd):
    answer = ask()
    assert (answer["kind"], answer["fallback"], answer["machine_made"]) == ("passages", False, True)
    assert [(one["number"], one["page"]) for one in answer["citations"]] == [(1, 1)]
    unknown = ask("Hvem vant fotballkampen mot Brasil?")
    assert (unknown["citations"], unknown["answer"][:13]) == ([], "I do not know")
    assert ask("Hva er det?")["kind"] == "unclear"
    assert ask(filters={"periodFrom": 1900})["kind"] == "unknown"


@pytest.mark.parametrize(
    "call",
    [
        {"question": ""},
        {"question": "?"},
        {"question": "x" * 501},
        {"question": None},
        {"revise": 2},
        {"filters": {"periodTo": "x"}},
        {"filters": {"period_to": 1900}},
    ],
)
def test_a_bad_call_is_explained_and_stores_nothing(bygd, call):
    before = Conversation.objects.count()
    assert ask(**call, status=400)["detail"].endswith(".")
    assert Conversation.objects.count() == before


def test_what_cannot_be_stored_is_left_out(bygd):
    odd = "\0\ud800"
    answer = ask(FIRE + odd, filters={"kind": f"avis{odd}"})
    assert (answer["question"], answer["kind"]) == (FIRE, "passages")
    ask(conversation=odd, status=404)
    for number, status in (1, 200), (10**30, 404):
        address, rating = f"/api/v1/ask/{answer['conversation']}/{number}/rating", {"rating": "good", "comment": odd}
        assert reader().post(address, rating, content_type="application/json").status_code == status


def stream(**call):
    call, headers = {"question": FIRE, **call}, {"accept": "text/event-stream"}
    return reader().post("/api/v1/ask", call, content_type="application/json", headers=headers)


def test_a_stream_that_is_never_read_gives_its_place_back(bygd, monkeypatch):
    monkeypatch.setattr(answering, "_answering", threading.BoundedSemaphore(1))
    held = stream()
    ask(status=429)
    held.close()
    ask()


@pytest.mark.parametrize("meanwhile", ["deleted", "taken"])
def test_an_answer_does_not_undo_what_another_tab_has_done(bygd, meanwhile):
    own = ask()["conversation"]
    slow = stream(conversation=own)
    reader().post(f"/ask/{own}/delete") if meanwhile == "deleted" else ask(by=reader("member"), conversation=own)
    assert b"event: error" in slow.getvalue()
    assert again({"conversation": own}).status_code == 404


def test_a_short_question_keeps_the_subject_only_if_it_needs_it(bygd):
    own = ask()["conversation"]
    searched = [ask(one, conversation=own)["searches"][0]["query"] for one in ("Og skaden?", "Når?", "Sviktet fisket?")]
    assert searched == [f"{FIRE} Og skaden?", f"{FIRE} Og skaden? Når?", "Sviktet fisket?"]


def test_deleting_a_rating_leaves_the_readers_conversation_whole(bygd):
    answer = ask()
    reader().post(f"/ask/{answer['conversation']}/1/rating", {"rating": "bad"})
    turn = Turn.objects.get(conversation=answer["conversation"])
    reader("staff").post(f"/admin/answers/turn/{turn.id}/delete/", {"post": "yes"})
    assert again(answer).json() == [answer]


def test_the_agent_searches_reads_and_tries_again(bygd):
    moves = [
        {"action": "unknown"},
        searches(("words", "Ildebrand"), ("name", "Per Olsen"), ("meaning", "skolen")),
        lambda server: {"action": "read", "passage": server.passage_with("fjorten"), "page": "next"},
        answers(("Det var 15 gårder som brant.", BURNED[1])),
        lambda server: f"<think>{{hm}}</think>```json\n{json.dumps(answers(BURNED)(server))}\n```",
    ]
    with model(*moves) as server:
        events = [one.split("\n") for one in stream().getvalue().decode().strip().split("\n\n")]
    assert [name for name, _ in events] == ["event: step"] * 5 + ["event: answer"]
    answer = json.loads(events[-1][1].removeprefix("data: "))
    assert [one["by"] for one in answer["searches"]] == ["meaning", "words", "name", "meaning", "reading"]
    assert {reader().get(one["url"], follow=True).status_code for one in answer["searches"]} == {200}
    assert "Search first" in server.heard and "its quotes do not have: 15" in server.heard
    assert answer["answer"] == f"{BURNED[0]} [1]"


def test_a_conversation_is_remembered_and_revised(bygd):
    with model(answers(BURNED), {"action": "clarify", "question": "Mener du Per Olsen?"}) as server:
        first = ask()
        second = ask("Og han?", conversation=first["conversation"])
    assert json.loads(server.requests[-1]["messages"][1]["content"])["earlier"] == [
        {"question": FIRE, "answer": first["answer"]}
    ]
    assert (second["number"], second["kind"], second["answer"]) == (2, "unclear", "Mener du Per Olsen?")
    ask(SCHOOL, conversation=first["conversation"], revise=1)
    assert [(one["number"], one["question"]) for one in again(first).json()] == [(1, SCHOOL)]


def test_a_signed_in_readers_conversation_is_theirs_alone(bygd):
    answer = ask()
    ask(by=reader("member"), conversation=answer["conversation"])
    assert [again(answer, by=reader(kind)).status_code for kind in ("member", "public", "staff")] == [200, 404, 404]
    ask(conversation=answer["conversation"], status=404)


def test_staff_see_only_rated_answers_and_those_outlast_their_conversation(bygd):
    Turn.objects.all().delete()
    rated, _ = ask("<b>Brant</b> det mange hus?"), ask(SCHOOL)
    rating = {"rating": "bad", "comment": "<i>feil</i> by"}
    assert (
        reader().post(f"/api/v1/ask/{rated['conversation']}/1/rating", rating, content_type="application/json").json()
        == rating
    )
    listed = reader("staff").get("/admin/answers/turn/").text
    assert "&lt;i&gt;feil" in listed and "0 helpful, 1 not" in listed and SCHOOL not in listed
    Conversation.objects.update(changed=timezone.now() - timedelta(conversations.KEPT_DAYS + 1))
    conversations.tidy()
    assert again(rated).status_code == 404
    assert "fjorten Gaarde" in reader("staff").get(f"/admin/answers/turn/{Turn.objects.get().id}/change/").text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_guidance_is_loaded_and_answered_from(bygd, tmp_path, encoding):
    text = (
        "# Lesesalen\r\n\r\nLesesalen er **åpen** tirsdag og torsdag fra klokka 9 til 15. Bøker må bestilles dagen før."
    )
    (folder := tmp_path / "råd" / "besøk").mkdir(parents=True)
    (folder / "Åpningstider.MD").write_bytes(text.encode(encoding))
    done = run(
        "guidance",
        files.write(folder.parent, {"brev.docx": "PK", "nul.txt": "Et ord\0 og et til."}),
        "--language",
        "nb",
    )
    assert (done.status, "/help/apningstider/" in done.output, "save it as text" in done.output) == (1, True, True)
    assert "NUL character" in done.output
    answer = ask("Når har lesesalen åpent?")
    [citation] = answer["citations"]
    assert (citation["title"], citation["quote"][:25]) == ("Lesesalen", "Lesesalen er åpen tirsdag")
    assert citation["url"].endswith("/help/apningstider/?language=nb#:~:text=Lesesalen%20er,dagen%20f%C3%B8r.")
    HelpPage.objects.all().delete()
    assert again(answer).json()[0]["citations"] == []


def test_asking_in_a_browser(bygd, open_tab):
    may_answer = threading.Event()
    moves = (
        searches(("words", "Aske")),
        lambda server: may_answer.wait(60) and answers(BURNED, follow_ups=[SCHOOL])(server),
    )
    with model(*moves):
        tab = open_tab("/ask/")
        audit(tab)
        tab.get_by_label("Your question").fill(FIRE)
        tab.keyboard.press("Enter")
        expect(tab.locator("#progress").get_by_role("link", name="Aske")).to_be_visible()
        may_answer.set()
        expect(tab.locator(".said")).to_contain_text(BURNED[0])
    audit(tab)
    tab.get_by_role("button", name=SCHOOL).click()
    expect(tab.locator("#question-2 q.excerpt")).to_contain_text("Skoleholderen")
    tab.locator("#question-2").get_by_text("Change the question").click()
    tab.locator("#q2").fill("?")
    tab.keyboard.press("Enter")
    expect(tab.get_by_role("alert")).to_contain_text("Punctuation alone")
    tab.locator("#question-1").get_by_role("button", name="Helpful", exact=True).click()
    expect(tab.locator("#rating-1")).to_contain_text("Thank you")
    tab.locator("#rating-1 summary").click()
    tab.locator("#rating-1 textarea").fill("Takk")
    with tab.expect_response("**/rating"):
        tab.get_by_role("button", name="Send the comment").click()
    expect(tab.locator("#rating-1 textarea")).to_have_text("Takk")
    tab.get_by_role("link", name="Quotation 1").click()
    expect(tab.locator("mark.current").first).to_have_text("fjorten Gaarde")
    tab.get_by_role("link", name="Similar pages").click()
    expect(tab.get_by_role("heading", name="Similar pages")).to_be_visible()
    tab.goto("/?s=brann&meaning=1")
    audit(tab)


def test_asking_without_scripts(bygd):
    browser = reader()
    page = browser.post("/ask/question", {"q": f"<script>{FIRE}"}, follow=True)
    assert "fjorten Gaarde" in page.text and "<script>Hvor" not in page.text
    refused = browser.post("/ask/question", {"q": "ord " * 200})
    assert (refused.status_code, "ord ord ord" in refused.text) == (400, True)
    browser.post(f"{page.wsgi_request.path}delete")
    assert browser.get(page.wsgi_request.path).status_code == 404
