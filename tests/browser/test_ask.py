import json

from playwright.sync_api import expect

from tests.ask_support import FACT, play, prefers, said
from tests.browser.harness import button, download, fill, idle
from tests.standin import Raw
from tests.support import check_one


def ask(page, question):
    fill(page, "Question", question)
    button(page, "Ask both models").click()


def test_a_question_that_is_being_typed_outlasts_a_reload_and_stays_with_its_browser(visit):
    page = visit("/ask")
    page.get_by_role("textbox", name="Question", exact=True).fill(FACT)
    expect(page.get_by_text("This month")).to_be_visible()  # the plan shows once the server has the question
    page.reload()
    expect(page.get_by_role("textbox", name="Question", exact=True)).to_have_value(FACT)
    expect(visit("/ask").get_by_role("textbox", name="Question", exact=True)).to_have_value("")


def test_from_a_question_to_a_saved_decision(visit, standin):
    hostile = "<b>Sydney</b> 3~5, 10~20% ![](x.png)"
    play(standin, prefers("Canberra"), claude=said(hostile), gemini=said("Canberra"))
    standin.script["gemini"] = [said("Canberra", "I recall.")]
    page = visit("/ask")
    ask(page, FACT)
    expect(page.get_by_text("Recommendation only")).to_be_visible()
    for words in (
        hostile,
        "Nothing here was checked against a source",
        "seat of government",
        "Round 2",
        "tokens, cost $",
    ):
        expect(page.get_by_text(words).first).to_be_in_viewport()
    expect(button(page, "Reject both")).to_be_in_viewport(ratio=1)

    colleague = visit("/ask", "Editor Two")
    expect(colleague.get_by_text("Waiting for a person (1)")).to_be_visible()
    colleague.get_by_role("link", name="Open").click()
    fill(colleague, "Your own answer", "캔버라")

    fill(page, "Note, saved with any decision", "Looked it up.")
    button(page, "Pick this answer").nth(1).click()
    expect(page.locator(".ask-outcome")).to_have_text("Picked an answer Canberra")
    expect(page.get_by_text("Picked an answer: Canberra (note: Looked it up.)")).to_be_visible()

    button(colleague, "Save my answer").click()
    expect(colleague.get_by_role("alert")).to_contain_text("decided meanwhile")
    button(colleague, "Undo").click()
    button(colleague, "Save my answer").click()
    expect(colleague.get_by_role("status").last).to_contain_text("Wrote their own answer: 캔버라")

    expect(colleague.locator(".ask-outcome")).to_have_text("Wrote their own answer 캔버라")

    page.get_by_role("link", name="All questions").click()
    expect(page.get_by_text("Settled (1)")).to_be_visible()
    expect(page.get_by_text(f"{FACT} → 캔버라")).to_be_visible()
    records = map(json.loads, download(page, "Download decisions as JSONL").splitlines())
    assert [(one["reviewer"], one["answer"], one["current"]) for one in records] == [
        ("Editor One", "Canberra", False),
        ("Editor Two", "", False),
        ("Editor Two", "캔버라", True),
    ]


def test_one_click_makes_an_answer_a_draft_and_keeps_its_masking(visit, standin):
    play(standin, claude=Raw(status=401), gemini=said("Canberra"))
    page = visit("/ask")
    button(page, "More options").click()
    fill(page, "Names and terms to mask", "Australia")
    page.keyboard.press("Escape")
    ask(page, FACT)
    expect(page.get_by_text("did not accept the API key").first).to_be_visible()
    play(standin, claude=said("Canberra"))
    button(page, "Try again").click()
    expect(page.locator(".ask-outcome")).to_have_text("Consensus Canberra")
    idle(page)
    button(page, "Check against a source").first.click()
    draft = page.get_by_role("textbox", name="Draft", exact=True)
    expect(draft).to_have_value("What is the capital of Australia — Canberra")
    button(page, "More options").click()
    expect(page.get_by_role("textbox", name="Names and terms to mask")).to_have_value("Australia")


def test_a_question_goes_on_after_the_server_is_killed(visit, server, standin):
    def stop_the_server(call):
        server.stop()
        return Raw(drop=True)

    play(standin, stop_the_server, claude=said("Sydney"), gemini=said("Canberra"))
    ask(visit("/ask"), FACT)
    server.process.wait(60)

    play(standin, prefers("Canberra"))  # neither model can be asked again
    server.start()
    page = visit("/ask?question=1")
    button(page, "Go on").click()
    expect(page.get_by_text("Recommendation only")).to_be_visible()


def test_the_first_press_after_a_restart_is_saved(visit, server, standin):
    respond = standin.respond
    play(standin, prefers("Canberra"), claude=said("Sydney"), gemini=said("Canberra"))
    ask(page := visit("/ask"), FACT)
    expect(button(page, "Reject both")).to_be_visible()
    idle(page)
    server.stop()
    standin.respond = respond
    check_one(high_risk=True)
    server.start()
    expect(page.get_by_role("link", name="Review (1)")).to_be_visible(timeout=120_000)  # it has reconnected
    idle(page)
    button(page, "Reject both").click()
    expect(button(page, "Undo")).to_be_visible()
