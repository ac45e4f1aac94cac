"""Colleagues at work on one check at once, each in a browser of their own."""

import re

from playwright.sync_api import expect

import xval
from tests.browser.harness import button, fill, idle, other_action, press, run_check
from tests.support import ALSO_TRUE, FALSE, SOURCE, TRUE, UNKNOWN, check_one, decide, numbered, version
from tests.test_confidential import MEMO, SECRET
from tests.test_dataset import rows
from tests.test_excusing import elsewhere

FIXED = FALSE.replace("900", "450")


def opened(page, claim):
    expect(page.locator(".xval-desk .claim")).to_have_text(claim)
    idle(page)
    return page


def editing(page, what="draft"):
    button(page, f"Edit {what}").click()
    expect(page.get_by_role("heading", name="Edit version")).to_be_visible()
    idle(page)
    return page


def with_note(page, action, note):
    button(page, action, exact=False).click()
    page.keyboard.type(note)
    page.keyboard.press("Enter")


def contradict(page):
    """Where no checker has, so that the desk asks for evidence first."""
    press(page, "2")
    button(page, "Save").click()


def test_a_rejection_on_the_old_version_stops_the_colleagues_new_one(visit):
    version(TRUE)
    one, two = (opened(visit("/?run=1", name), TRUE) for name in ("One", "Two"))
    fill(editing(one), "Source", "An annex.")
    run_check(one)
    expect(one.get_by_text("Version 2 by One")).to_be_visible()

    two.get_by_label("Note", exact=True).fill("It was 1999.")
    two.keyboard.press("Enter")
    contradict(two)
    expect(two.locator(".message")).to_contain_text("A newer version exists")
    button(one, "Sign off this text").click()
    expect(one.locator(".message")).to_contain_text("Not signed off")
    expect(one.get_by_text("Two overrode with contradicted: “It was 1999.”")).to_be_visible()
    two.get_by_role("link", name="Open the latest").click()
    expect(two.get_by_text("Version 2 by One")).to_be_visible()
    expect(two.locator(".xval-state.revise")).to_be_visible()


def test_two_edits_of_one_version_are_merged_and_a_clash_shows_both(visit):
    version(f"# Bridge\n\n{TRUE} {FALSE} {UNKNOWN}")
    one, two = (editing(opened(visit("/?run=1&claim=2", name), TRUE)) for name in ("One", "Two"))
    fill(one, "Draft", f"# Bridge\n\n{TRUE} {FIXED}")
    run_check(one)
    mine = f"# The bridge\n\n{TRUE} {FALSE.replace('900', '400')} {UNKNOWN}"
    fill(two, "Draft", mine)
    button(two, "Run check").click()
    expect(two.get_by_role("alert")).to_contain_text("a colleague has changed the same sentence")
    expect(two.locator("table.xval mark.differs")).to_have_text(["450", "400"])
    expect(two.get_by_role("textbox", name="Draft", exact=True)).to_have_value(mine)
    two.get_by_text("Keep my colleague's").click()
    expect(two.get_by_text("Their changes and yours are both kept")).to_be_visible()
    run_check(two)
    expect(two.locator(".sentence")).to_have_text(["The bridge", TRUE, FIXED])
    two.goto(two.url.replace("/?", "/drafts?draft=1&"))
    expect(two.get_by_text("by One")).to_be_visible()
    expect(two.get_by_text("by Two")).to_be_visible()


def test_a_list_takes_a_source_and_an_edit_survives_a_reload_and_another_page(visit):
    decide(
        "A", xval.check(SOURCE, [TRUE, "1. 5 buses ran."], checkers="claude,openai").claims[0], "contradicted"
    )
    page = editing(opened(visit("/?run=1&claim=1"), TRUE), "list")
    expect(page.get_by_text("makes no new version")).to_be_visible()
    page.reload()
    expect(page.get_by_role("textbox", name="Claims", exact=True)).to_have_value(f"{TRUE}\n1. 5 buses ran.")
    fill(page, "Source", "An annex.")
    page.get_by_role("link", name="Settings").click()
    expect(page.get_by_role("heading", name="Settings")).to_be_visible()
    page.get_by_role("link", name="Check").click()
    expect(page.get_by_text("Checked by Claude (claude-sonnet-5) and OpenAI")).to_be_visible()
    run_check(page)
    expect(page.get_by_text("Version 2 by Editor One")).to_be_visible()
    expect(page.locator(".row.contradicted")).to_have_text(TRUE)


def test_removing_takes_the_sentence_out_and_undo_works_after_a_reload(visit):
    version(f"{TRUE} {FALSE} {ALSO_TRUE}")
    page = opened(visit("/?run=1"), FALSE)
    with_note(page, "Remove", "No source for it")
    expect(page.locator(".sentence.supported")).to_have_text([TRUE, ALSO_TRUE])
    expect(page.locator(".sentence")).to_have_count(2)
    page.reload()
    expect(button(page, "Undo", exact=False)).to_be_enabled()
    press(page, "u")
    expect(page.locator(".sentence.contradicted")).to_have_text(FALSE)
    page.locator(".sentence.contradicted").click()
    opened(page, FALSE)
    button(page, "Rewrite").click()
    page.get_by_label("Wording").fill(FIXED)
    button(page, "Save").click()
    expect(page.locator(".sentence.supported")).to_have_text([TRUE, FIXED, ALSO_TRUE])
    expect(page.get_by_text("Version 4 by Editor One")).to_be_visible()


