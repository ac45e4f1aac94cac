import io

import pandas as pd
from playwright.sync_api import expect

import xval
from tests.browser.harness import button, download, fill, idle, pick
from tests.standin import Raw
from tests.support import FALSE, SOURCE, TRUE, UNKNOWN, check_one, decide
from tests.test_dataset import rows

CASES = ".xval-frame tbody tr"


def test_the_dataset_page_imports_filters_pages_and_keeps_its_view_on_reload(visit):
    page = visit("/dataset")
    button(page, "Import", exact=False).click()
    lines = [
        "source,claim,label",
        *(f"원문,<b>주장</b> {number},모순" for number in range(30)),
        "원문,Another.,supported",
    ]
    page.locator("input[type=file]").set_input_files(
        {"name": "a.csv", "mimeType": "text/csv", "buffer": "\n".join(lines).encode("cp949")}
    )
    expect(page.get_by_text("a.csv")).to_be_visible()
    idle(page)
    button(page, "Import these cases").click()
    expect(page.get_by_text("Imported 31 cases")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator(".xval-balance")).to_contain_text("Korean: 30 · 97%")

    fill(page, "Search claims", "주장")
    expect(page.get_by_text("30 labelled cases")).to_be_visible()
    button(page, "Next page").click()
    expect(page.locator(CASES)).to_have_count(5)
    page.reload()
    expect(page.get_by_role("textbox", name="Search claims")).to_have_value("주장")
    expect(page.locator(CASES)).to_have_count(5)
    expect(page.locator(CASES).last).to_contain_text("<b>주장</b> 0")
    assert len(pd.read_parquet(io.BytesIO(download(page, "Download Parquet")))) == 30
    pick(page.get_by_role("combobox", name="Label"), "contradicted")
    expect(page.locator(CASES)).to_have_count(25)


def test_a_label_is_corrected_on_the_spot_and_taken_back(visit):
    decide("A", check_one(FALSE), "supported")
    page = visit("/dataset", name=None)
    button(page, "Change").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_text("contradicted", exact=True).click()
    expect(dialog).to_contain_text("saved as your ruling")
    dialog.get_by_text("Figure", exact=True).click()
    fill(page, "Your name, for the record", "Editor One")
    button(page, "Save").click()
    expect(page.locator(CASES)).to_contain_text("contradictedFigure")
    assert [(row["label"], row["reviewer"], row["error_kind"]) for row in rows()] == [
        ("contradicted", "Editor One", "figure")
    ]
    button(page, "Undo").click()
    expect(page.locator(CASES)).to_contain_text("supported")
    button(page, "Change").click()
    expect(dialog.get_by_role("radio", name="supported")).to_be_checked()


def test_quality_opens_with_the_desks_questions_and_an_evaluation_names_its_cause(
    visit, standin, monkeypatch
):
    monkeypatch.setenv("XVAL_SPOT_CHECK_RATE", "1")
    cleared, _ = xval.check(SOURCE, [TRUE, UNKNOWN]).claims
    decide("A", cleared, "contradicted")
    decide("A", check_one(FALSE, high_risk=True), "contradicted")
    page = visit("/quality")
    expect(page.locator(".xval-headline")).to_contain_text(["100% 1 of 1;", "33% 1 of 3;"])
    expect(page.locator("tr", has_text="Marked high-risk")).to_contain_text("0% (0 of 1)")
    expect(page.get_by_text("claude-sonnet-5: 50% (1 of 2;")).to_contain_text("too few cases")
    expect(page.locator('[data-testid="stVegaLiteChart"] svg').first).to_be_visible()

    standin.script["claude"] = [Raw(status=401)] * 9
    for checker in ("Gemini", "claude:claude-haiku-4-5"):
        pick(page.locator(".st-key-eval-checkers input"), checker)
    page.keyboard.press("Escape")
    button(page, "Run evaluation").click()
    expect(page.get_by_role("alert")).to_contain_text("did not accept the API key")
    standin.script["claude"].clear()
    button(page, "Resume").click()
    expect(page.get_by_text("False claims cleared: 50% (1 of 2")).to_be_visible()
    expect(page.locator("tr", has_text="claude-sonnet-5: 50%")).to_contain_text("claude-haiku-4-5")
    expect(page.get_by_text("Baseline: the verdicts recorded with each label")).to_be_visible()
