"""What a PDF holds and does not show is left out and named, and all that it shows is read."""

import io
import random
from itertools import chain

import pytest
from PIL import Image, ImageDraw
from reportlab.lib import colors
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfdoc
from reportlab.pdfbase.pdfmetrics import stringWidth

from tests.sample_files import drawn_pdf
from tests.sample_pdfs import GRID, PROSE, flowed_pdf, lines_of, place, table, write
from xval.core.source import LeftOut, Omission, Span
from xval.documents.pdf_pages import highlighted_pages
from xval.documents.readers.pdf import read
from xval.documents.reading import read_bytes

HIDDEN = Omission(LeftOut.HIDDEN_PARTS, 1)
FEE = "The fee is 1,350 dollars."


def box_over(text, words, y=400):
    start = 72 + stringWidth(text[: text.index(words)], "Helvetica", 10)
    return start - 0.3, y - 2.5, stringWidth(words, "Helvetica", 10) + 0.6, 11


def paint(canvas, box, colour):
    canvas.saveState()
    canvas.setFillColor(colour)
    canvas.rect(*box, stroke=0, fill=1)
    canvas.restoreState()


def picture(canvas, box, shade):
    canvas.drawImage(ImageReader(Image.new("L", (8, 8), shade)), *box)


def marker(canvas, box):
    canvas.setLineWidth(box[3])
    canvas.line(box[0], box[1] + box[3] / 2, box[0] + box[2], box[1] + box[3] / 2)


def square_note(canvas, box):
    entries = {"Rect": [box[0] - 1, box[1] - 1, box[0] + box[2] + 1, box[1] + box[3] + 1], "IC": [0, 0, 0]}
    note = {"Type": pdfdoc.PDFName("Annot"), "Subtype": pdfdoc.PDFName("Square")}
    canvas._addAnnotation(
        pdfdoc.PDFDictionary(note | {key: pdfdoc.PDFArray(own) for key, own in entries.items()})
    )


@pytest.mark.parametrize(
    "hide",
    [
        lambda canvas: canvas.setFillColor("white"),
        lambda canvas: canvas.setFillColorCMYK(0, 0, 0, 0),
        lambda canvas: canvas.setFillGray(0.99),
        lambda canvas: canvas.setFillAlpha(0),
        lambda canvas: canvas.addLiteral("3 Tr"),
        lambda canvas: (paint(canvas, (60, 390, 300, 30), "yellow"), canvas.setFillColor("yellow")),
    ],
)
def test_text_without_ink_is_left_out_and_named(hide):
    def draw(canvas):
        picture(canvas, (400, 750, 20, 20), 0)  # a logo does not make the page a scan
        write(canvas, 72, 700, ["The fee is 45 dollars."])
        hide(canvas)
        write(canvas, 72, 400, [FEE])

    source = read(drawn_pdf(draw))
    assert (source.text, source.left_out, source.recognised) == ("The fee is 45 dollars.", (HIDDEN,), ())


@pytest.mark.parametrize("turn", [0, 90])
@pytest.mark.parametrize(
    "cover",
    [lambda *at: paint(*at, "black"), lambda *at: picture(*at, 0), marker, square_note],
)
def test_a_redaction_leaves_a_mark_in_place_of_the_words(cover, turn):
    def draw(canvas):
        canvas.setPageRotation(turn)
        write(canvas, 72, 400, [FEE])
        cover(canvas, box_over(FEE, "1,350"))

    source = read(drawn_pdf(draw))
    assert source.text == "The fee is █ dollars." and HIDDEN in source.left_out


@pytest.mark.parametrize("seed", range(10))
def test_just_the_covered_words_are_left_out(seed):
    choose = random.Random(seed)
    words = PROSE.split()[:16]
    start = choose.randrange(15)
    end = choose.randint(start + 1, min(start + 4, 16))
    line, before = " ".join(words), "".join(f"{word} " for word in words[:start])
    is_drawn_first = seed % 2  # black on black

    def draw(canvas):
        _, *rest = box_over(line, " ".join(words[start:end]))
        box = 71.7 + stringWidth(before, "Helvetica", 10), *rest
        if is_drawn_first:
            paint(canvas, box, "black")
        write(canvas, 72, 400, [line])
        if not is_drawn_first:
            paint(canvas, box, "black")

    assert read(drawn_pdf(draw)).text.split() == [*words[:start], "█", *words[end:]]


