import datetime
import io

import openpyxl
import pptx
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.chart import BarChart, Reference
from openpyxl.formatting.rule import FormulaRule
from openpyxl.styles import Font
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls

from tests.sample_files import chart_slide, link, pptx_bytes, saved, with_parts, xlsx_bytes
from xval.core.places import place_of
from xval.core.source import LeftOut, Omission
from xval.documents.readers import slides, workbook
from xval.documents.readers.cell_formats import displayed


def deck_of(*titles_and_bodies):
    return pptx.Presentation(io.BytesIO(pptx_bytes(titles_and_bodies)))


def book_of(*sheets):
    return openpyxl.load_workbook(io.BytesIO(xlsx_bytes(*sheets)))


def test_slides_draw_their_numbers():
    deck = deck_of(("Steps", "Apply\nsign\n\nWait\nA remark\nAppeal"))
    schemes = ['"arabicPeriod" startAt="3"', '"alphaLcParenBoth"', *['"arabicPeriod" startAt="3"'] * 2]
    paragraphs = deck.slides[0].placeholders[1].text_frame.paragraphs
    paragraphs[1].level = 1
    for paragraph, scheme in zip(paragraphs, [*schemes, None, '"romanUcParenR"'], strict=True):
        if scheme:
            paragraph._p.get_or_add_pPr().append(parse_xml(f"<a:buAutoNum {nsdecls('a')} type={scheme}/>"))
    lines = slides.read(saved(deck)).text.split("\n\n")
    assert lines == ["Steps", "3. Apply", "(a) sign", "4. Wait", "A remark", "I) Appeal"]


def test_slides_take_numbers_from_their_layout():
    deck = deck_of(("Steps", "Apply\nWait"))
    style = f'<a:lvl1pPr {nsdecls("a")}><a:buAutoNum type="arabicParenR"/></a:lvl1pPr>'
    deck.slide_layouts[1].placeholders[1].text_frame._txBody[1].append(parse_xml(style))
    assert slides.read(saved(deck)).text == "Steps\n\n1) Apply\n\n2) Wait"


def test_slides_leave_struck_text_out_and_read_symbol_fonts():
    deck = deck_of(("Dose", "Take "))
    runs = [deck.slides[0].placeholders[1].text_frame.paragraphs[0].add_run() for _ in range(4)]
    for run, text in zip(runs, ("90", "45 ", "m", "g"), strict=True):
        run.text = text
    runs[0].font._element.set("strike", "dblStrike")
    runs[2].font.name = "Symbol"
    source = slides.read(saved(deck))
    assert (source.text, source.left_out) == ("Dose\n\nTake 45 μg", (Omission(LeftOut.STRUCK_TEXT, 1),))


def test_a_chart_keeps_its_gaps_title_and_unit():
    deck = pptx.Presentation()
    chart = chart_slide(
        deck, ["North", "South", "West"], {"2023": (0.1, None, 0.3), "2024": (None, 0.25)}, "0%"
    )
    chart.chart_title.text_frame.text = "Vacancies"
    chart.value_axis.axis_title.text_frame.text = "Share of homes"
    assert slides.read(saved(deck)).text == (
        "Vacancies\n\nShare of homes\n\n| 2023 | 2024\nNorth | 10% |\nSouth |  | 25%\nWest | 30% |"
    )


def test_a_chart_over_dates_shows_dates():
    deck = pptx.Presentation()
    chart_slide(deck, [datetime.date(2024, 3, 1)], {"Cases": (7,)})
    assert slides.read(saved(deck)).text == "| Cases\n2024-03-01 | 7"


def test_a_sheet_repeats_merged_labels_but_not_titles_or_figures():
    rows = [["Sales"], [None, None, 2023, None], ["Region", "Town", "H1", "H2"], ["North", "Avon", 5, 40]]
    book = book_of([*rows, [None, "Bray", 6], ["South", "Cork", 7, 8]])
    for cells in ("A1:D1", "C2:D2", "A4:A5", "D4:D5"):
        book.active.merge_cells(cells)
    source = workbook.read(saved(book))
    shared = ["North | Avon | 5 | 40", "North | Bray | 6 |"]
    assert source.text.split("\n") == [
        *("Sheet1", "Sales", "|  | 2023 | 2023", "Region | Town | H1 | H2", *shared, "South | Cork | 7 | 8")
    ]
    assert [source.text[start:end] for start, end in source.unsure_tables] == shared


