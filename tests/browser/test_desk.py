"""What is typed and selected at the desk, and what it says of a run that went wrong."""

import threading
import unicodedata

from playwright.sync_api import expect

import xval
from tests.browser.harness import button, idle, press, shows
from tests.browser.test_reply import box_of
from tests.browser.test_review_page import actions
from tests.sample_files import pdf_bytes
from tests.standin import Raw
from tests.support import ALSO_TRUE, FALSE, SOURCE, TRUE, UNKNOWN, numbered
from tests.test_dataset import rows
from xval.workflows import files

PANE = '[data-part="source"]'


def test_nothing_typed_or_selected_is_lost_or_taken_for_a_key(visit, home):
    xval.check(files.read_bytes("a.pdf", pdf_bytes([TRUE, ALSO_TRUE])), [UNKNOWN, TRUE])
    page = visit("/?run=1")
    shows(page, UNKNOWN)
    note = page.get_by_label("Note", exact=True)
    page.get_by_role("textbox", name="Your name", exact=True).fill("Two")
    page.keyboard.press("Enter")
    idle(page)
    press(page, "e")
    page.get_by_text("Left to do").click()
    press(page, "n")
    page.keyboard.type("Page ")

    box = box_of(page, f"{PANE} .text", "paid for the repairs")
    page.mouse.move(box["left"] + 1, box["top"] + 8)
    page.mouse.down()
    page.mouse.move(box["right"] + 40, box["top"] + 8, steps=3)
    page.mouse.move(1362, box["top"] + 8)  # past the pane's edge
    page.mouse.up()
    page.keyboard.type("2 for this\n")
    page.keyboard.press("f")
    page.keyboard.type("1998\n")
    expect(page.locator("mark.hit")).to_be_visible()
    page.locator(".row").last.focus()
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    shows(page, TRUE)
    expect(note).to_have_value("")
    page.keyboard.press("ArrowUp")
    shows(page, UNKNOWN)
    expect(note).to_have_value("Page 2 for this")
    assert page.evaluate("[...CSS.highlights.get('xval-evidence')].length") == 1 and actions(home) == []

    press(page, "2")
    expect(page.locator(".passage")).to_contain_text("Marked by Two · a.pdf · page 2")
    expect(button(page, "PDF page")).to_be_visible()
    expect(page.locator(".status")).not_to_contain_text("agree")
    assert (rows()[0]["evidence"], rows()[0]["note"]) == ("paid for the repairs.", "Page 2 for this")

    for claim, number in [(UNKNOWN, 2), (TRUE, 1)]:
        page.locator(".row", has_text=claim).click()
        shows(page, claim)
        press(page, "p")
        page.locator("dialog").wait_for()
        assert page.locator("dialog h4").inner_text() == f"a.pdf, page {number}"
        page.keyboard.press("Escape")
    press(page, "2")
    expect(page.locator(".prompt")).to_contain_text("Which passage")
    assert len(rows()) == 1
    press(page, "2")
    expect(page.locator(".status .xval-state.contradicted")).to_have_count(1)
    expect(page.locator(".row.contradicted")).to_have_count(2)


def test_review_reaches_agreed_errors_and_a_colleagues_claim_and_keeps_the_place_in_a_source(visit):
    filler = " ".join(numbered(400))
    xval.check(
        f"{unicodedata.normalize('NFD', 'Évian')} {filler} {SOURCE} {filler}", [FALSE, UNKNOWN, "It is."]
    )
    shows(visit("/review?case=2", "Colleague"), UNKNOWN)
    page = visit("/review")
    shows(page, FALSE)
    both = page.locator(f"{PANE} mark.seat0.seat1").first
    assert all(
        colour in both.evaluate("e => getComputedStyle(e).background") for colour in ("45, 125", "165, 85")
    )

    button(page, "Show earlier text").scroll_into_view_if_needed()
    before, height = both.bounding_box()["y"], page.locator(PANE).evaluate("e => e.scrollHeight")
    button(page, "Show earlier text").click()
    page.wait_for_function(f"document.querySelector('{PANE}').scrollHeight > {height}")
    assert abs(both.bounding_box()["y"] - before) < 60  # the lines break anew
    press(page, "f")
    page.keyboard.type("évian\n")
    expect(page.locator("mark.hit")).to_be_in_viewport()
    page.keyboard.press("Escape")
    press(page, "s")
    shows(page, UNKNOWN)


def test_failures_and_a_cancelled_run_are_told_as_what_they_are(visit, standin):
    usual, released = standin.respond, threading.Event()
    standin.respond = lambda call: Raw("Prose.") if call.provider == "gemini" else usual(call)
    xval.check(SOURCE, [TRUE, ALSO_TRUE])
    page = visit("/?run=1")
    expect(page.locator(".to-do")).to_contain_text("No verdict on 2: The model's reply was not valid")
    expect(page.locator(".card.seat0")).not_to_contain_text("Error")

    standin.respond = lambda call: released.wait(60) and usual(call)
    button(page, "Retry failed claims").click()
    expect(page.get_by_text("Waiting for an answer")).to_be_visible()
    while_running = page.evaluate("document.querySelector('.xval-desk').desk.data")
    button(page, "Cancel").click()
    expect(page.get_by_text("The check stopped before this answer came")).to_be_visible()
    released.set()
    button(page, "Resume").click()
    expect(button(page, "Sign off this text")).to_be_visible(timeout=300_000)
    # A screen that Streamlit delivers late must not bring the run back.
    page.locator(".xval-desk").evaluate(
        "(e, late) => e.desk.render(late, e.desk.courier.send)", while_running
    )
    assert "Waiting" not in page.locator(".reading").inner_text()
