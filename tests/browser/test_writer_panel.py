from playwright.sync_api import expect

from tests.browser.harness import button, download, idle
from tests.support import FALSE, TRUE, decide, version, workspace_of
from tests.word_files import comments_in, paragraph, with_brackets, word_file
from xval.workflows.files import read_draft
from xval.workflows.reviewing.queries import queries_text

NOTE = "Is it 3~5 or US$5 or 6$? <b>![](x)</b>"


def test_the_queries_and_the_final_text_are_copied_and_downloaded(visit):
    result = version(read_draft("story.docx", word_file(paragraph(TRUE), paragraph(FALSE))))
    decide("Editor One", result.claims[1], "contradicted", NOTE, on=result)
    page = visit(f"/?run={result.run_id}", permissions=["clipboard-read", "clipboard-write"])

    def copied(label):
        button(page, label).click()
        expect(page.get_by_text("Copied.").filter(visible=True)).to_have_count(1)
        return page.evaluate("navigator.clipboard.readText()")

    button(page, "Queries and text").click()
    expect(page.get_by_role("dialog")).to_contain_text(NOTE)
    queries = copied("Copy the queries")
    assert f"1. “{FALSE}”" in queries and NOTE in queries
    assert download(page, "Download as text").decode() == queries
    own = download(page, "Download as Word comments")
    assert with_brackets(own) == [TRUE, FALSE.replace("900", "⟦900⟧")] and NOTE in str(comments_in(own))

    page.get_by_role("combobox", name="Language of the queries").click()
    page.get_by_role("option", name="한국어").click()
    korean = queries_text(workspace_of("Editor One"), result.run_id, "ko")
    idle(page)
    assert download(page, "Download as text").decode() == korean

    page.get_by_role("tab", name="Final text").click()
    assert copied("Copy the text") == f"{TRUE}\n\n{FALSE}\n"
    assert with_brackets(download(page, "Download for Word")) == [TRUE, FALSE]
