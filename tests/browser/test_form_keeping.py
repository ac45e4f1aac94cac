"""The form keeps what it is given."""

import re

from playwright.sync_api import expect

import xval
from tests.ask_support import FACT, play, said
from tests.browser.harness import button, fill, idle, run_check, upload
from tests.browser.test_ask import ask
from tests.support import ALSO_TRUE, FALSE, SOURCE, TRUE, latest_views, wait_until, workspace_of


def field(page, label):
    return page.get_by_role("textbox", name=label, exact=True)


def stored(what):
    with workspace_of("").database.read() as db:
        return [row[0] for row in db.execute(f"SELECT {what}")]


def test_text_uploads_and_marks_outlast_other_pages_a_reload_and_a_restart(visit, server):
    server.simulate_on_device_models()
    page = visit(name=None)
    upload(page, "Source files", "minutes.txt", SOURCE.encode())
    page.get_by_text("Confidential source").click()
    fill(page, "Title", "The minutes")
    field(page, "Claims").fill(TRUE)  # and the field is not left
    wait_until(lambda: stored("label FROM forms") == [TRUE])
    field(page, "Your name, for the record").wait_for()

    def is_all_there():
        expect(field(page, "Claims")).to_have_value(TRUE)
        expect(field(page, "Title")).to_have_value("The minutes")
        expect(page.get_by_role("checkbox", name="Confidential source")).to_be_checked()
        expect(page.get_by_text("minutes.txt", exact=True)).to_have_count(1)

    page.get_by_role("link", name="Settings").click()
    expect(page.get_by_role("heading", name="Settings")).to_be_visible()
    page.get_by_role("link", name="Check", exact=True).click()
    is_all_there()
    page.reload()
    is_all_there()
    stranger = visit("/?" + page.url.partition("?")[2])
    expect(field(stranger, "Claims")).to_have_value("")

    server.stop()
    server.simulate_on_device_models()
    page.goto(server.url)
    is_all_there()
    field(page, "Your name, for the record").fill("Editor One")
    run_check(page)
    (view,) = latest_views(workspace_of("Editor One"))
    assert (view.result.confidential, view.result.sources[0].name) == (True, "The minutes")
    assert stored("token FROM forms") == []


def test_a_check_does_not_start_while_one_of_its_files_is_on_the_way(visit):
    page, held = visit(), []
    page.route("**/upload_file/**", lambda route: held.append(route))
    fill(page, "Source", SOURCE)
    fill(page, "Claims", TRUE)
    with page.expect_request("**/upload_file/**"):
        upload(page, "Source files", "late.txt", b"The bridge opened in 1999.")
    button(page, "Run check").click(force=True)
    button(page, "Run check").press("Enter")
    idle(page)
    assert latest_views(workspace_of("")) == []
    held[0].continue_()
    run_check(page)
    (view,) = latest_views(workspace_of(""))
    assert len(view.sources) == 2


def test_a_check_goes_without_a_file_that_was_refused_only_when_the_editor_says_so(visit):
    page = visit()
    fill(page, "Source", SOURCE)
    fill(page, "Claims", TRUE)
    upload(page, "Source files", "notes.pages", b"The bridge opened in 1999.")
    expect(page.get_by_test_id("stFileChipIconError")).to_be_visible()
    page.once("dialog", lambda question: question.dismiss())
    button(page, "Run check").click()
    idle(page)
    assert latest_views(workspace_of("")) == []
    page.once("dialog", lambda question: question.accept())
    run_check(page)
    assert len(latest_views(workspace_of(""))) == 1


def test_a_reload_asks_first_while_settings_are_not_saved(visit):
    page, asked = visit("/settings"), []
    page.on("dialog", lambda question: (asked.append(question.type), question.accept()))
    for saves in (True, False):
        page.get_by_role("tab", name="Models, limits and privacy").click()
        page.get_by_test_id("stForm").get_by_role("spinbutton").first.fill("7" if saves else "8")
        if saves:
            button(page, "Save settings").click()
            expect(page.get_by_text("Saved.")).to_be_visible()
        page.reload()
        assert asked == ([] if saves else ["beforeunload"])


def test_another_page_opens_over_unsaved_settings_only_when_the_admin_says_so(visit):
    page = visit("/settings")
    page.get_by_role("tab", name="Models, limits and privacy").click()
    field = page.get_by_test_id("stForm").get_by_role("spinbutton").first
    field.fill("8")
    page.once("dialog", lambda question: question.dismiss())
    page.get_by_role("link", name="Drafts").click()
    idle(page)
    assert "/settings" in page.url and float(field.input_value()) == 8
    page.once("dialog", lambda question: question.accept())
    page.get_by_role("link", name="Drafts").click()
    page.wait_for_url("**/drafts")


def test_an_example_or_an_edit_puts_typed_text_aside_and_an_edit_stays_an_edit(visit):
    first = xval.check_draft(SOURCE, FALSE)
    page = visit()
    fill(page, "Claims", ALSO_TRUE)
    button(page, "English example").click()
    expect(field(page, "Claims")).not_to_have_value(ALSO_TRUE)
    button(page, "Bring it back").click()
    expect(field(page, "Claims")).to_have_value(ALSO_TRUE)

    page.goto(f"{page.url.partition('?')[0]}?edit={first.run_id}")
    expect(field(page, "Draft")).to_have_value(FALSE)
    idle(page)
    assert stored("label FROM forms") == [ALSO_TRUE]
    fill(page, "Draft", TRUE)
    wait_until(lambda: TRUE in stored("label FROM forms"))
    page.reload()
    expect(field(page, "Draft")).to_have_value(TRUE)
    run_check(page)
    assert [view.version.number for view in latest_views(workspace_of(""))] == [2]

    page.get_by_role("link", name="Drafts").click()
    page.get_by_role("link", name="Find an earlier check").wait_for(state="hidden")
    page.get_by_role("link", name="Check", exact=True).click()
    button(page, "Discard it").click()
    wait_until(lambda: stored("token FROM forms") == [])


def test_an_answer_from_ask_puts_typed_text_aside(visit, standin):
    play(standin, claude=said("Canberra"), gemini=said("Canberra"))
    page = visit()
    fill(page, "Claims", ALSO_TRUE)
    wait_until(lambda: stored("label FROM forms") == [ALSO_TRUE])
    page.get_by_role("link", name="Ask", exact=True).click()
    ask(page, FACT)
    button(page, "Check against a source").first.click()
    expect(field(page, "Draft")).to_have_value(re.compile("Canberra"))
    button(page, "Bring it back").click()
    expect(field(page, "Claims")).to_have_value(ALSO_TRUE)