def test_a_lapsed_approval_says_whose_it_was_and_one_key_renews_it(visit):
    decide("Colleague", version(f"{TRUE} It was late.").claims[1], "supported", "I was there.")
    version(f"{ALSO_TRUE} It was late.")
    page = opened(visit("/?run=2"), "It was late.")
    expect(
        page.get_by_text("Colleague's approval no longer holds: the text that it refers to")
    ).to_be_visible()
    press(page, "r")
    expect(button(page, "Sign off this text")).to_be_visible()


def test_a_lapsed_check_elsewhere_is_told_once_and_under_its_own_name(visit):
    elsewhere(version(f"{TRUE} It was late."), note="The clerk")
    version(f"{ALSO_TRUE} It was late.")
    page = opened(visit("/?run=2"), "It was late.")
    expect(page.locator('[data-part="heading"] li')).to_have_text(
        [re.compile("check elsewhere no longer.*clerk")]
    )
    button(page, "Renew the check elsewhere").click()
    expect(button(page, "Sign off with exceptions")).to_be_visible()


def test_a_second_press_after_a_dispute_is_no_ruling_and_an_expert_rules_on_the_check_page(visit):
    check_one(high_risk=True)
    one, two = (opened(visit("/review", name), TRUE) for name in ("One", "Two"))
    press(one, "a")
    expect(one.get_by_text("Saved: supported")).to_be_visible()
    for _ in range(2):
        contradict(two)
        expect(two.locator(".message")).to_contain_text("disputed until an expert rules")
        idle(two)
    expect(button(two, "Rule on it as an expert")).to_be_visible()
    assert rows() == []
    expert = opened(visit("/?run=1", "Expert"), TRUE)
    press(expert, "3")
    expect(expert.locator(".message")).to_contain_text("as a ruling")

    two.reload()
    button(opened(two, TRUE), "Rule on it as an expert").click()
    expect(two.get_by_text("Your ruling:")).to_be_visible()
    contradict(two)
    expect(two.locator(".message")).to_contain_text("as a ruling")
    assert [(row["label"], row["reviewer"]) for row in rows()] == [("contradicted", "Two")]


def test_undo_takes_back_the_last_step_of_any_kind_also_after_a_reload(visit):
    claims = numbered(3)
    xval.check(" ".join(claims), claims)
    page = opened(visit("/?run=1"), claims[0])
    press(page, "a")
    other_action(opened(page, claims[1]), "Mark high-risk")
    expect(page.locator(".reading").get_by_text("Editor One marked it high-risk", exact=True)).to_be_visible()
    press(page, "u")
    expect(page.locator('[data-do="high_risk"]')).to_be_attached()
    page.get_by_label("Note", exact=True).fill("Ask the depot")
    button(page, "Save note").click()
    expect(page.get_by_text("added a note: “Ask the depot”")).to_be_visible()
    assert [row["claim"] for row in rows()] == claims[:1]

    page = visit("/review?list=agreed")
    button(page, "Approve all agreed").click()
    button(page, "Approve 2 claims").click()
    expect(page.get_by_text("2 approved in bulk")).to_be_visible()
    page.reload()
    expect(button(page, "Undo", exact=False)).to_be_enabled()
    press(page, "u")
    expect(page.get_by_text("2 in this list")).to_be_visible()


def test_a_confidential_draft_is_hidden_shared_and_taken_back(visit, server, standin):
    server.simulate_on_device_models()
    owner, other = visit(name="Owner"), visit(name="Other")
    fill(owner, "Source", MEMO)
    owner.get_by_role("radiogroup").get_by_text("Draft").click()
    fill(owner, "Draft", SECRET)
    owner.get_by_text("Confidential", exact=True).click()
    idle(owner)
    run_check(owner)
    owner.get_by_label("Note", exact=True).fill("From the driver")
    press(owner, "Escape")
    contradict(owner)
    expect(owner.get_by_text("Saved: contradicted")).to_be_visible()

    for path in ("/", "/drafts", "/review?list=decided", "/?run=1", "/?edit=1", "/review?case=1", "/dataset"):
        other.goto(server.url + path)
        expect(other.locator(".xval-notice, .xval-desk").first).to_be_visible()
        idle(other)
        assert (
            "Zebulon" not in other.content()
            and not other.get_by_role("combobox", name="Stored sources").count()
        )
    other.goto(server.url)
    fill(other, "Source", MEMO)
    fill(other, "Claims", SECRET)
    run_check(other)
    expect(other.get_by_text("A person rejected these same words before")).to_be_visible()
    assert standin.calls == [] and "driver" not in other.content() and "Owner" not in other.content()

    other_action(owner, "Share")
    owner.keyboard.type("Other\n")
    expect(owner.get_by_text("Owner shared it with Other", exact=True)).to_be_visible()
    other.goto(f"{server.url}/review?case=1")
    expect(other.get_by_text("“From the driver”")).to_be_visible()
    other_action(owner, "Stop sharing with Other")
    expect(owner.locator(".message")).to_contain_text("stopped sharing")
    press(other, "1")
    expect(other.get_by_text("not shared with you")).to_be_visible()


def test_an_edit_is_saved_although_a_colleague_has_renamed_its_source_meanwhile(visit):
    version(TRUE, xval.Source(SOURCE, name="a.pdf"))
    one = editing(opened(visit("/?run=1", "One"), TRUE))
    check_one(FALSE, xval.Source(SOURCE, name="b.pdf"))
    fill(one, "Draft", ALSO_TRUE)
    run_check(one)
    expect(one.get_by_text("Version 2 by One")).to_be_visible()