@pytest.mark.parametrize("new", ["1,250", "980", "1,350"])
@pytest.mark.parametrize("is_drawn_last", [False, True])
def test_a_correction_is_read_in_place_of_the_figure_under_it(new, is_drawn_last):
    def draw(canvas):
        write(canvas, 72, 400, ["The fee is 1,350", "dollars a year." if is_drawn_last else ""])
        paint(canvas, box := box_over(FEE, "1,350"), "white")
        write(canvas, box[0] + 0.3, 400, [new])
        write(canvas, 72, 388, ["" if is_drawn_last else "dollars a year."])

    assert " ".join(read(drawn_pdf(draw)).text.split()) == f"The fee is {new} dollars a year."


def test_a_corrected_cell_is_read_and_highlighted_in_its_row():
    rows = [["Depot", "Vans", "Cars"], ["Marlow", "90", "12"], ["Oakley", "17", "4"]]

    def draw(canvas):
        place(canvas, rows, [72, 200, 260])
        paint(canvas, (198, 683, 20, 12), "white")
        write(canvas, 200.5, 686.4, ["45"])

    source = read_bytes("a.pdf", drawn_pdf(draw))
    assert (source.text, source.left_out) == (lines_of(rows).replace("90", "45"), (HIDDEN,))
    (page,) = highlighted_pages(
        source, [(Span(source.text.index("45"), source.text.index("45") + 2), (255, 0, 0))]
    )
    assert Image.open(io.BytesIO(page.close_up)).height < 150


def test_a_figure_that_is_partly_covered_does_not_close_up():
    def draw(canvas):
        write(canvas, 72, 400, ["Call 4812735 now."])
        paint(canvas, box_over("Call 4812735", "127"), "white")

    assert read(drawn_pdf(draw)).text == "Call 48 35 now."


def on_curve(canvas):
    canvas.roundRect(60, 390, 300, 30, 8, stroke=0, fill=1)
    canvas.setFillColor("white")


def with_halo(canvas):
    canvas.setFillColor("white")
    write(canvas, 72, 400, [FEE])
    canvas.setFillColor("black")


@pytest.mark.parametrize(
    "prepare",
    [
        lambda canvas: (paint(canvas, (60, 390, 300, 30), "navy"), canvas.setFillColor("white")),
        lambda canvas: (picture(canvas, (60, 390, 300, 20), 40), canvas.setFillColor("white")),
        lambda canvas: canvas.setFillGray(0.87),
        lambda canvas: canvas.addLiteral("1 Tr"),  # in outline
        on_curve,
        with_halo,
    ],
)
def test_light_text_that_shows_is_read(prepare):
    def draw(canvas):
        prepare(canvas)
        write(canvas, 72, 400, [FEE])

    source = read(drawn_pdf(draw))
    assert source.text == FEE and HIDDEN not in source.left_out


def test_text_under_a_highlight_or_a_clear_picture_is_read():
    line = "It fell - by 0.5%: from “1,350” to _ (sic), i.e. l = 2."

    def draw(canvas):
        write(canvas, 72, 400, [line], size=7)
        write(canvas, 72, 300, [line], size=7)
        canvas.drawImage(ImageReader(Image.new("RGBA", (8, 8), (0, 0, 0, 20))), 60, 290, 300, 20, mask="auto")
        canvas.setBlendMode("Multiply")
        paint(canvas, (60, 390, 300, 30), "yellow")

    source = read(drawn_pdf(draw))
    assert source.text.count(line) == 2 and source.left_out == (Omission(LeftOut.PICTURES, 1),)


@pytest.mark.parametrize("font", ["Helvetica", "Times-Roman"])
def test_each_white_character_on_a_dark_picture_is_read(font):
    line = "Line 1:2 has x=-1.5 at file_7."

    def draw(canvas):
        picture(canvas, (60, 390, 300, 30), 30)
        canvas.setFillColor("white")
        write(canvas, 72, 400, [line], size=12, font=font)

    assert read(drawn_pdf(draw)).text == line


def test_white_headings_on_a_dark_row_are_read():
    rows = [["Depot", "Vans"], ["Marlow", "90"], ["Oakley", "17"]]
    dark = [("BACKGROUND", (0, 0), (-1, 0), "navy"), ("TEXTCOLOR", (0, 0), (-1, 0), "white")]
    source = read(flowed_pdf(table(rows, [*GRID, *dark])))
    assert lines_of(rows) in source.text and not source.left_out


