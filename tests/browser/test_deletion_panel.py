from playwright.sync_api import expect

import xval
from tests.browser.harness import button, fill, idle, pick, upload
from tests.support import SOURCE, stored_bytes, wait_until, workspace_of
from xval.store import sources
from xval.workflows.upkeep import deleting, library


def test_sources_are_found_by_their_text_named_before_they_go_and_reported_after(visit):
    workspace = workspace_of("Editor One")
    with workspace.database.write() as db:
        for title, word in [("Minutes", "otters"), ("Budget", "herons"), ("Letter", "badgers")]:
            sources.save(db, xval.Source(f"{SOURCE} It ends with {word}.", title=title), "", None, [])
    page = visit("/settings")
    page.get_by_role("tab", name="Delete sources").click()
    for word, title in [("otters", "Minutes"), ("herons", "Budget")]:
        fill(page, "Find a source", word)
        expect(page.get_by_text("1 source found.")).to_be_visible()
        page.get_by_role("combobox", name="Sources to delete").click()
        page.get_by_role("option", name=title).click()
        page.keyboard.press("Escape")
        idle(page)
    button(page, "Delete…").click()
    for title in ("Minutes", "Budget"):
        expect(page.get_by_role("dialog")).to_contain_text(title)
    button(page, "Delete for good").click()
    expect(page.get_by_text("Deleted 2 sources")).to_be_visible()
    assert [source.label for source in library.stored_sources(workspace)] == ["Letter"]


def test_a_deletion_reaches_the_copy_in_a_form_that_was_never_run(visit, home):
    memo = "The whistleblower met Zebulon at dawn."
    with workspace_of("Editor One").database.write() as db:
        sources.save(db, xval.Source(memo, title="Memo"), "", None, [])
    upload(form := visit(), "Source files", "memo.txt", memo.encode())
    expect(form.get_by_text(memo)).to_be_visible()
    idle(form)
    form.close()
    page = visit("/settings")
    page.get_by_role("tab", name="Delete sources").click()
    pick(page.get_by_role("combobox", name="Sources to delete"), "Memo")
    page.keyboard.press("Escape")
    button(page, "Delete…").click()
    expect(page.get_by_role("dialog")).to_contain_text("1 form that was never run holds a copy")
    button(page, "Delete for good").click()
    expect(page.get_by_text("Deleted 1 source")).to_be_visible()
    wait_until(lambda: deleting.erase_traces(workspace_of("Editor One")))
    assert b"Zebulon" not in stored_bytes(home)
