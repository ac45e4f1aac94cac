"""A lowered digit never joins the figure before it, and a formula can still be quoted."""

import docx
import openpyxl
import pptx
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from tests.sample_files import hwpx_bytes, saved, with_parts
from tests.test_older_formats import CHART, open_document, rtf
from tests.test_reading_hangul import paragraph, run
from xval import anchor
from xval.core.ledger.plain import Plain
from xval.documents.reading import read_bytes


def word():
    document = docx.Document()
    document.add_paragraph("Code 101").add_run("2").font.subscript = True
    return saved(document)


def slides():
    deck = pptx.Presentation()
    line = deck.slides.add_slide(deck.slide_layouts[5]).shapes.title.text_frame.paragraphs[0]
    line.text = "Code 101"
    lowered = line.add_run()
    lowered.text = "2"
    lowered.font._element.set("baseline", "-25000")
    return saved(deck)


def workbook():
    book = openpyxl.Workbook()
    book.active["A1"] = CellRichText("Code 101", TextBlock(InlineFont(vertAlign="subscript"), "2"))
    return saved(book)


def hangul():
    header = (
        '<head xmlns="http://www.hancom.co.kr/hwpml/2011/head"><charPr id="1"><subscript/></charPr></head>'
    )
    return with_parts(
        hwpx_bytes([], paragraph(run("Code 101"), run("2", 1))), {"Contents/header.xml": header}
    )


def text_document():
    style = (
        '<style:style style:family="text" style:name="Low">'
        '<style:text-properties style:text-position="sub 58%"/></style:style>'
    )
    return open_document(
        "text", f'{style}<text:p>Code 101<text:span text:style-name="Low">2</text:span></text:p>'
    )


def xml_workbook():
    return (
        b'<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"><Worksheet><Table><Row><Cell>'
        b"<Data>Code 101<Sub>2</Sub></Data></Cell></Row></Table></Worksheet></Workbook>"
    )


FILES = {
    "a.docx": word,
    "a.pptx": slides,
    "a.xlsx": workbook,
    "a.hwpx": hangul,
    "a.odt": text_document,
    "a.xls": xml_workbook,
    "a.doc": lambda: CHART,
    "a.rtf": lambda: rtf(r"Code 101{\sub 2}"),
    "by-hand.rtf": lambda: rtf(r"Code 101{\dn6 2}"),
    "a.html": lambda: b"<p>Code 101<sub>2</sub>",
    "styled.html": lambda: b"<style>span{vertical-align:sub}</style><p>Code 101<span>2</span>",
}


@pytest.mark.parametrize("name", FILES)
def test_a_subscript_stays_lowered(name):
    assert "Code 101₂" in read_bytes(name, FILES[name]()).text


@pytest.mark.parametrize("tag", ["sub", "sup"])
def test_words_off_the_line_do_not_join_a_figure(tag):
    assert read_bytes("a.html", f"<p>45<{tag}>2020 estimate</{tag}>".encode()).text == "45 2020 estimate"


@pytest.mark.parametrize(
    ("text", "read_as"),
    [
        ("H₂O and CO₂, PM₂.₅", "H2O and CO2, PM2.5"),
        *((text, text) for text in ("101₂₃", "5.₁", "100만₁", "₂10")),
    ],
)
def test_figures_are_read_without_the_subscripts_that_touch_them(text, read_as):
    assert Plain(text).cased == read_as


@pytest.mark.parametrize("formula", ["CO₂", "CO2"])
def test_a_formula_is_quoted_either_way(formula):
    source = read_bytes("a.html", b"<p>The plant gave off 120 tonnes of CO<sub>2</sub> last year.")
    assert anchor(f"120 tonnes of {formula} last year", source.text).anchored
