"""Korean input, touch, and what a reload or another language must leave in place."""

from playwright.sync_api import expect

import xval
from tests.browser import ferry_story as story
from tests.browser.harness import button, compose, fill, idle, ime_key, press, ready_for_keys, shows, upload
from tests.browser.test_form_keeping import field, stored
from tests.browser.test_reply import box_of
from tests.browser.test_review_page import actions
from tests.support import FALSE, SOURCE, TRUE, UNKNOWN, latest_views, wait_until, workspace_of


def enter_while_composing(page, syllable):
    """As Chromium has it: the key goes to the input method, which commits the syllable and then passes it on."""
    compose(page, syllable)
    ime_key(page, "Enter")
    page.keyboard.insert_text(syllable)
    page.keyboard.press("Enter")


def test_korean_input_decides_nothing_and_loses_no_syllable(visit, home):
    page = visit()
    fill(page, "Source", SOURCE)
    claims = field(page, "Claims")
    claims.focus()
    page.keyboard.insert_text(f"{FALSE}\n다리가 있")
    compose(page, "ㄷ")
    wait_until(lambda: [label for label in stored("label FROM forms") if label.endswith("있ㄷ")])
    idle(page)
    compose(page, "다")
    button(page, "Run check").click()
    expect(page.locator(".row")).to_have_text([FALSE, "다리가 있다"])
    expect(button(page, "Cancel")).to_have_count(0)
    idle(page)
    shows(page, FALSE)

    ready_for_keys(page)
    ime_key(page, "KeyE")
    expect(page.locator(".prompt")).to_contain_text("What should the expert look at?")
    page.keyboard.insert_text("확인 바")
    compose(page, "라")
    for code in ("KeyA", "Digit2", "Escape", "Enter"):
        ime_key(page, code)
    expect(page.locator(".prompt")).to_contain_text("What should the expert look at?")
    enter_while_composing(page, "람")
    shows(page, "다리가 있다")
    assert (actions(home), stored("note FROM steps")) == (["referred"], ["확인 바람"])

    page.locator(".name button").click()
    page.get_by_role("combobox", name="Checker").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text("김민")
    enter_while_composing(page, "아")
    field(page, "Title").fill("다리 기")
    compose(page, "삭")
    ime_key(page, "Escape")  # which would close the dialog
    enter_while_composing(page, "사")
    expect(page.locator(".name button")).to_have_text("다리 기사")
    assert "김민아" in stored("value FROM check_details")


def test_a_finger_selects_a_cell_of_the_source_and_a_reload_keeps_it_with_the_note(visit, standin):
    standin.judge = story.judge
    xval.check(story.SOURCE, [story.WRONG_REVENUE])
    page = visit("/review", has_touch=True)
    shows(page, story.WRONG_REVENUE)
    table = page.locator(".text table").first
    expect(table.locator("tr").last.locator("td")).to_contain_text(["Grants", "1,150", "1,400"])
    press(page, "n")
    page.keyboard.type("See the gra")

    box = box_of(page, ".text", "1,150")
    finger = {"x": round(box["left"] + 4), "y": round(box["top"] + box["height"] / 2), "button": "left"}
    screen = page.context.new_cdp_session(page)
    screen.send("Emulation.setEmitTouchEventsForMouse", {"enabled": True, "configuration": "mobile"})
    screen.send("Input.emulateTouchFromMouseEvent", finger | {"type": "mousePressed"})
    expect(page.locator(".marks")).to_contain_text("Your evidence: “1,150”")  # a long press selects a word
    screen.send("Input.emulateTouchFromMouseEvent", finger | {"type": "mouseReleased"})
    screen.send("Emulation.setEmitTouchEventsForMouse", {"enabled": False})

    page.reload()
    expect(page.get_by_label("Note", exact=True)).to_have_value("See the gra")
    expect(page.locator(".marks")).to_contain_text("“1,150”")
    button(page, "Contradicted").tap()
    expect(page.locator(".message")).to_contain_text("Saved: contradicted")
    (step,) = latest_views(workspace_of(""))[0].states[0].history
    assert (step.note, [mark.start for mark in step.marks]) == ("See the gra", [story.SOURCE.index("1,150")])
    assert "gra" not in page.evaluate("sessionStorage.getItem('xval-typed')")


def test_another_language_leaves_the_form_and_the_desk_as_they_are(visit):
    page = visit()
    upload(page, "Source files", "minutes.txt", SOURCE.encode())
    page.get_by_role("radiogroup").get_by_text("Draft").click()
    field(page, "Draft").fill(f"{TRUE} {UNKNOWN}")
    button(page, "한국어").click()
    expect(page.locator("html")).to_have_attribute("lang", "ko")
    for _ in range(2):  # a choice that was sent back under its old label would be lost only now
        page.locator(".st-key-high_risk label").first.click()
        idle(page)
    expect(page.locator(".st-key-draft textarea")).to_have_value(f"{TRUE} {UNKNOWN}")
    page.locator(".st-key-run_check button").click()
    expect(page.locator(".sentence.no_evidence")).to_have_text(UNKNOWN)
    shows(page, UNKNOWN)
    page.locator(".note").fill("반쯤 쓴")
    button(page, "English").click()
    expect(page.locator("html")).to_have_attribute("lang", "en")
    expect(page.get_by_label("Note", exact=True)).to_have_value("반쯤 쓴")
    expect(page.locator(".pane h4")).to_contain_text("minutes.txt")
