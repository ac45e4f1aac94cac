import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from tests.sample_files import KOREAN_FONT, drawn_pdf, pdf_bytes
from tests.sample_pdfs import place, write
from xval.core.evidence.anchoring import anchor
from xval.core.places import place_of
from xval.core.source import Span
from xval.documents.pdf_pages import highlighted_pages
from xval.documents.readers.pdf import document
from xval.documents.reading import read_bytes

RED = (255, 0, 0)


def report(canvas):
    """Two pages. One sentence runs across a column break, a footnote, a page break and a running title."""
    write(canvas, 72, 800, ["Annual report"])
    write(canvas, 72, 700, ["Findings"], font="Helvetica-Bold")
    write(
        canvas, 72, 680, ["The survey ended in the spring of 2019.", "The inspectors found that the old har-"]
    )
    write(canvas, 72, 100, ["1 The survey was paid for by the city."], size=7)
    write(canvas, 320, 700, ["bour bridge had never been closed to"])
    write(canvas, 300, 40, ["1"])
    canvas.showPage()
    write(canvas, 72, 800, ["Annual report"])
    write(canvas, 72, 700, ["lorries during the whole of the winter."])
    write(canvas, 300, 40, ["2"])


def marked(png):
    """Where the picture is tinted red, as shares of its width and height."""
    pixels = np.asarray(Image.open(io.BytesIO(png)), dtype=int)
    ys, xs = np.nonzero(pixels[..., 0] - pixels[..., 1] > 50)
    return xs / pixels.shape[1], ys / pixels.shape[0]


def test_pages_and_paragraphs():
    long = "The bridge was closed for repairs by the City Council. " * 5
    source = read_bytes("a.pdf", pdf_bytes([f"One.\n\n{long}", "", "확진자가 늘었다."]))
    assert source.text == f"One.\n\n{long.strip()}\n\n확진자가 늘었다."
    assert (source.unread_pages, source.page_at(source.text.index("확"))) == ((2,), 3)


def test_a_quote_is_found_and_highlighted_across_columns_and_pages():
    source = read_bytes("a.pdf", drawn_pdf(report))
    (span,) = anchor("the old harbour bridge had never been closed to lorries", source.text).spans
    assert "paid for by the city" in source.text
    assert place_of(source, span.end - 1) == 'page 2, paragraph 1, under "Findings"'
    (first, one, close_up), (second, two, _) = highlighted_pages(source, [(span, RED)])
    assert len(marked(close_up)[0]) == len(marked(one)[0]) and close_up != one
    assert (first, second) == (1, 2)
    xs, ys = marked(one)
    assert (xs.min(), xs.max(), ys.max()) == pytest.approx((0.315, 0.815, 0.21), abs=0.02)
    xs, ys = marked(two)
    assert (xs.min(), xs.max(), ys.min()) == pytest.approx((0.12, 0.168, 0.157), abs=0.01)


def test_the_highlight_takes_the_right_one_of_equal_lines_on_a_turned_page():
    def draw(canvas):
        canvas.setPageRotation(90)
        canvas.transform(0, 1, -1, 0, 842, 0)
        write(canvas, 72, 500, ["It is the same."])
        write(canvas, 72, 100, ["It is the same."])

    source = read_bytes("a.pdf", drawn_pdf(draw))
    start = source.text.rindex("It")
    span = Span(start, start + 15)
    _, ys = marked(highlighted_pages(source, [(span, RED)])[0][1])
    assert ys.mean() == pytest.approx(1 - 103 / 842, abs=0.02)


def test_raised_figures_do_not_join_their_neighbours():
    def draw(canvas):
        cursor = canvas.beginText(72, 700)
        for index, piece in enumerate(
            ["It holds 10", "6", " litres, say the owners", "2", " of the old tank."]
        ):
            cursor.setFont("Helvetica", 7 if index % 2 else 10)
            cursor.setRise(4 * (index % 2))
            cursor.textOut(piece)
        canvas.drawText(cursor)

    text = read_bytes("a.pdf", drawn_pdf(draw)).text
    assert anchor("It holds 10⁶ litres, say the owners", text).anchored
    assert not anchor("It holds 106 litres", text).anchored


def test_marks_in_another_font_keep_their_place_in_a_korean_line():
    def draw(canvas):
        canvas.setFont("Helvetica", 10)
        canvas.drawString(72, 700, "()", charSpace=21)  # one piece of text, with a gap for two syllables
        write(canvas, 76, 700, ["서울"], font=KOREAN_FONT)
        write(canvas, 101, 700, ["에서 열렸다"], font=KOREAN_FONT)

    assert anchor("(서울)에서 열렸다", read_bytes("a.pdf", drawn_pdf(draw)).text).anchored


def test_table_rows_stay_on_their_own_lines():
    def draw(canvas):
        for step, row in enumerate([("Seoul", "9.4", "falling"), ("Busan", "3.3", "steady")]):
            for column, cell in enumerate(row):
                write(canvas, 72 + 150 * column, 700 - 12 * step, [cell])

    assert read_bytes("a.pdf", drawn_pdf(draw)).text == "Seoul | 9.4 | falling\nBusan | 3.3 | steady"


def wrapped_table(canvas):
    place(canvas, [["Item", "2022", "2023"], ["Research and", "5", "5"]], [72, 300, 400])
    write(canvas, 72, 674, ["development"])
    place(canvas, [["Leases", "5", "5"]], [72, 300, 400], 656)


def tinted(source, quote):
    """The left, right, top and bottom of the highlight, in points."""
    (span,) = anchor(quote, source.text).spans
    xs, ys = marked(highlighted_pages(source, [(span, RED)])[0].whole)
    return 595 * xs.min(), 595 * xs.max(), 842 * (1 - ys.min()), 842 * (1 - ys.max())


def test_a_row_is_highlighted_with_its_wrapped_cell_and_no_other_row():
    source = read_bytes("a.pdf", drawn_pdf(wrapped_table))
    assert tinted(source, "Research and development | 5 | 5") == pytest.approx((72, 406, 694, 671), abs=3)
    assert tinted(source, "Leases | 5 | 5") == pytest.approx((72, 406, 664, 655), abs=3)
    as_released = replace(source, text="Item 2022 2023\nResearch and 5 5\ndevelopment\nLeases 5 5")
    assert tinted(as_released, "Research and 5 5") == pytest.approx((72, 406, 694, 685), abs=3)


def test_a_filled_field_is_highlighted():
    def draw(canvas):
        write(canvas, 72, 700, ["Amount donated:"])
        canvas.acroForm.textfield(value="25,000", x=160, y=695, width=100, height=16, fillColor=None)

    source = read_bytes("a.pdf", drawn_pdf(draw))
    assert tinted(source, "Amount donated: 25,000") == pytest.approx((72, 260, 711, 695), abs=3)


def test_a_long_file_that_several_processes_read_is_read_as_one_would(monkeypatch):
    data = pdf_bytes(
        ["" if at % 50 == 7 else f"Depot {at} holds {at * 7} crates of tea." for at in range(185)]
    )
    sources = []
    for cores in (1, 3):
        monkeypatch.setattr(document, "CORES", cores)
        sources.append(document.read(data))
    assert sources[0] == sources[1] and sources[1].unread_pages == (8, 58, 108, 158)
    assert sources[1].page_at(sources[1].text.index("Depot 184 ")) == 185
