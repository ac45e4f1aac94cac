"""Scans and pictures are recognised, on the pages that need it, with the real Tesseract."""

import io

import numpy as np
import pypdfium2
import pytest
from PIL import Image, ImageOps

from tests.sample_files import drawn_pdf, pdf_bytes
from tests.sample_scans import picture_bytes, picture_of, rendered, scanned_pdf, write
from xval.core.errors import InputError
from xval.core.evidence.anchoring import anchor
from xval.core.source import Span
from xval.documents.isolation import keeping_processes
from xval.documents.pdf_pages import highlighted_pages
from xval.documents.scans import limits
from xval.documents.scans.reading import read_pages

ENGLISH = "The harbour bridge carried 4,180 buses in the spring, and the repairs cost 27% more than planned."
KOREAN = "도서관 이용자는 모두 3만 5천 명이었다."
TYPESET = "This page was typeset."


@pytest.fixture(scope="module", autouse=True)
def _quickly():
    with keeping_processes():
        yield


def read_picture(picture, format="PNG", **options):
    return read_pages(picture_bytes(picture, format, **options), is_picture=True)


def words(source):
    return " ".join(source.text.split())


def with_exif_rotation(picture):
    exif = Image.Exif()
    exif[274] = 6
    return picture_bytes(picture.rotate(90, expand=True), "JPEG", exif=exif)


def letters_alone(picture, grey):
    return Image.merge("LA", [Image.new("L", picture.size, grey), ImageOps.invert(picture)])


def in_shadow(picture):
    return Image.fromarray((np.asarray(picture) * np.linspace(0.4, 1, picture.width)).astype(np.uint8))


PICTURES = {
    "GIF": lambda picture: picture_bytes(picture, "GIF"),
    "BMP": lambda picture: picture_bytes(picture, "BMP"),
    "CMYK": lambda picture: picture_bytes(picture.convert("CMYK"), "JPEG"),
    "16 bits": lambda picture: picture_bytes(Image.fromarray(np.asarray(picture, np.uint16) * 200 + 900)),
    "EXIF rotation": with_exif_rotation,
    "upside down": lambda picture: picture_bytes(picture.rotate(180)),
    "shadow": lambda picture: picture_bytes(in_shadow(picture), "JPEG"),
    "small and dark": lambda _: picture_bytes(
        ImageOps.invert(picture_of(ENGLISH, dpi=96)), "WEBP", lossless=True
    ),
    "black on nothing": lambda picture: picture_bytes(letters_alone(picture, 0)),
    "white on nothing": lambda picture: picture_bytes(letters_alone(picture, 255)),
}


@pytest.mark.parametrize("kind", PICTURES)
def test_a_picture_is_read_however_it_was_saved(kind):
    source = read_pages(PICTURES[kind](picture_of(ENGLISH)), is_picture=True)
    assert words(source) == ENGLISH
    assert source.recognised == (Span(0, len(source.text)),)


def test_words_beside_a_photograph_and_on_a_poster_are_read():
    photograph = np.random.default_rng(0).integers(0, 255, (90, 200), np.uint8)
    article = picture_of(ENGLISH, size=(340, 260))
    article.paste(Image.fromarray(photograph).resize((800, 360), Image.Resampling.BICUBIC), (70, 260))
    assert words(read_picture(article)) == ENGLISH
    poster = picture_of("Prices rose 12.5% in 2023", size=(130, 110), dpi=1_000, font="Helvetica-Bold")
    assert words(read_picture(ImageOps.invert(poster))) == "Prices rose 12.5% in 2023"


def test_a_tiff_has_pages_each_in_its_own_language():
    korean = picture_of(KOREAN).rotate(90, expand=True)
    source = read_picture(picture_of(ENGLISH), "TIFF", save_all=True, append_images=[korean])
    assert words(source) == f"{ENGLISH} {KOREAN}"
    assert source.page_at(source.text.index("3만")) == 2


def test_only_the_pages_that_need_it_are_recognised():
    stain = Image.fromarray(np.random.default_rng(0).integers(0, 255, (12, 30), np.uint8)).resize((940, 360))
    told = []
    source = read_pages(
        scanned_pdf([TYPESET, picture_of(ENGLISH), None, stain]), progress=lambda *step: told.append(step)
    )
    assert words(source) == f"{TYPESET} {ENGLISH}"
    assert [source.text[start:end].split() for start, end in source.recognised] == [ENGLISH.split()]
    assert (source.unread_pages, told) == ((3, 4), [(0, 2), (1, 2), (2, 2)])


def test_a_typeset_pdf_is_kept_as_it_is():
    data = scanned_pdf([TYPESET, None])
    source = read_pages(data, progress=lambda *_: pytest.fail("nothing needs recognition"))
    assert (source.pdf, source.recognised) == (data, ())


def test_a_stamped_header_is_read_once_and_does_not_hide_the_scan():
    stamp = (
        "Case 1:24-cv-01234 Document 45 Filed 01/02/24 Page 3 of 20 PageID 1234 Downloaded from the registry"
    )

    def stamped(canvas):
        canvas.setFont("Helvetica", 6)
        canvas.drawString(20, 121, stamp)

    assert words(read_pages(scanned_pdf([picture_of(ENGLISH)], after=stamped))) == f"{stamp} {ENGLISH}"


@pytest.mark.parametrize("hidden", ["invisible", "under the picture"])
def test_another_programs_text_layer_is_recognised_text_too(hidden):
    def layer(canvas):
        text = canvas.beginText(30, 90)
        text.setTextRenderMode(3 if hidden == "invisible" else 0)
        text.setFont("Helvetica", 6)
        text.textLine(ENGLISH)
        canvas.drawText(text)

    data = scanned_pdf([picture_of(ENGLISH)], **{"after" if hidden == "invisible" else "before": layer})
    source = read_pages(data, progress=lambda *_: pytest.fail("it has its text already"))
    assert (source.text, source.recognised) == (ENGLISH, (Span(0, len(ENGLISH)),))


