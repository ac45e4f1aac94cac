import csv
import io
import re
import threading

from playwright.sync_api import expect

from tests.browser.harness import button, download, fill, idle, press, run_check, upload
from tests.sample_files import pdf_bytes
from tests.standin import review
from tests.support import ALSO_TRUE, FALSE, SOURCE, TRUE, UNKNOWN, edit, latest_views, workspace_of


def source_marks(page, css_class):
    return page.locator(f'[data-part="source"] mark.{css_class}')


def test_the_main_job_survives_a_restart(visit, server):
    page = visit(name=None)
    fill(page, "Your name", "편집자")
    fill(page, "Source", SOURCE)
    fill(page, "Claims", f"1. {FALSE}\n- {TRUE}")
    expect(page.get_by_text("Estimated cost: $")).to_be_visible()
    run_check(page)
    for seat in ("seat0", "seat1"):
        expect(source_marks(page, seat)).to_have_text("The Harbour Bridge carries 450 buses a day")
    expect(button(page, "Not enough information")).to_be_in_viewport(ratio=1)

    button(page, "Approve: contradicted").click()
    expect(page.get_by_text("Saved: contradicted")).to_be_visible()
    button(page, "Next").click()
    expect(page.locator(".claim")).to_have_text(TRUE)
    page.get_by_label("Note", exact=True).fill("연도를 확인할 것")
    button(page, "Not enough information").click()
    expect(page.get_by_text("0 of 2 claims not read by a person")).to_be_visible()

    server.stop()
    server.start()
    page.reload()
    expect(
        page.get_by_text("편집자 overrode with not enough information: “연도를 확인할 것”")
    ).to_be_visible()
    page.get_by_role("link", name="Dataset").click()
    rows = csv.DictReader(io.StringIO(download(page, "Download CSV").decode("utf-8-sig")))
    assert [(row["claim"], row["label"], row["reviewer"], row["note"]) for row in rows] == [
        (FALSE, "contradicted", "편집자", ""),
        (TRUE, "not_enough_information", "편집자", "연도를 확인할 것"),
    ]
    assert "Harbour" not in server.log.read_text() and "test-key" not in server.log.read_text()


def test_results_fill_in_as_they_arrive_and_the_run_outlives_its_tab(visit, standin):
    usual, released = standin.respond, threading.Event()
    standin.respond = lambda call: (call.provider == "gemini" and not released.wait(60)) or usual(call)
    page = visit()
    button(page, "Korean example").click()
    idle(page)
    button(page, "Run check").click()
    expect(page.locator(".card")).to_contain_text(["Claude", "Waiting for an answer"])
    address = page.url
    page.close()
    released.set()
    page = visit(address[address.index("/?") :])
    expect(page.locator(".card")).to_contain_text(["Gemini", "Claude"])


def test_text_stays_text_on_every_page_and_nothing_is_fetched(visit, standin, server):
    awkward = (
        "3~5년, 10~20% US$5 or 6$ <script>alert(1)</script> "
        + "![x](//localhost:1/x.png) <img src=//localhost:1/y> **b**"
    )
    standin.judge = lambda call, _: review(
        "supported",
        awkward + " invented" * (call.provider == "gemini"),
        explanation=awkward,
        uncertainty=awkward,
    )
    page, fetched = visit(name=awkward[:40]), []
    page.on("request", lambda request: fetched.append(request.url))
    page.reload()
    fill(page, "Source", awkward)
    page.get_by_role("radiogroup").get_by_text("Draft").click()
    fill(page, "Draft", re.sub(r"[\[<*]", r"\\\g<0>", awkward))  # a draft is Markdown
    run_check(page)
    for place in (".claim", ".sentence", ".text", ".seat1 .explanation"):
        expect(page.locator(f".xval-desk {place}")).to_have_text(awkward)
    expect(page.locator(".seat0 mark.differs")).to_have_text("invented")
    page.get_by_label("Note", exact=True).fill(awkward)
    button(page, "Contradicted").click()
    button(page, "Save").click()
    expect(page.get_by_text("Saved: contradicted")).to_be_visible()
    for path, words in [("/dataset", awkward), ("/drafts", awkward[:80]), ("/review?list=decided", awkward)]:
        page.goto(server.url + path)
        expect(page.get_by_text(words, exact=True).first).to_be_visible()
    assert [url for url in fetched if not url.startswith((server.url, "data:", "blob:"))] == []


