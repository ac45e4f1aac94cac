"""What a PDF shows beside its plain text: strokes, symbols, form fields and annotations."""

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfdoc
from reportlab.pdfbase.pdfmetrics import Font, registerFont, stringWidth

from tests.sample_files import drawn_pdf
from tests.sample_pdfs import GRID, flowed_pdf, table, write
from xval.core.source import LeftOut, Omission
from xval.documents.readers.pdf import read

FEE = "The fee is 9045 dollars."
START, END = (72 + stringWidth(FEE[:end], "Helvetica", 10) for end in (11, 13))


def annotate(canvas, kind, box, **entries):
    note = {"Type": pdfdoc.PDFName("Annot"), "Subtype": pdfdoc.PDFName(kind), "Rect": pdfdoc.PDFArray(box)}
    canvas._addAnnotation(
        pdfdoc.PDFDictionary(note | {key: pdfdoc.PDFString(value) for key, value in entries.items()})
    )


@pytest.mark.parametrize("angle", [0, 90])
@pytest.mark.parametrize(
    ("stroke", "expected"),
    [
        (lambda canvas: canvas.line(START, 403, END, 403), "The fee is 45 dollars."),
        (
            lambda canvas: canvas.rect(START, 402.5, END - START, 0.6, stroke=0, fill=1),
            "The fee is 45 dollars.",
        ),
        (lambda canvas: canvas.line(START, 398.5, END, 398.5), FEE),  # an underline
        (lambda canvas: canvas.line(20, 403, 400, 403), FEE),  # a chart's line
        (lambda canvas: (canvas.setStrokeColor("white"), canvas.line(START, 403, END, 403)), FEE),
    ],
)
def test_struck_text_is_left_out_and_no_other(stroke, expected, angle):
    def draw(canvas):
        canvas.translate(6 * angle, 0)
        canvas.rotate(angle)
        write(canvas, 72, 400, [FEE])
        stroke(canvas)

    assert read(drawn_pdf(draw)).text == expected


def test_a_struck_cell_and_a_struck_sentence():
    from reportlab.platypus import Paragraph

    rows = [["Item", "Fee", "Days"], ["Toll", "5", "7"], ["Parking", "3", "1"]]
    flowable = table(rows, GRID, colWidths=80)
    flowable._cellvalues[1][1] = Paragraph("<strike>90</strike> 45")
    text = read(flowed_pdf(f"Pay now. <strike>{'No longer true. ' * 12}</strike> Or later.", flowable)).text
    assert "Toll | 45 | 7" in text and "longer" not in text and "Or later." in text


def test_the_underline_of_a_raised_mark_strikes_nothing():
    assert (
        "opened in 1998.¹"
        in read(flowed_pdf("It opened in 1998.<super><u>1</u></super> Then it closed.")).text
    )


def test_an_annotation_strikes_text_too():
    def draw(canvas):
        write(canvas, 72, 400, [FEE])
        annotate(canvas, "StrikeOut", [START, 398, END, 410])

    assert read(drawn_pdf(draw)).text == "The fee is 45 dollars."


@pytest.mark.parametrize("encoding", ["SymbolEncoding", "WinAnsiEncoding"])
def test_a_symbol_fonts_letter_is_greek(encoding):
    def draw(canvas):
        registerFont(Font(f"Symbol-{encoding}", "Symbol", encoding))
        cursor = canvas.beginText(72, 700)
        letter = "m" if encoding == "WinAnsiEncoding" else "\xb5"
        for font, text in (
            ("Helvetica", "Take 5 "),
            (f"Symbol-{encoding}", letter),
            ("Helvetica", "g, not 5 mg."),
        ):
            cursor.setFont(font, 10)
            cursor.textOut(text)
        canvas.drawText(cursor)

    assert read(drawn_pdf(draw)).text == "Take 5 \u03bcg, not 5 mg."