def test_the_text_around_a_cropped_figure_is_left_out():
    def draw(canvas):
        canvas.beginForm("figure", 60, 690, 300, 720)
        write(canvas, 72, 700, ["The fee is 45 dollars."])
        write(canvas, 72, 400, [FEE])
        canvas.endForm()
        canvas.translate(20, -50)
        canvas.doForm("figure")

    source = read(drawn_pdf(draw))
    assert (source.text, source.left_out) == ("The fee is 45 dollars.", (HIDDEN,))


def test_a_layer_that_is_switched_off_is_left_out():
    content = b"BT/F 10 Tf 72 700 Td(The fee is 45.)Tj ET/OC/L BDC BT/F 10 Tf 72 600 Td(It was 90.)Tj ET EMC"
    file = (
        b"%%PDF-1.5\n1 0 obj<</Type/Catalog/Pages 2 0 R/OCProperties<</OCGs[5 0 R]/D<</OFF[5 0 R]>>>>>>endobj\n"
        b"2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        b"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Resources<</Properties<</L 5 0 R>>"
        b"/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n"
        b"4 0 obj<</Length %d>>stream\n%s\nendstream endobj\n5 0 obj<</Type/OCG/Name(Draft)>>endobj\n"
        b"trailer<</Root 1 0 R>>" % (len(content), content)
    )
    assert (read(file).text, read(file).left_out) == ("The fee is 45.", (HIDDEN,))


def test_a_scans_layer_is_read_but_not_where_the_scan_is_blacked_out():
    def draw(canvas):
        grain = Image.frombytes("L", (600, 800), random.Random(1).randbytes(600 * 800))
        canvas.drawImage(ImageReader(grain), 0, 0, 595, 842)
        paint(canvas, box_over(FEE, "1,350"), "black")
        canvas.addLiteral("3 Tr")
        write(canvas, 72, 400, [FEE])

    source = read(drawn_pdf(draw))
    assert source.text == "The fee is █ dollars." and source.recognised and source.left_out == (HIDDEN,)


def test_text_that_clips_a_gradient_is_read():
    def draw(canvas):
        canvas.addLiteral("7 Tr")
        write(canvas, 72, 400, [FEE])
        canvas.linearGradient(72, 400, 200, 400, [colors.red, colors.blue])

    source = read(drawn_pdf(draw))
    assert (source.text, source.left_out) == (FEE, ())


def test_invisible_text_does_not_pass_for_the_words_that_it_lies_on():
    def draw(canvas):
        write(canvas, 72, 400, ["1,850"])
        canvas.addLiteral("3 Tr")
        write(canvas, 72.2, 400.9, ["1,350"])

    assert read(drawn_pdf(draw)).text == "1,850"


@pytest.mark.parametrize("is_on_top", [False, True])
@pytest.mark.parametrize("lines", [1, 40])
def test_a_watermark_makes_no_scan_of_a_page(lines, is_on_top):
    mark = Image.new("RGBA", (60, 80))
    mark.paste((200, 0, 0, 70), (5, 10, 55, 70))

    def draw(canvas):
        steps = [
            lambda: canvas.drawImage(ImageReader(mark), 0, 0, 595, 842, mask="auto"),
            lambda: write(canvas, 72, 700, [FEE] * lines),
        ]
        for step in reversed(steps) if is_on_top else steps:
            step()

    source = read(drawn_pdf(draw))
    assert (source.text.count(FEE), source.recognised, source.unread_pages) == (lines, (), ())


def test_a_stamped_scan_on_a_clear_ground_is_still_a_scan():
    scan = Image.new("RGBA", (2480, 3508))
    ImageDraw.Draw(scan).text((300, 600), FEE, fill="black", font_size=40)

    def draw(canvas):
        canvas.drawImage(ImageReader(scan), 0, 0, 595, 842, mask="auto")
        write(canvas, 200, 400, ["Received"])

    assert read(drawn_pdf(draw)).unread_pages == (1,)


@pytest.mark.parametrize(("turn", "text"), [(-1, FEE), (1, "█")])
def test_a_frame_hides_nothing_unless_its_middle_is_filled_too(turn, text):
    outer, inner = (
        [(60 + by, 390 + by), (300 - by, 390 + by), (300 - by, 420 - by), (60 + by, 420 - by)]
        for by in (0, 1)
    )

    def draw(canvas):
        write(canvas, 72, 400, [FEE])
        for corners in (outer, inner[::turn]):
            canvas.addLiteral("{} {} m {} {} l {} {} l {} {} l h".format(*chain(*corners)))
        canvas.addLiteral("f")

    assert read(drawn_pdf(draw)).text == text
