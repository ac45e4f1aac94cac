"""A story from the form to its sign-off."""

import time

from playwright.sync_api import expect

import xval
from tests.browser import ferry_story as story
from tests.browser.harness import button, fill, idle, press, ready_for_keys, run_check, shows, upload
from tests.browser.test_review_page import actions
from tests.support import ALSO_TRUE, FALSE, SOURCE, TRUE, UNKNOWN, latest_views, version, workspace_of
from tests.test_dataset import rows
from xval.workflows.reviewing.queries import queries_text


def checked(page, number):
    expect(page.get_by_text(f"Version {number} by")).to_be_visible()
    expect(page.locator(".xval-desk progress")).to_have_count(0, timeout=120_000)
    expect(button(page, "Cancel")).to_have_count(0)
    idle(page)


def latest():
    return latest_views(workspace_of("Editor One"))[0]


def test_by_keyboard_from_the_form_to_the_sign_off(visit, standin):
    standin.judge = story.judge
    page = visit(name=None)
    fill(page, "Source", story.SOURCE)
    page.get_by_role("radiogroup").get_by_text("Draft").click()
    fill(page, "Draft", story.DRAFT)
    run_check(page)
    shows(page, story.WRONG_FARE)
    expect(page.locator(".to-do")).to_contain_text(
        "2 contradicted, 3 not enough information, 1 needs a person"
    )
    expect(page.locator(".draft :is(h3, h4)")).to_have_count(3)
    expect(page.locator(".draft td")).to_have_text(["Heron", "2,140", "Tern", "2,040"])
    assert page.locator(".reading").inner_text().count("A single crossing costs $3.50.") == 1

    press(page, "t")
    page.keyboard.type("$3.50\nEditor One\n")  # over the disputed words; then the name is asked for
    checked(page, 2)
    shows(page, "A single crossing costs $3.50.")
    expect(page.get_by_role("textbox", name="Your name", exact=True)).to_have_value("Editor One")

    press(page, "s")
    shows(page, story.WRONG_REVENUE)
    expect(page.locator(".passage .cell")).to_have_text("4,213")
    expect(page.locator(".passage .caption")).to_contain_text(["Table 2", "in thousands"])
    for width in (1024, 1366):
        page.set_viewport_size({"width": width, "height": 768})
        for part in page.locator(".claim, .card, .card .xval-state, .passage .cell, .choices button").all():
            expect(part).to_be_in_viewport(ratio=0.99)
        assert page.locator(".card").evaluate_all("all => all.every(e => e.scrollWidth <= e.clientWidth)")
    press(page, "m")
    expect(page.locator(".message")).to_contain_text("added a note")
    assert "the table gives 4,213" in queries_text(workspace_of("Editor One"), latest().version.id)
    press(page, "t")
    page.keyboard.type("$4.2 million\n")
    checked(page, 3)

    press(page, "s")
    shows(page, story.UNSOURCED[0])
    press(page, "c")
    page.keyboard.type("The mayor's office")
    page.keyboard.press("Tab")
    page.keyboard.type("I\n")
    for claim in story.UNSOURCED[1:]:
        shows(page, claim)
        press(page, "x")
    shows(page, story.DOUBTED)
    press(page, "w")
    page.keyboard.type("Known in the town\n")
    expect(page.locator(".message")).to_contain_text("(2 claims)")
    shows(page, story.DOUBTED)
    press(page, "1")
    expect(button(page, "Sign off, with 1 of its citations unread")).to_be_visible()
    press(page, "g")
    expect(page.locator(".to-do")).to_contain_text(
        "Signed off by Editor One. It rests on: 43 supported, 2 waived, 1 checked elsewhere"
    )
    expect(page.locator(".name .xval-state.qualified")).to_have_text("Signed off with exceptions")
    assert f"[single crossing]({story.URL}) costs $3.50." in latest().version.draft_text
    assert [claim.checked_elsewhere for claim in latest().result.claims if claim.checked_elsewhere] == [
        "call"
    ]


def test_by_mouse_sources_claims_records_and_the_next_version_are_added(visit):
    others = ["Oakley has a mill.", "Marlow has a fair."]
    version(" ".join([TRUE, UNKNOWN, *others]))
    page = visit("/?run=1")
    shows(page, UNKNOWN)
    button(page, "Add source").click()
    fill(page, "Its text, or web addresses, one a line", "Half a source.")
    page.keyboard.press("Escape")
    button(page, "Add source").click()
    expect(page.get_by_role("dialog").locator("textarea")).to_have_value("Half a source.")
    upload(page, "Or its files", "plan.txt", UNKNOWN.encode())
    idle(page)
    button(page, "Add and check again").click()
    checked(page, 2)
    shows(page, UNKNOWN)
    expect(page.locator(".passage")).to_contain_text("plan.txt")

    button(page, "Add claim").click()
    page.get_by_label("Wording").fill(ALSO_TRUE)
    button(page, "Save").click()
    checked(page, 3)
    shows(page, ALSO_TRUE)

    for claim in others:
        page.locator(".sentence", has_text=claim).click(modifiers=["ControlOrMeta"])
    button(page, "Checked elsewhere").click()
    page.get_by_label("How it was checked").select_option("email")
    button(page, "Add my record…").click()
    fill(page, "Your notes of the call, the e-mail or the page's text", "The clerk confirms both.")
    button(page, "Save as checked elsewhere").click()
    checked(page, 4)
    expect(page.locator(".sentence.checked_elsewhere")).to_have_text(others)
    expect(page.locator(".is-picked")).to_have_count(0)
    assert "The clerk confirms both." in [source.text for source in latest().sources.values()]

    button(page, "Report and more", exact=False).click()
    button(page, "Upload the next version").click()
    upload(page, "The new text", "second try.md", " ".join([TRUE, UNKNOWN, *others, FALSE]).encode())
    button(page, "Check this version").click()
    checked(page, 5)
    shows(page, FALSE)
    expect(page.locator(".name button")).to_have_text("story")  # and not the file's name
    page.locator(".name button").click()
    page.get_by_role("textbox", name="Title", exact=True).fill("The **bridge**")
    page.get_by_role("dialog").get_by_role("button", name="Save").click()
    expect(page.locator(".name button")).to_have_text("The **bridge**")


