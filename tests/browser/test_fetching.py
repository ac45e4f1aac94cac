import io
import json
import re
import zipfile

from playwright.sync_api import expect

from tests.browser.harness import button, fill, idle, run_check, upload
from tests.sample_files import pdf_bytes
from tests.support import ALSO_TRUE, SOURCE, TRUE, UNKNOWN, workspace_of
from tests.web import HTML, article, site_fixture  # noqa: F401
from xval.workflows.checking.results import show_version

BUSES, TOLLS = "The Harbour Bridge carries 450 buses a day.", "Tolls ended after the flood."
FERRY = "Seven ferries sail from Dunmore every winter morning."
OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def word_draft(links, footnotes):
    """A sentence a paragraph: first those that are links, then those whose footnote holds an address."""

    def part(root, content):
        main = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
        return f'<w:{root} xmlns:w="{main}" xmlns:r="{OFFICE}">{content}</w:{root}>'

    def run(text):
        return f"<w:r><w:t>{text}</w:t></w:r>"

    body, notes = "", ""
    targets = f'<Relationship Id="notes" Type="{OFFICE}/footnotes" Target="footnotes.xml"/>'
    for n, (sentence, address) in enumerate(links.items()):
        body += f'<w:p><w:hyperlink r:id="link{n}">{run(sentence)}</w:hyperlink></w:p>'
        targets += (
            f'<Relationship Id="link{n}" Type="{OFFICE}/hyperlink" Target="{address}" TargetMode="External"/>'
        )
    for n, (sentence, address) in enumerate(footnotes.items(), 1):
        body += f'<w:p>{run(sentence)}<w:r><w:footnoteReference w:id="{n}"/></w:r></w:p>'
        notes += f'<w:footnote w:id="{n}"><w:p>{run(address)}</w:p></w:footnote>'
    package = "http://schemas.openxmlformats.org/package/2006/relationships"
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("word/document.xml", part("document", f"<w:body>{body}</w:body>"))
        archive.writestr("word/footnotes.xml", part("footnotes", notes))
        archive.writestr(
            "word/_rels/document.xml.rels", f'<Relationships xmlns="{package}">{targets}</Relationships>'
        )
    return file.getvalue()


def choose_draft(page):
    page.get_by_role("radiogroup").get_by_text("Draft").click()
    idle(page)


def test_a_word_draft_goes_to_a_result_on_one_press(site, visit, server):
    tracked = f'{TRUE} {ALSO_TRUE}<img src="/pixel.png"><link rel="stylesheet" href="/style.css">'
    site.serve("/tolls", article(TOLLS, title="Tolls"))
    links = {
        TRUE: site.serve("/right", article(tracked, title="Opening")),
        ALSO_TRUE: site.serve("/wrong", article("Rain is expected all week in the hills.", title="Weather")),
        UNKNOWN: f"{site.url}/dead",
    }
    footnotes = {
        FERRY: site.serve(
            "/paywall", article("Winter brings changes at sea.", "Subscribe to continue reading.")
        ),
        BUSES: site.serve("/buses.pdf", pdf_bytes([BUSES]), headers={"Content-Type": "application/pdf"}),
        TOLLS: site.redirect("/moved", "/tolls"),
    }
    page, loaded = visit(), []
    page.on("request", lambda request: loaded.append(request.url))
    choose_draft(page)
    upload(page, "Draft file", "story.docx", word_draft(links, footnotes))
    expect(page.get_by_text("6 cited, 0 supplied")).to_be_in_viewport()
    assert site.asked == []
    run_check(page, "Fetch and check")

    claims = {claim.claim: claim for claim in result_on(page).claims}
    assert [claims[sentence].final_verdict for sentence in (TRUE, BUSES, TOLLS)] == ["supported"] * 3
    assert "citation_not_supporting" in claims[ALSO_TRUE].reasons
    for sentence, cause in ((UNKNOWN, "dead_link"), (FERRY, "paywall")):
        assert (
            "citation_unavailable" in claims[sentence].reasons
            and claims[sentence].cites[0].unavailable == cause
        )
    for sentence in (TOLLS, BUSES, TRUE):
        page.locator(".sentence", has_text=sentence).click()
        expect(page.locator('[data-part="source"] mark').first).to_contain_text(sentence[:26])
    assert sorted(site.paths) == ["/buses.pdf", "/dead", "/moved", "/paywall", "/right", "/tolls", "/wrong"]
    assert [url for url in loaded if not url.startswith((server.url, "data:", "blob:"))] == []

    site.serve("/tolls", article("Tolls are to stay for good.", title="Tolls"))
    button(page, "Fetch again").click()
    button(page, "Fetch").click()
    expect(page.get_by_text(f"The evidence for “{TOLLS}” no longer stands").first).to_be_visible()
    expect(page.get_by_text("Version 2 by Editor One")).to_be_visible()