def test_filled_fields_stand_by_their_labels():
    def draw(canvas):
        form = canvas.acroForm
        write(canvas, 72, 700, ["Amount donated:"])
        form.textfield(value="25,000", x=160, y=695, width=100, height=16)
        form.textfield(value="hidden", x=300, y=695, width=100, height=16, annotationFlags="hidden")
        for y, label, checked in ((640, "The site passed.", False), (580, "The site failed.", True)):
            write(canvas, 90, y, [label])
            form.checkbox(checked=checked, x=72, y=y - 2, size=12)
        for x, label in ((72, "Yes"), (130, "No")):
            write(canvas, x + 16, 520, [label])
            form.radio(name="agrees", value=label, selected=label == "No", x=x, y=518, size=12)
        write(canvas, 72, 460, ["Country of residence"])
        form.choice(
            value="KR", options=[("France", "FR"), ("Korea", "KR")], x=72, y=438, width=100, height=16
        )
        annotate(canvas, "FreeText", [72, 300, 300, 320], Contents="Paid on 3 May.")

    assert [line for line in read(drawn_pdf(draw)).text.splitlines() if line] == [
        "Amount donated: 25,000",
        "☐ The site passed.",
        "☒ The site failed.",
        "☐ Yes ☒ No",
        "Country of residence",
        "Korea",
        "Paid on 3 May.",
    ]


def test_what_is_left_out_is_named():
    def draw(canvas):
        write(canvas, 72, 700, ["The bridge was closed."])
        canvas.drawImage(ImageReader(Image.new("L", (8, 8), 200)), 72, 500, 100, 100)
        annotate(canvas, "Text", [300, 700, 320, 720], Contents="Is that so?")
        annotate(canvas, "FileAttachment", [340, 700, 360, 720])
        canvas.linkURL("https://example.org", (72, 698, 100, 710))

    source = read(drawn_pdf(draw))
    assert source.text == "The bridge was closed."
    assert source.left_out == tuple(
        Omission(kind, 1) for kind in (LeftOut.PICTURES, LeftOut.ATTACHMENTS, LeftOut.COMMENTS)
    )


def test_struck_text_is_named():
    source = read(flowed_pdf("It is <strike>ninety one</strike> 45, not <strike>9</strike>."))
    assert source.left_out == (Omission(LeftOut.STRUCK_TEXT, 2),)


def test_drawn_check_boxes_are_read_and_a_legend_is_none():
    def draw(canvas):
        for y, label in ((700, "It passed."), (670, "It failed."), (640, "It closed."), (610, "Sales")):
            canvas.rect(72, y - 1, 10, 10, fill=label == "Sales")
            write(canvas, 88, y, [label])
        canvas.lines([(72, 669, 82, 679), (72, 679, 82, 669)])
        canvas.rect(74.5, 641.5, 5, 5, stroke=0, fill=1)
        canvas.rect(300, 300, 10, 10)

    assert " ".join(read(drawn_pdf(draw)).text.split()) == "☐ It passed. ☒ It failed. ☒ It closed. Sales"


def test_a_raised_figure_joins_no_other():
    text = read(flowed_pdf("In 2019<super>1–3</super> it rose. <super>4</super>2020 was worse.")).text
    assert "In 2019¹⁻³ it rose." in text and "42020" not in text


def test_text_that_is_cropped_away_is_left_out_and_named():
    def draw(canvas):
        write(canvas, 72, 700, ["The fee is 45."])
        write(canvas, 400, 600, ["The fee is 90."])
        canvas.setCropBox((0, 0, 300, 800))

    source = read(drawn_pdf(draw))
    assert (source.text, source.left_out) == ("The fee is 45.", (Omission(LeftOut.HIDDEN_PARTS, 1),))


def test_a_figure_printed_over_another_does_not_join_it():
    def draw(canvas):
        write(canvas, 72, 400, [FEE[:13]])
        write(canvas, START + 1, 400, ["45"])

    assert read(drawn_pdf(draw)).text == "The fee is 90 45"


def test_round_boxes_are_read_as_a_browser_prints_them():
    def draw(canvas):
        for y, label in ((700, "Yes"), (670, "No")):
            canvas.circle(77, y + 4, 5)
            write(canvas, 88, y, [label])
        canvas.circle(77, 674, 3.2, stroke=0, fill=1)

    assert read(drawn_pdf(draw)).text.split() == ["☐", "Yes", "☒", "No"]


def test_subscripts_that_are_drawn_in_the_middle_of_a_later_word_go_to_their_places():
    start, rest = "Both CO  and CH  were mea", "sured in May."

    def left(before):
        return 72 + stringWidth(before, "Helvetica", 10)

    def draw(canvas):
        write(canvas, 72, 700, [start])
        canvas.setFont("Helvetica", 6)
        text = canvas.beginText(left("Both CO"), 698)
        step = 1000 * (left("Both CO  and CH") - left("Both CO")) / 6 - 556
        text._code.append(f"[(2) {-step:.0f} (4)] TJ")
        canvas.drawText(text)
        write(canvas, left(start), 700, [rest])

    assert read(drawn_pdf(draw)).text == "Both CO₂ and CH₄ were measured in May."