def test_a_key_after_a_rejection_gives_its_kind_and_the_next_claim_does_not_wait(visit, home):
    xval.check(SOURCE, [FALSE, UNKNOWN, "Oakley has a mill.", TRUE])
    page = visit("/?run=1")
    shows(page, FALSE)
    kinds = page.locator('[data-part="kinds"]')
    for key in "4a":  # nothing is rejected yet
        press(page, key)
    shows(page, UNKNOWN)
    expect(kinds).to_contain_text(FALSE[:30])
    ready_for_keys(page)
    for key in "4a":  # without a pause
        page.keyboard.press(key)
    expect(kinds).to_contain_text(UNKNOWN[:30])
    press(page, "1")
    expect(kinds).to_be_hidden()
    idle(page)
    assert actions(home) == ["approved", "classified", "approved", "overridden"]
    assert [state.error_kind for state in latest().states] == ["figure", None, None, None]


def test_one_key_after_a_rewrite_makes_the_old_sentence_a_case_with_its_correction(visit):
    xval.check(SOURCE, [FALSE, UNKNOWN])
    page = visit("/?run=1")
    kinds = page.locator('[data-part="kinds"]')
    shows(page, FALSE)
    press(page, "t")
    page.keyboard.press("Control+a")
    page.keyboard.type(f"{TRUE}\n")
    checked(page, 2)
    expect(kinds).to_contain_text(f"Was “{FALSE[:30]}")
    assert not rows()  # an edit is no verdict
    press(page, "4")
    expect(kinds).to_contain_text("What kind of error")
    press(page, "5")
    expect(kinds).to_be_hidden()
    ((claim, label, kind, correction),) = [
        [row[name] for name in ("claim", "label", "error_kind", "correction")] for row in rows()
    ]
    assert (claim, label, kind, correction) == (FALSE, "contradicted", "date", TRUE)
    assert not latest().states[0].claim.is_finding


def test_rejecting_old_words_that_a_colleague_approved_says_so_also_after_a_doubled_key(visit):
    xval.check(SOURCE, [FALSE, UNKNOWN])
    page, colleague = visit("/?run=1"), visit("/?run=1", "Colleague")
    shows(page, FALSE)
    shows(colleague, FALSE)
    press(page, "d")
    page.keyboard.type("Wrong\n")
    checked(page, 2)
    press(colleague, "1")
    expect(colleague.locator(".message")).to_contain_text("Saved")
    key = page.locator('[data-was="contradicted"]')
    key.evaluate("key => { key.click(); key.click(); }")
    expect(key).to_have_count(0)
    idle(page)
    expect(page.locator(".message")).to_contain_text("disputed")
    assert not rows()


def test_a_referral_names_its_expert_who_asks_back(visit):
    xval.check(SOURCE, [UNKNOWN])
    editor = visit("/?run=1")
    shows(editor, UNKNOWN)
    press(editor, "e")
    editor.keyboard.type("Is it so?")
    editor.keyboard.press("Tab")
    editor.keyboard.type("Head\n")
    expect(editor.locator(".reading")).to_contain_text("asked an expert (Head): “Is it so?”")
    expert = visit("/?run=1", "Head")
    expect(expert.get_by_role("link", name="For you (1)")).to_be_visible()
    shows(expert, UNKNOWN)
    press(expert, "e")
    expert.keyboard.type("Which town?\n")
    expect(expert.get_by_role("link", name="For you", exact=True)).to_be_visible()
    press(editor, "s")
    expect(editor.locator(".reading")).to_contain_text("Head asked back: “Which town?”")
    expect(editor.get_by_role("link", name="For you (1)")).to_be_visible()


def test_the_next_claim_shows_at_once_but_nothing_is_saved_unseen_or_unanswered(visit, server, home):
    xval.check(SOURCE, [UNKNOWN, "Oakley has a mill.", FALSE])
    page = visit("/?run=1")
    shows(page, FALSE)
    idle(page)
    server.stop()
    stopped = time.time()
    expect(page.locator('[data-testid="stApp"]')).not_to_have_attribute(
        "data-test-connection-state", "CONNECTED"
    )
    server.start()
    expect(page.locator('[data-testid="stApp"]')).to_have_attribute("data-test-connection-state", "CONNECTED")
    page.wait_for_function(
        "since => document.querySelector('.xval-desk').desk.data.drawn > since", arg=stopped
    )
    press(page, "a")
    expect(page.locator(".message")).to_contain_text("Saved: contradicted")
    shows(page, UNKNOWN)

    page.get_by_label("Note", exact=True).fill("Not in the plan")
    server.stop()
    ready_for_keys(page)
    at_once = """() => {
      document.querySelector('[data-do="approve"]').click();
      return ['.claim', '.message'].map((part) => document.querySelector(part).textContent);
    }"""
    assert page.evaluate(at_once) == ["Oakley has a mill.", "Saving…"]
    expect(page.locator(".message")).to_contain_text("may not be saved")
    shows(page, UNKNOWN)
    expect(page.get_by_label("Note", exact=True)).to_have_value("Not in the plan")
    assert actions(home) == ["approved"]
