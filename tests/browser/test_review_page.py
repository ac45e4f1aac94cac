import sqlite3

from playwright.sync_api import expect

import xval
from tests.browser.harness import button, download, idle, press, ready_for_keys, shows
from tests.support import SOURCE, TRUE, check_one, latest_views, numbered, workspace_of
from tests.test_dataset import rows


def actions(home):
    return [
        action
        for (action,) in sqlite3.connect(home / "xval.db").execute(
            "SELECT action FROM steps WHERE gesture IS NOT NULL OR action = 'undone'"
        )
    ]


def key_down(key, code):
    event = f"new KeyboardEvent('keydown', {{key: '{key}', code: '{code}', bubbles: true}})"
    return f"document.body.dispatchEvent({event})"


def test_two_browsers_dispute_a_claim_and_an_expert_rules(visit):
    check_one(high_risk=True)
    one, two = visit("/review", "One"), visit("/review", "Two")
    for page in (one, two):
        expect(page.locator(".claim")).to_have_text(TRUE)
    press(one, "a")
    expect(one.get_by_text("Nothing waits for you")).to_be_visible()
    press(two, "2")
    two.keyboard.press("Enter")
    expect(two.locator(".message")).to_contain_text("While this was on your screen, One approved supported")
    expect(two.get_by_role("link", name="Review (0 + 1 for experts)")).to_be_visible()
    assert rows() == []

    expert = visit("/review", "Expert")
    expert.get_by_text("For experts", exact=True).click()
    expect(expert.get_by_text("Your ruling:")).to_be_visible()
    press(expert, "3")
    expect(expert.get_by_text("Nothing waits for an expert")).to_be_visible()
    expert.get_by_role("link", name="Dataset").click()
    exported = download(expert, "Download CSV").decode()
    assert all(f'"{cell}"' in exported for cell in ("not_enough_information", "Expert", "expert_ruling"))


def test_the_keyboard_does_it_all_and_never_decides_unseen(visit, home):
    claims = numbered(6)
    xval.check(" ".join(claims), claims, high_risk=True)
    page = visit("/review")
    shows(page, claims[0])
    ready_for_keys(page)
    for _ in range(25):  # a held key
        page.keyboard.down("a")
        page.wait_for_timeout(30)
    page.keyboard.up("a")
    shows(page, claims[1])
    ready_for_keys(page)
    page.evaluate(f"{key_down('1', 'Digit1')}; {key_down('1', 'Digit1')}")
    shows(page, claims[2])
    button(page, "Not enough information").dblclick(delay=60)
    shows(page, claims[3])
    press(page, "s")
    shows(page, claims[4])
    press(page, "b")
    shows(page, claims[3])
    ready_for_keys(page)
    page.evaluate(key_down("ㅕ", "KeyU"))
    shows(page, claims[2])
    press(page, "e")
    page.keyboard.type("a 1 2 3?")
    page.keyboard.press("Enter")
    shows(page, claims[3])
    assert actions(home) == ["approved", "approved", "overridden", "undone", "referred"]
    expect(visit(page.url[page.url.index("/review") :]).locator(".claim")).to_have_text(claims[3])


def test_selected_evidence_is_stored_as_offsets_into_a_long_source(visit):
    words = "다리는 😀\r\n열렸다"
    source = f"{TRUE}\r\n" + "😀 한글 <b> &amp; filler\r\n" * 2_000 + f"{words} 끝."
    check_one(TRUE, source, high_risk=True)
    page = visit("/review")
    page.get_by_label("Search the source").fill("다리는 😀 열렸다")
    page.keyboard.press("Enter")
    expect(page.locator("mark.hit")).to_be_in_viewport()
    page.locator("mark.hit").select_text()
    expect(page.get_by_text("Your evidence:")).to_be_visible()
    button(page, "Supported").click()
    expect(page.get_by_text("Saved: supported")).to_be_visible()
    (row,) = rows()
    assert row["source"][int(row["evidence_start"]) : int(row["evidence_end"])] == row["evidence"] == words
    step = latest_views(workspace_of(""))[0].states[0].standing.deciding
    assert step.marks[0].start == source.index(words)


def test_a_spot_check_shows_its_verdicts_only_after_the_decision(visit, monkeypatch):
    monkeypatch.setenv("XVAL_SPOT_CHECK_RATE", "1")
    check_one()
    page = visit("/review")
    expect(page.locator('[data-part="source"] mark')).to_have_text(TRUE)
    shown = page.locator(".xval-desk").inner_html()
    assert not [word for word in ("Gemini", "Claude", "Approve", "agree", "✓") if word in shown]
    press(page, "3")
    expect(page.locator(".card")).to_contain_text(["Supported", "Supported"])
    assert (rows()[0]["blind"], rows()[0]["queued_for"]) == ("true", "spot_check")


def test_filters_and_bulk_approval(visit, home):
    claims = numbered(3)
    xval.check(" ".join(claims), claims)
    check_one(high_risk=True)
    page = visit("/review?list=agreed&search=kind+2")
    expect(page.locator(".claim")).to_have_text(claims[2])
    page = visit("/review")
    button(page, "Filters", exact=False).click()
    page.get_by_role("combobox", name="Reason").click()
    page.get_by_role("option", name="The two models disagree").click()
    expect(page.get_by_text("No claim matches")).to_be_visible()
    expect(button(page, "Approve all agreed")).to_have_count(0)
    page = visit("/review?list=agreed&search=depot")
    button(page, "Approve all agreed").click()
    for words in ("Search: “depot”", *claims):
        expect(page.get_by_role("dialog")).to_contain_text(words)
    button(page, "Approve 3 claims").click()
    expect(page.get_by_text("3 approved in bulk")).to_be_visible()
    assert actions(home) == ["bulk_approval"] * 3


def test_a_decision_is_not_shown_as_saved_when_the_server_is_gone(visit, server):
    xval.check(SOURCE, [TRUE], high_risk=True)
    page = visit("/review")
    expect(page.locator(".claim")).to_be_visible()
    idle(page)
    server.stop()
    press(page, "a")
    expect(page.locator(".message")).to_contain_text("may not be saved")
