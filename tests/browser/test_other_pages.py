from playwright.sync_api import expect

from tests.browser.harness import button, fill, idle
from tests.standin import Raw
from tests.support import TRUE, check_one, decide, wait_until
from tests.test_dataset import rows
from xval.workflows.workspace import open_workspace


def test_a_key_for_this_visit_is_used_tested_and_never_shown(visit, standin, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    standin.script["gemini"] = [Raw(status=404)]
    page = visit("/settings")
    page.get_by_role("textbox", name="Claude API key").fill("my-own-claude-key")
    button(page, "Use this key").first.click()
    expect(page.get_by_text("Your key is set for this visit.")).to_be_visible()
    button(page, "Test keys, models and database").click()
    expect(page.get_by_text("claude: ok")).to_be_visible(timeout=300_000)
    expect(page.get_by_role("alert")).to_contain_text("does not know this model id")
    assert standin.to("claude")[0].key == "my-own-claude-key" and "my-own" not in page.content()
    expect(visit("/settings", "Someone Else").get_by_text("No key yet.").first).to_be_visible()


def test_a_key_that_was_only_typed_is_tested_and_outlasts_a_name_and_a_reload(visit, standin, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    page = visit("/settings", name=None)
    page.get_by_role("textbox", name="Claude API key").fill("my-own-claude-key")
    button(page, "Test keys, models and database").click()
    expect(page.get_by_text("claude: ok")).to_be_visible(timeout=300_000)
    assert standin.to("claude")[0].key == "my-own-claude-key"
    fill(page, "Your name", "One")
    page.reload()
    expect(page.get_by_text("Your key is set for this visit.")).to_be_visible()


def test_settings_are_saved_and_a_source_is_deleted_after_a_count(visit):
    decide("A", check_one(), "supported")
    page = visit("/settings")
    page.get_by_role("tab", name="Models, limits and privacy").click()
    fill(page, "Claude model", "claude-opus-5")
    button(page, "Save settings").click()
    expect(page.get_by_text("Saved.")).to_be_visible()
    assert open_workspace().settings.claude_model == "claude-opus-5"

    page.get_by_role("tab", name="Delete sources").click()
    page.get_by_role("combobox", name="Sources to delete").click()
    page.get_by_role("option", name="The Harbour Bridge").click()
    page.keyboard.press("Escape")
    idle(page)
    button(page, "Delete…").click()
    expect(page.get_by_role("dialog")).to_contain_text("Labels lost: 1.")
    button(page, "Delete for good").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert rows() == []


def test_every_change_of_a_setting_is_saved_and_a_shorter_retention_asks_first(visit):
    pages = page, colleague = visit("/settings"), visit("/settings", "Two")
    for each in pages:
        each.get_by_role("tab", name="Models, limits and privacy").click()

    def save(page, name, value):
        button(page, "Save settings").click()
        wait_until(lambda: getattr(open_workspace().settings, name) == value)
        idle(page)

    def set_retention(days):
        page.get_by_role("spinbutton", name="Delete sources and questions").fill(str(days))

    for masked in (False, True, False):
        page.get_by_text("Mask e-mail addresses").click()
        save(page, "mask_personal_data", masked)
    set_retention(3)
    button(page, "Save settings").click()
    expect(page.get_by_role("dialog")).to_contain_text("for 3 days will be deleted")
    assert open_workspace().settings.retention_days == 0
    button(page, "Save, and delete old work").click()
    expect(page.get_by_text("Saved.")).to_be_visible()
    set_retention(365)
    save(page, "retention_days", 365)

    fill(colleague, "Checkers", "gemini,claude,openai")
    button(colleague, "Save settings").click()
    expect(colleague.get_by_role("alert")).to_contain_text("Nothing was saved. Name at most two")
    fill(colleague, "Checkers", "claude,openai")
    save(colleague, "checkers", "claude,openai")
    assert (open_workspace().settings.retention_days, open_workspace().settings.mask_personal_data) == (
        365,
        False,
    )


def test_a_link_to_something_that_has_gone_is_no_dead_end(visit):
    check_one(high_risk=True)
    page = visit("/?run=9")
    expect(page.get_by_role("alert")).to_contain_text("does not exist")
    page.get_by_test_id("stPageLink").click()
    expect(button(page, "Run check")).to_be_visible()
    page = visit("/review?case=9")
    expect(page.get_by_role("alert")).to_contain_text("does not exist")
    idle(page)
    page.get_by_role("link", name="Review").click()
    expect(page.locator(".claim")).to_have_text(TRUE)
