from playwright.sync_api import expect

import xval
from tests.browser.harness import button, fill, idle
from tests.standin import Raw
from tests.standin_limits import gemini_limit
from tests.support import SOURCE, TRUE, numbered


def test_a_check_asks_about_the_plan_waits_pauses_and_goes_on(visit, standin, monkeypatch):
    monkeypatch.delenv("XVAL_GEMINI_PLAN")
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    usual = standin.respond
    standin.respond = lambda call: Raw(status=401) if call.key == "the-wrong-key" else usual(call)
    page = visit("/settings", name=None)
    page.get_by_role("textbox", name="Claude API key").fill("the-wrong-key")
    button(page, "Test keys, models and database").click()  # with a key that was only typed
    expect(page.get_by_role("alert")).to_contain_text("did not accept the API key", timeout=300_000)
    fill(page, "Your name", "Editor One")
    page.goto(page.url.removesuffix("settings"))  # the key outlasts a name and a reload
    fill(page, "Source", SOURCE)
    fill(page, "Claims", TRUE)
    expect(page.get_by_text("Is the Gemini key on a paid plan?")).to_be_visible()
    standin.calls.clear()
    button(page, "Run check").click()
    expect(button(page, "Resume")).to_be_visible()
    idle(page)
    button(page, "No, or I am not sure").click()
    agree = button(page, "I agree that Google may read it")
    expect(agree).to_be_visible()
    assert standin.calls == []
    agree.click()
    expect(page.get_by_text("Claude did not accept the API key").first).to_be_visible()

    standin.script["claude"] = [gemini_limit("5 requests per minute", "140s")]
    settings = page.context.new_page()
    settings.goto(page.url.partition("?")[0] + "settings")
    settings.get_by_role("textbox", name="Claude API key").fill("the-right-key")
    button(settings, "Use this key").first.click()
    expect(page.get_by_text("Claude allows 5 requests a minute: about")).to_be_visible(timeout=100_000)
    button(page, "Cancel").click()
    expect(page.get_by_text("This check was cancelled.")).to_be_visible()
    assert standin.to("claude")[-1].key == "the-right-key"


def test_earlier_versions_are_shown_on_request(visit):
    for claim in numbered(11):
        result = xval.check_draft(SOURCE, claim, name="story")
    page = visit(f"/drafts?draft={result.check_id}")
    expect(page.get_by_text("Version 2", exact=True)).to_be_visible()
    expect(page.get_by_text("Version 1", exact=True)).to_have_count(0)
    button(page, "Show 1 earlier version").click()
    expect(page.get_by_text("Version 1", exact=True)).to_be_visible()