def test_letters_drawn_as_shapes_are_recognised_text_too():
    dots = np.asarray(picture_of("The toll was 450 crowns.")) < 128

    def shapes(canvas):
        for y, x in zip(*np.nonzero(dots), strict=True):
            canvas.rect(x * 0.36, 130 - y * 0.36, 0.36, 0.36, stroke=0, fill=1)

    source = read_pages(drawn_pdf(shapes, pagesize=(340, 130)))
    assert (source.text, source.recognised) == ("The toll was 450 crowns.", (Span(0, 24),))


def test_a_font_that_gives_gibberish_is_read_from_its_picture():
    def garbled(canvas):
        write(canvas, ENGLISH, 30, 90, 280)

    private_use = b"1 begincodespacerange<00><ff>endcodespacerange 1 beginbfrange<00><ff><e000>endbfrange"
    meanings = b"99 0 obj<</Length %d>>stream\n%s\nendstream endobj\nxref" % (len(private_use), private_use)
    data = drawn_pdf(garbled, pagesize=(340, 130)).replace(b"/BaseFont", b"/ToUnicode 99 0 R/BaseFont")
    source = read_pages(data.replace(b"xref", meanings, 1))
    assert (words(source), len(source.recognised)) == (ENGLISH, 1)


def test_text_on_a_background_picture_is_no_scan():
    data = scanned_pdf([picture_of("")], after=lambda canvas: write(canvas, ENGLISH, 40, 90, 260))
    assert read_pages(data).recognised == ()


@pytest.mark.parametrize("ruled", [True, False])
def test_a_tables_figures_stay_apart_and_in_their_rows(ruled):
    rows = [["Region", "Buses", "Trams"], ["North", "3", "0"], ["South", "1", "45"], ["West", "8", "7"]]

    def table(canvas):
        for down, row in enumerate(rows):
            for across, cell in enumerate(row):
                write(canvas, cell, 40 + 60 * across, 100 - 18 * down, 60)
        if ruled:
            canvas.grid([35, 95, 155, 215], [113 - 18 * down for down in range(5)])

    text = read_picture(rendered(table)).text
    assert [line.split(" | ") for line in text.splitlines()] == rows


def test_columns_are_read_one_after_the_other():
    left = "The inspectors found that the old harbour bridge had never been closed to lorries, although the "
    left += "engineers had asked for that in each of their last three reports, and"
    right = (
        "the council had twice voted for it. Nobody could say why the signs were still lying in the depot "
    )
    right += "when the survey began, or who had ordered them to be left there."

    def columns(canvas):
        write(canvas, left, 20, 100, 190)
        write(canvas, right, 230, 100, 190)

    assert words(read_picture(rendered(columns, (440, 130)))) == f"{left} {right}"


@pytest.mark.parametrize(("turned", "page_rotation"), [(93, 0), (-2, 90)])
def test_a_quote_is_highlighted_on_the_upright_picture(turned, page_rotation):
    picture = picture_of(ENGLISH).rotate(turned, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    document, file = pypdfium2.PdfDocument(scanned_pdf([picture])), io.BytesIO()
    document[0].set_rotation(page_rotation)
    document.save(file)
    source = read_pages(file.getvalue())
    (span,) = anchor("4,180 buses in the", source.text).spans
    (page,) = highlighted_pages(source, [(span, (255, 0, 0))])
    whole = Image.open(io.BytesIO(page.whole))
    pixels = np.asarray(whole, dtype=int)
    ys, xs = np.nonzero(pixels[..., 0] - pixels[..., 1] > 150)
    inside = whole.crop((xs.min() + 3, ys.min() + 3, xs.max() - 2, ys.max() - 2)).getchannel("R")
    assert inside.width > inside.height
    assert read_picture(ImageOps.expand(inside, 30, 255)).text.strip(",") == "4,180 buses in the"


def test_without_language_data_a_scan_says_how_to_get_it_and_a_mixed_pdf_is_still_read(monkeypatch, tmp_path):
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))
    with pytest.raises(InputError, match="make ocr"):
        read_picture(picture_of(ENGLISH))
    source = read_pages(scanned_pdf([TYPESET, picture_of(ENGLISH)]))
    assert (source.text, source.unread_pages) == (TYPESET, (2,))


def test_refusals():
    dot = Image.new("1", (8, 8))
    many = picture_bytes(dot, "TIFF", save_all=True, append_images=[dot] * limits.PAGES)
    for data, cause in {
        picture_bytes(Image.new("L", (400, 300), 250)): "No text could be recognised",
        picture_bytes(Image.new("1", (9_000, 9_000))): "65 megapixels",
        many: "300 pages",
        picture_bytes(picture_of(ENGLISH))[:2_000]: "damaged",
        b"\0\0\0\x18ftypheic" + bytes(99): "HEIC.*JPEG",
    }.items():
        with pytest.raises(InputError, match=cause):
            read_pages(data, is_picture=True)
    with pytest.raises(InputError, match="300 pages"):
        read_pages(pdf_bytes([""] * (limits.PAGES + 1)), progress=lambda *_: pytest.fail("refused too late"))


def test_typeset_pages_are_read_beside_too_many_scans():
    source = read_pages(pdf_bytes(["The fee is 45 dollars.", *[""] * (limits.PAGES + 1)]))
    assert (source.text, len(source.unread_pages)) == ("The fee is 45 dollars.", limits.PAGES + 1)
