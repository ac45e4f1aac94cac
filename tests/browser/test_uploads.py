from playwright.sync_api import expect

from tests.browser.harness import button, idle, pick, run_check, shows, upload
from tests.mail_files import eml_bytes
from tests.sample_files import zip_bytes
from tests.support import FALSE, SOURCE, TRUE

LIST = f"Fact check\nNo.,As printed,As corrected\n1,{FALSE},{TRUE}\n"


def test_the_editor_sees_and_corrects_how_uploads_were_read(visit):
    page = visit()
    mixed = "It’s open. The caf".encode() + b"\xe9 is not."
    mail = eml_bytes(
        "See the files.", [("bridge.txt", SOURCE.encode()), ("all.zip", zip_bytes({"a.txt": "A"}))]
    )
    page.locator('[data-testid="stFileUploader"]', has_text="Source files").locator("input").set_input_files(
        [
            {"name": name, "mimeType": "application/octet-stream", "buffer": data}
            for name, data in [
                ("mixed.txt", mixed),
                ("wide.txt", "Мост закрыт 5 мая.".encode("utf-16-le")),
                ("a.eml", mail),
            ]
        ]
    )
    encodings = page.get_by_role("combobox", name="Encoding")
    expect(page.get_by_role("alert").filter(has_text="mixed.txt: The file has mixed")).to_contain_text(
        "wide.txt: The"
    )
    expect(encodings).to_have_count(2)
    pick(encodings.nth(1), "Unicode (UTF-16)")
    expect(page.get_by_role("alert").filter(has_text="mixed.txt")).not_to_contain_text("wide.txt")
    expect(encodings).to_have_count(1)
    pick(encodings.first, "Unicode (UTF-8)")
    expect(page.locator(".xval-passage", has_text="Мост закрыт 5 мая.")).to_be_visible()
    expect(page.get_by_text("Not read: 1 attachment (all.zip).")).to_be_visible()
    expect(page.get_by_text("Source 4: the text that was read")).to_be_visible()

    upload(page, "Claims file", "list.csv", LIST.encode())
    expect(page.get_by_text("More than one column could hold the claims.")).to_be_visible()
    column = page.get_by_role("combobox", name="Claims are in the column")
    pick(column, "As printed")
    expect(page.locator(".xval-passage", has_text=FALSE)).to_be_visible()
    pick(column, "As corrected")
    expect(
        page.get_by_text('Claims were read from "As corrected". Not taken as claims: "Fact check".')
    ).to_be_visible()
    assert abs(column.bounding_box()["y"] - button(page, "Run check").bounding_box()["y"]) < 40

    run_check(page)
    expect(page.locator(".xval-desk .claim")).to_have_text(TRUE)
    expect(page.locator(".xval-desk")).to_contain_text("bridge.txt")

    button(page, "Add source").click()
    upload(page, "Or its files", "wide.txt", "Мост открыт 6 мая.".encode("utf-16-le"))
    pick(encodings, "Unicode (UTF-16)")
    expect(page.locator(".xval-passage")).to_contain_text("Мост открыт")
    button(page, "Add and check again").click()
    expect(page.locator(".pane")).to_contain_text("Мост открыт")
    expect(button(page, "Cancel")).to_have_count(0)
    idle(page)

    button(page, "Report and more", exact=False).click()
    button(page, "Upload the next version").click()
    upload(page, "The new text", "list.csv", LIST.encode())
    pick(column, "As printed")
    button(page, "Check this version").click()
    shows(page, FALSE)
