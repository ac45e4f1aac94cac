"""Walks through every page, dialog and kind of error, in any language. All that it enters is Korean."""

from playwright.sync_api import expect

from tests.ask_support import play, prefers, said
from tests.browser import library_story as story
from tests.browser.harness import button, download, fill, idle, upload
from tests.standin import Raw
from xval.core.translation import say, say_count


def screens(page, url, standin):
    """Stops at each screen, and yields its name. The caller is inside `in_language`."""
    standin.judge = story.judge
    for part in (_form, _story, _review, _lists, _ask, _pause, _settings):
        for name in part(page, url, standin):
            idle(page)
            expect(page.get_by_test_id("stSkeleton")).to_have_count(0)
            yield name


def _press(page, message):
    button(page, say(message)).first.click()
    idle(page)


def _dialog(page, label):
    button(page, label).first.click()
    expect(page.get_by_role("dialog")).to_be_visible()
    yield label
    page.get_by_role("dialog").get_by_role("button", name=say("Close"), exact=True).click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    idle(page)


def _popover(page, label):
    opener = page.get_by_test_id("stPopoverButton").filter(has_text=label)
    opener.click()
    expect(page.get_by_test_id("stPopoverBody")).to_be_visible()
    yield label
    opener.click()
    expect(page.get_by_test_id("stPopoverBody")).to_have_count(0)


def _page(page, address):
    page.goto(address)
    expect(page.locator("h2, .xval-desk, .xval-notice").first).to_be_visible()
    idle(page)
    for closed in page.locator('[data-testid="stExpander"] details:not([open]) > summary').element_handles():
        if closed.is_visible():
            closed.click()
    yield address
    for tab in page.get_by_role("tab").all()[1:]:
        tab.click()
        yield f"{address}, {tab.inner_text()}"


def _form(page, url, standin):
    for path in ("/review", "/for_you", "/drafts", "/dataset", "/quality", "/?run=9", "/"):
        yield from _page(page, url + path)
    _press(page, "Run check")
    expect(page.get_by_role("alert")).to_be_visible()
    yield "nothing to check"
    upload(page, say("Source files"), "깨진 파일.pdf", b"%PDF-1.7\n")
    expect(page.get_by_role("alert").filter(has_text="깨진 파일")).to_be_visible()
    yield "a damaged file"
    button(page, say("Remove {name}", name="깨진 파일.pdf")).click()
    idle(page)
    upload(page, say("Source files"), "결과 보고.hwp", story.SOURCE)
    page.get_by_test_id("stExpander").filter(has_text="1").locator("summary").first.click()
    page.get_by_role("radiogroup").get_by_text(say("Draft"), exact=True).click()
    fill(page, say("Draft"), f"{story.DRAFT}[^1]\n\n[^1]: {url}/회의록")
    yield "a full form"
    button(page, say_count("Fetch {count:,} page", "Fetch {count:,} pages", 1)).click()
    page.locator(".st-key-citations").wait_for()
    yield "an address that is not fetched"
    yield from _popover(page, say("More options"))
    yield from _dialog(page, say("See what will be sent"))
    page.get_by_test_id("stMainMenuButton").click()
    yield "the menu"
    page.keyboard.press("Escape")


def _story(page, url, standin):
    _press(page, "Run check")
    expect(page.locator(".xval-desk .claim")).to_have_text(story.WRONG_BUDGET)
    expect(button(page, say("Cancel")).and_(page.locator("[kind]"))).to_have_count(0)
    yield "the story"
    for label in ("Queries and text", "Add source"):
        yield from _dialog(page, say(label))
    _press(page, "Rewrite")
    page.get_by_role("textbox", name=say("Wording"), exact=True).fill(story.BUDGET)
    yield "rewriting"
    _press(page, "Save")
    expect(page.locator(".sentence.supported", has_text=story.BUDGET)).to_be_visible()
    page.locator(".sentence", has_text=story.UNSOURCED).click()
    expect(page.locator(".xval-desk .claim")).to_have_text(story.UNSOURCED)
    _press(page, "Checked elsewhere")
    yield "checked elsewhere"
    yield from _dialog(page, say("Add my record…"))
    for label in ("What changed", "Upload the next version"):
        page.get_by_test_id("stPopoverButton").filter(has_text=say("Report and more")).click()
        yield "the report's menu"
        yield from _dialog(page, say(label))
    page.get_by_test_id("stPopoverButton").filter(has_text=say("Report and more")).click()
    report = download(page, say("Download the report")).decode()
    page.evaluate(
        "report => document.body.appendChild(document.createElement('p')).setHTMLUnsafe(report)", report
    )
    yield "the report"


def _review(page, url, standin):
    yield from _page(page, url + "/review")
    yield from _popover(page, say("Filters"))
    button(page, say("not enough information").capitalize()).click()
    expect(page.locator(".xval-desk .message")).not_to_be_empty()
    yield "a rejection"
    _press(page, "Ask an expert")
    page.get_by_role("textbox", name=say("Note"), exact=True).fill("써도 될까요?")
    yield "a referral"
    _press(page, "Save")
    yield from _page(page, url + "/review?list=agreed")
    yield from _dialog(page, say("Approve all agreed"))


def _lists(page, url, standin):
    for path in ("/for_you", "/drafts?draft=1", "/dataset", "/quality", "/drafts"):
        yield from _page(page, url + path)
    yield from _dialog(page, say("Details"))


def _ask(page, url, standin):
    reason = "그렇게 압니다."
    judge = prefers("세종")
    answers = {"claude": said("서울", reason), "gemini": said("세종", reason)}
    play(standin, lambda call: judge(call) | {"rationale": reason}, **answers)
    yield from _page(page, url + "/ask")
    yield from _popover(page, say("More options"))
    fill(page, say("Question"), "정부청사는 어느 도시에 있나요?")
    _press(page, "Ask both models")
    expect(button(page, say("Reject both"))).to_be_visible()
    yield "two answers"
    del standin.respond
    _press(page, "Reject both")
    yield from _page(page, url + "/ask")


def _pause(page, url, standin):
    standin.script["claude"] = [Raw(status=401)]
    yield from _page(page, url + "/")
    fill(page, say("Source"), story.HOURS)
    fill(page, say("Claims"), story.HOURS)
    _press(page, "Run check")
    expect(button(page, say("Resume"))).to_be_visible()
    yield "a pause"


def _settings(page, url, standin):
    yield from _page(page, url + "/settings")
    page.get_by_role("tab").first.click()
    standin.script["claude"] = [Raw(status=401)]
    _press(page, "Test keys, models and database")
    expect(page.get_by_role("alert").first).to_be_visible()
    yield "a refused key"
