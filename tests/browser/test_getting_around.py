"""What people do with any web page: go back, click twice, use the keyboard, lose the connection."""

import re

import pytest
from playwright.sync_api import expect

from tests.ask_support import FACT, play, prefers, said
from tests.browser.harness import button, idle, open_tab, press, shows
from tests.browser.test_ask import ask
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


def test_the_second_half_of_a_double_click_does_not_press_what_came_in_the_buttons_place(visit, standin):
    play(standin, prefers("Canberra"), claude=said("Sydney"), gemini=said("Canberra"))
    ask(page := visit("/ask"), FACT)
    button(page, "Reject both").click()
    button(page, "Undo").hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    idle(page)
    expect(page.locator(".ask-outcome")).to_contain_text("Rejected both")
    button(page, "Undo").click()
    expect(button(page, "Reject both")).to_be_visible()


def test_the_form_opens_in_the_field_that_is_filled_first(visit):
    version(TRUE)
    expect(visit().get_by_role("textbox", name="Source", exact=True)).to_be_focused()
    page = visit("/?run=1")
    button(page, "Edit draft").click()
    expect(page.get_by_role("textbox", name="Draft", exact=True)).to_be_focused()


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_a_lost_connection_is_told_in_xvals_words(browser, server, host):
    page = open_tab(browser, f"http://{host}:{server.start().port}/drafts")
    expect(page.get_by_text("Nothing here.")).to_be_visible()
    idle(page)
    server.stop()
    expect(page.get_by_role("dialog")).to_contain_text("xval is not answering")
    assert "streamlit" not in page.get_by_role("dialog").inner_text().lower()
