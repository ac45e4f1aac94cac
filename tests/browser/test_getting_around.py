"""What people do with any web page: go back, click twice, use the keyboard, lose the connection."""

import re

from playwright.sync_api import expect

from tests.browser.harness import button, idle, press, shows
from tests.support import FALSE, TRUE, UNKNOWN, act, version
from xval.core.history.log import Action


def test_one_press_of_back_leaves_a_story_the_queue_or_a_claim_that_was_referred(visit):
    act("A", version(f"{TRUE} {FALSE} {UNKNOWN} It rained.").claims[0], Action.REFER)
    page = visit("/drafts")

    def back_to(path):
        idle(page)
        page.go_back()
        expect(page).to_have_url(re.compile(f"/{path}$"))
        idle(page)

    idle(page)
    page.get_by_role("link", name="Open", exact=True).click()
    shows(page, FALSE)
    page.locator(".sentence", has_text=UNKNOWN).click()
    shows(page, UNKNOWN)
    press(page, "d")
    page.keyboard.type("No source\n")
    expect(page.get_by_text("Version 2 by")).to_be_visible()
    back_to("drafts")

    page.get_by_role("link", name="Review").click()
    shows(page, FALSE)
    back_to("drafts")

    page.get_by_role("link", name="For you").click()
    button(page, "Open").click()
    shows(page, TRUE)
    back_to("for_you")