def test_pasted_links_are_fetched_once_and_an_unavailable_page_is_supplied(site, visit, monkeypatch):
    closest = {"timestamp": "20190304050607", "url": f"{site.url}/web/20190304050607/{site.url}/dead"}
    site.serve("/wayback/available", json.dumps({"archived_snapshots": {"closest": closest}}), headers=HTML)
    site.serve(f"/web/20190304050607id_/{site.url}/dead", article(ALSO_TRUE))
    monkeypatch.setenv("XVAL_ARCHIVE_URL", site.url)
    cited = {
        TRUE: site.serve("/a", article(TRUE)),
        ALSO_TRUE: f"{site.url}/dead",
        FERRY: site.serve("/b", "", 402),
    }
    page = visit(permissions=["clipboard-read", "clipboard-write"])
    choose_draft(page)
    page.evaluate(
        """([html, plain]) => navigator.clipboard.write([new ClipboardItem({
            "text/html": new Blob([html], {type: "text/html"}), "text/plain": new Blob([plain], {type: "text/plain"})
        })])""",
        ["".join(f'<p><a href="{url}">{text}</a></p>' for text, url in cited.items()), "\n\n".join(cited)],
    )
    draft = page.get_by_role("textbox", name="Draft", exact=True)
    expect(page.locator("[data-listening=paste]")).to_be_attached()
    draft.press("ControlOrMeta+v")
    button(page, "Fetch 3 pages").click()
    expect(page.get_by_text("3 cited, 1 supplied, 2 unavailable")).to_be_visible()
    expect(page.locator(".st-key-citations")).to_contain_text("behind a paywall")

    button(page, "Get an archived copy").click()
    expect(page.locator(".st-key-citations")).to_contain_text("archived copy from Mar 4, 2019")
    page.get_by_role("link", name="Dataset").click()
    expect(draft).to_have_count(0)
    page.get_by_role("link", name="Check", exact=True).click()
    expect(page.get_by_text("3 cited, 2 supplied, 1 unavailable")).to_be_visible()
    expect(draft).to_have_value(re.compile("/dead"))
    fill(page, "Draft", f"{draft.input_value()}\n\n{TOLLS}")
    button(page, "Give a copy", exact=False).click()
    fill(page, "Or its text", FERRY)
    button(page, "Use this text").click()
    expect(page.get_by_text("3 cited, 3 supplied")).to_be_visible()
    page.keyboard.press("Escape")
    run_check(page)
    assert [claim.final_verdict for claim in result_on(page).claims[:3]] == ["supported"] * 3
    assert site.paths.count("/a") == 1


def test_a_page_that_was_taken_for_a_wall_is_read_anyway(site, visit):
    page = visit()
    choose_draft(page)
    fill(page, "Draft", f"[{TRUE}]({site.serve('/a', article(TRUE, 'Subscribe to continue reading.'))})")
    button(page, "Fetch 1 page").click()
    button(page, "Read it anyway").click()
    expect(page.get_by_text("1 cited, 1 supplied")).to_be_visible()
    run_check(page)
    assert result_on(page).claims[0].final_verdict == "supported"


def test_an_address_and_pasted_texts_are_separate_sources_and_a_confidential_check_warns_first(
    site, visit, server
):
    server.simulate_on_device_models()
    page = visit()
    fill(page, "Source", site.serve("/a", article(SOURCE)))
    button(page, "Paste another text").click()
    fill(page, "Source text 2", FERRY)
    fill(page, "Claims", f"{TRUE}\n{FERRY}")
    page.get_by_text("Confidential", exact=True).click()
    expect(page.get_by_text("these sites will see which of their pages are fetched")).to_be_visible()
    assert site.asked == []
    run_check(page)
    result = result_on(page)
    assert len(result.sources) == 2 and site.paths == ["/a"]
    assert [claim.reviews[0].verdict for claim in result.claims] == ["supported"] * 2


def result_on(page):
    return show_version(workspace_of("Editor One"), int(re.search(r"run=(\d+)", page.url)[1])).result
