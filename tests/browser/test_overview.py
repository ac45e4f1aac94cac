"""The list of checks and "For you", in Chromium."""

import re

from playwright.sync_api import expect

import xval
from tests.browser.harness import button, fill, idle, pick
from tests.support import FALSE, SOURCE, TRUE, UNKNOWN, act, decide
from xval.core.history.log import Action


def test_a_check_is_titled_assigned_found_and_its_question_answered(visit):
    xval.check(SOURCE, [TRUE])
    story = xval.check_draft(SOURCE, f"{FALSE} {UNKNOWN}")
    head = visit("/drafts", name=None)
    button(head, "Details").first.click()
    head.get_by_role("textbox", name="Title", exact=True).fill("Évian **bridge**")
    head.get_by_role("combobox", name="Checker").fill("Two")
    head.keyboard.press("Enter")
    head.get_by_label("Your name, for the record").fill("Head")
    button(head, "Save").click()
    expect(head.get_by_role("textbox", name="Your name", exact=True)).to_have_value("Head")
    rows = head.locator(".xval-check:not(.headings)")
    expect(rows.first).to_contain_text("Évian **bridge**")
    expect(rows.first).to_contain_text("1 contradicted, 1 not enough information")

    fill(head, "Search titles and names", "évian")
    pick(head.get_by_role("combobox", name="State"), "Revise")
    expect(head).to_have_url(re.compile("state=revise"))
    head.reload()
    expect(rows).to_have_count(1)

    head.get_by_role("link", name="Versions (1)").click()
    button(head, "Back to all checks").click()
    expect(rows.first).to_be_visible()

    act("Two", story.claims[1], Action.REFER, "Is it so?", share_with="Head")
    decide("Head", story.claims[1], "supported", "It is.")
    two = visit("/for_you", name=None)
    fill(two, "Your name, for the record", "Two")
    expect(two.get_by_role("link", name="For you (2)")).to_be_visible()
    expect(two.get_by_text("Head ruled supported: “It is.”")).to_be_visible()
    idle(two)
    button(two, "Open").click()
    expect(two.locator(".xval-desk .claim")).to_have_text(UNKNOWN)
    expect(two.get_by_role("link", name="For you (1)")).to_be_visible()