def test_bad_input_is_explained_and_kept(visit, standin):
    page = visit()
    button(page, "Run check").click()
    expect(page.get_by_role("alert")).to_contain_text("There is no source")
    fill(page, "Source", SOURCE)
    fill(page, "Claims", "x" * 2001)
    button(page, "Run check").click()
    expect(page.get_by_role("alert")).to_contain_text("The limit is 2,000")
    expect(page.get_by_role("textbox", name="Source", exact=True)).to_have_value(SOURCE)
    upload(page, "Source files", "locked.pdf", pdf_bytes(["Secret."], password="word"))
    expect(page.get_by_role("alert")).to_contain_text("password")
    upload(page, "Source files", "broken.pdf", b"%PDF-1.7\n")
    expect(page.get_by_role("alert")).to_contain_text("broken.pdf")
    expect(page.get_by_role("alert")).to_contain_text("locked.pdf")
    assert standin.calls == []


def test_a_pdf_and_a_spreadsheet_lead_to_the_highlighted_page(visit, standin):
    page = visit()
    upload(page, "Source files", "report.pdf", pdf_bytes(["Write to desk@example.org for a copy.", TRUE]))
    expect(page.locator(".xval-passage")).to_contain_text(TRUE)
    fill(page, "Publisher", "The harbour board")
    upload(page, "Claims file", "claims.csv", f"Left;Right\n{UNKNOWN};{TRUE}\n".encode())
    expect(page.get_by_role("alert")).to_contain_text("More than one column")
    page.get_by_role("combobox", name="Claims are in the column").scroll_into_view_if_needed()
    idle(page)
    page.get_by_role("combobox", name="Claims are in the column").click()
    page.get_by_role("option", name="Right").click()
    idle(page)
    button(page, "See what will be sent").click()
    expect(page.get_by_role("dialog")).to_contain_text("Write to [EMAIL_1] for a copy.")
    page.keyboard.press("Escape")
    assert standin.calls == []
    run_check(page)
    expect(page.locator(".passage")).to_contain_text("report.pdf · The harbour board · page 2")
    press(page, "p")
    expect(page.get_by_role("dialog")).to_contain_text("report.pdf, page 2")
    expect(page.get_by_role("dialog").locator("img").first).to_be_visible()


def test_a_draft_goes_from_revise_to_a_signed_off_report(visit):
    page = visit()
    fill(page, "Source", SOURCE)
    page.get_by_role("radiogroup").get_by_text("Draft").click()
    fill(page, "Draft", f"{ALSO_TRUE} {FALSE}\n\n{UNKNOWN}")
    run_check(page)
    expect(page.locator(".xval-state.revise")).to_be_visible()
    expect(page.locator(".sentence.contradicted")).to_have_text(FALSE)

    button(page, "Edit draft").click()
    expect(page.get_by_role("textbox", name="Draft", exact=True)).to_have_value(
        f"{ALSO_TRUE} {FALSE}\n\n{UNKNOWN}"
    )
    fill(page, "Draft", f"{ALSO_TRUE} {FALSE.replace('900', '450')}\n\n{UNKNOWN}")
    run_check(page)
    page.locator(".sentence.no_evidence").click()
    expect(page.locator(".claim")).to_have_text(UNKNOWN)
    press(page, "w")
    page.keyboard.type("Common knowledge in the region")
    page.keyboard.press("Enter")
    button(page, "Sign off with exceptions").click()
    expect(page.get_by_text("Signed off by Editor One")).to_be_visible()

    button(page, "Report and more", exact=False).click()
    report = download(page, "Download the report").decode()
    assert all(
        words in report for words in ("Gate: Pass", "Signed off by Editor One", "Common knowledge", "450")
    )
    page.get_by_role("link", name="Drafts").click()
    expect(page.locator(".xval-state")).to_have_text("Signed off with exceptions")
    page.get_by_role("link", name="Versions (2)").click()
    expect(page.get_by_text("Findings: Fixed 1")).to_be_visible()
    expect(page.locator("mark.differs")).to_have_text(["900", "450"])

    signed = latest_views(workspace_of(""))[0].result
    later = edit(
        "Editor One", signed, draft=f"{ALSO_TRUE} {FALSE.replace('900', '450')}\n\n{UNKNOWN}\n\n{TRUE}"
    )
    assert "Written by" not in report and "newer version" not in report
    for result, words in [(signed, "A newer version"), (later, "Carried over")]:
        page = visit(f"/?run={result.run_id}")
        button(page, "Report and more", exact=False).click()
        assert words in download(page, "Download the report").decode()
