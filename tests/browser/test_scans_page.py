"""A screenshot as a source, from the upload to the picture beside the claim."""

from playwright.sync_api import expect

import xval
from tests.browser.harness import button, fill, idle, press, run_check
from tests.browser.test_check_page import upload
from tests.sample_files import pdf_bytes
from tests.sample_scans import picture_bytes, picture_of
from tests.support import ALSO_TRUE, TRUE
from xval.core.source import LeftOut, Omission
from xval.workflows import files

CLOSE_UP = '[data-part="original"] img'


def test_a_claim_on_a_screenshot_is_shown_with_its_picture(visit, server, monkeypatch, tmp_path):
    page = visit()
    upload(page, "Source", "shot.png", picture_bytes(picture_of(f"{TRUE} {ALSO_TRUE}")))
    expect(page.get_by_text("shot.png, ").first).to_be_attached()
    idle(page)
    fill(page, "Claims", f"{TRUE}\n{ALSO_TRUE}")
    run_check(page)
    expect(page.locator(CLOSE_UP)).to_be_in_viewport(ratio=0.99)
    expect(page.locator(".xval-desk .notes")).to_contain_text("recognised in a picture")
    first = page.locator(CLOSE_UP).get_attribute("src")

    server.stop()
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))  # so nothing can be recognised a second time
    server.start()
    page.reload()
    expect(page.locator(CLOSE_UP)).to_have_attribute("src", first)
    press(page, "p")
    expect(page.locator("dialog img").last).to_be_visible()
    page.keyboard.press("Escape")
    press(page, "s")
    expect(page.locator(".xval-desk .claim")).to_have_text(ALSO_TRUE)
    expect(page.locator(CLOSE_UP)).not_to_have_attribute("src", first)


def test_the_desk_says_how_a_source_was_read_and_offers_only_pages_that_exist(visit):
    fetched = xval.Source(
        ALSO_TRUE,
        left_out=(Omission(LeftOut.PICTURES, 2),),
        fetched_at="2025-03-04T12:00:00+00:00",
        archived_at="2021-05-06T12:00:00+00:00",
    )
    result = xval.check([files.read_bytes("a.pdf", pdf_bytes([TRUE])), fetched], [TRUE, ALSO_TRUE])
    page = visit(f"/?run={result.run_id}&claim={result.claims[0].id}")
    for words in ("2 pictures", "archived copy", "Fetched on"):
        expect(page.locator(".xval-desk .notes")).to_contain_text(words)
    button(page, "PDF page").click()
    expect(page.locator("dialog h4")).to_have_text("a.pdf, page 1")
    expect(page.locator(CLOSE_UP)).to_have_count(0)
    page.keyboard.press("Escape")
    page.locator(f'[data-claim="{result.claims[1].id}"]').click()
    expect(page.locator(".xval-desk .claim")).to_have_text(ALSO_TRUE)
    expect(button(page, "PDF page")).to_have_count(0)