def test_a_sheet_leaves_struck_cells_and_words_out_and_names_them():
    book = book_of([["Fee", 90, 45], ["Dose"], ["Sum", "=B1+C1", 3]], [["secret"]])
    sheet, book.worksheets[1].sheet_state = book.active, "hidden"
    sheet["B1"].font = Font(strike=True)
    struck, symbol = TextBlock(InlineFont(strike=True), "9"), TextBlock(InlineFont(rFont="Symbol"), "m")
    sheet["B2"] = CellRichText(struck, "5 ", symbol, "g")
    source = workbook.read(saved(book))
    assert source.text == "Sheet1\nFee |  | 45\nDose | 5 μg |\nSum |  | 3"
    assert source.left_out == (
        Omission(LeftOut.HIDDEN_PARTS, 1, ("Sheet2",)),
        Omission(LeftOut.STRUCK_TEXT, 2, ("Sheet1!B1", "Sheet1!B2")),
        Omission(LeftOut.FORMULAS, 1, ("Sheet1!B3",)),
    )


def test_dates_are_right_in_a_workbook_that_counts_from_1904():
    book = book_of([["Opened", datetime.date(2020, 3, 1)]])
    book.epoch = openpyxl.utils.datetime.CALENDAR_MAC_1904
    assert workbook.read(saved(book)).text == "Sheet1\nOpened | 2020-03-01"


def test_what_lies_over_a_sheet_is_read_or_named():
    book, chart = book_of([["Passed", None, 1], ["Failed", None, 2]]), BarChart()
    chart.add_data(Reference(book.active, 3, 1, 3, 2))
    book.active.add_chart(chart)
    book.active.oddFooter.left.text, book.active.oddFooter.right.text = "R&&D is unaudited", "Page &P"
    text_box = (
        f"<sp><txBody><a:p {nsdecls('a')}><a:r><a:t>Provisional.</a:t></a:r></a:p></txBody></sp></wsDr>"
    )
    boxes = "".join(
        f'<shape><ClientData ObjectType="Checkbox"><Anchor>1,0,{row},0,2,0,{row + 1},0</Anchor>'
        f"{state}</ClientData></shape>"
        for row, state in enumerate(("", "<Checked>1</Checked>"))
    )
    changes = {
        "xl/drawings/drawing1.xml": ("</wsDr>", text_box),
        "xl/boxes.vml": f"<xml>{boxes}</xml>",
        "xl/worksheets/_rels/sheet1.xml.rels": link("v", "vmlDrawing", "../boxes.vml"),
    }
    source = workbook.read(with_parts(saved(book), changes))
    assert (
        source.text
        == "Sheet1\nPassed | ☐ | 1\nFailed | ☒ | 2\n\n[beside the rows]\n\nProvisional.\n\nR&D is unaudited"
    )
    assert place_of(source, source.text.index("Provisional")) == "sheet 1"
    assert source.left_out == (Omission(LeftOut.CHARTS, 1),)


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (120_000, '0"."0,"만"', "12.0만"),
        (1_234_567, "#\\ ###\\ ##0", "1 234 567"),
        (45, "@", "45"),
        (45, 'G/표준"명"', "45명"),
        (-56, "#,##0;[Red]#,##0", "-56"),
        (-56, "0;[Red](0)", "(56)"),
        (0, "#,###", "0"),
        (12, "0 bps", "12"),
        (43_891, "mmm-yy", "2020-03"),
        (43_891, 'yyyy"년"', "2020년"),
        (43_891.5, "m/d/yy h:mm AM/PM", "2020-03-01 12:00"),
        (-1, "m/d/yy", "-1"),
        (1e12, "m/d/yy", "1000000000000"),
    ],
)
def test_a_number_format_changes_no_figure(value, number_format, shown):
    assert displayed(value, number_format) == shown


def test_rows_that_a_rule_may_strike_out_go_to_a_person():
    book = book_of([["Item", "Fee"], ["Toll", 90], ["Parking", 45]])
    book.active.conditional_formatting.add("A2:B2", FormulaRule(["$B2>50"], font=Font(strike=True)))
    book.active.conditional_formatting.add("A3:B3", FormulaRule(["$B3>50"], font=Font(bold=True)))
    source = workbook.read(saved(book))
    assert [source.text[start:end] for start, end in source.unsure_tables] == ["Toll | 90"]


def test_a_picture_that_fills_a_shape_is_named():
    deck = deck_of(("Sales", "Up"))
    deck.slides[0].placeholders[1]._element.spPr.append(parse_xml(f"<a:blipFill {nsdecls('a')}/>"))
    assert slides.read(saved(deck)).left_out == (Omission(LeftOut.PICTURES, 1),)
