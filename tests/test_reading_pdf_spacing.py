"""What stands close together in a PDF is joined or kept apart as a reader would."""

import re

import pytest
from reportlab.pdfbase.pdfmetrics import stringWidth

from tests.sample_files import KOREAN_FONT, drawn_pdf
from tests.sample_pdfs import GRID, flowed_pdf, lines_of, place, table, write
from xval.documents.readers.pdf import read

NUMBER = re.compile(r"-?\d[\d,.]*")
CROWDED = {
    "short": [["12", "34"], ["56", "78"], ["90", "15"]],
    "threes": [["123", "456"], ["789", "321"], ["654", "987"]],
    "decimals": [["12.5", "-3.1"], ["11.5", "-4.2"], ["10.5", "-6.3"]],
    "one row": [["1,234", "56,789"], ["5", "7"], ["12", "30"]],
}


def unsure_text(source):
    return "\n".join(source.text[start:end] for start, end in source.unsure_tables)


def width(text, size=10, font="Helvetica"):
    return stringWidth(text, font, size)


@pytest.mark.parametrize("cells", CROWDED.values(), ids=CROWDED)
@pytest.mark.parametrize(
    ("gap", "in_one_go"),
    [*((gap, False) for gap in (0, 0.03, 0.08, 0.14)), (0.03, True), (0.08, True), (0.14, True)],
)
def test_columns_that_nearly_touch_give_no_new_number_and_are_unsure(cells, gap, in_one_go):
    def draw(canvas):
        place(canvas, [["Depot", "A", "B"]], [72, 190, 203])
        edge = 200 + 10 * gap + max(width(second) for _, second in cells)
        for y, name, (first, second) in zip(
            (686, 672, 658), ("Marlow", "Oakley", "Eton"), cells, strict=True
        ):
            write(canvas, 72, y, [name])
            if in_one_go:
                jump = 100 * (edge - width(second) - 200)
                canvas.addLiteral(f"BT {200 - width(first)} {y} Td[({first}){-jump}({second})]TJ ET")
            else:
                canvas.drawRightString(200, y, first)
                canvas.drawRightString(edge, y, second)

    source = read(drawn_pdf(draw))
    assert NUMBER.findall(source.text) == [cell for row in cells for cell in row]
    assert f"Marlow | {cells[0][0]} | {cells[0][1]}" in unsure_text(source)


def test_a_rule_parts_figures_that_touch_and_leaves_no_doubt():
    rows = [["Depot", "A", "B"], ["Marlow", "12", "34"], ["Oakley", "5", "7"]]
    tight = [(side, (1, 0), (-1, -1), 0) for side in ("LEFTPADDING", "RIGHTPADDING")]
    source = read(flowed_pdf(table(rows, [*GRID, *tight])))
    assert lines_of(rows) in source.text and not source.unsure_tables


@pytest.mark.parametrize("spacing", [-0.3, 0, 0.3, 1.2])
@pytest.mark.parametrize("by_letter", [False, True])
def test_a_number_that_is_spaced_out_or_drawn_digit_by_digit_stays_whole(spacing, by_letter):
    rows = [
        ["Depot", "2022", "2023"],
        ["Marlow", "1,234", "56"],
        ["Oakley", "4567", "78.5"],
        ["Eton", "98", "102"],
    ]

    def draw(canvas):
        canvas.setFont("Helvetica", 10)
        for number, row in enumerate(rows):
            for x, cell in zip((72, 200, 260), row, strict=True):
                for piece in cell if by_letter else [cell]:
                    canvas.drawString(x, 700 - 14 * number, piece, charSpace=spacing)
                    x += width(piece) + spacing

    source = read(drawn_pdf(draw))
    assert NUMBER.findall(source.text) == NUMBER.findall(lines_of(rows)) and not source.unsure_tables


def test_years_whose_last_digit_was_typed_over_stay_whole():
    def draw(canvas):
        rows = [[name, "202", "3", "15"] for name in ("Marlow", "Oakley", "Eton", "Bath")]
        place(canvas, [["Depot", "Year", "", "Vans"], *rows], [72, 200, 200 + width("202"), 300])

    assert read(drawn_pdf(draw)).text.count("| 2023 | 15") == 4


@pytest.mark.parametrize(("rise", "size", "expected"), [(-1, 6, "45₂"), (-3, 7, "45₂"), (4, 6, "45²")])
@pytest.mark.parametrize("in_table", [False, True])
def test_a_digit_off_the_line_does_not_join_the_figure_before_it(rise, size, expected, in_table):
    def draw(canvas):
        rows = [["Depot", "Vans"], ["Marlow", "17"], ["Oakley", "45"]]
        place(
            canvas, rows if in_table else [["", ""], ["", ""], ["It had", "45"]], [170 - 98 * in_table, 200]
        )
        write(canvas, 200 + width("45"), 672 + rise, ["2"], size=size)

    assert expected in read(drawn_pdf(draw)).text


def test_the_gap_between_a_figure_and_hangul_is_no_space():
    def draw(canvas):
        for y, gaps in ((700, (3.3, 2, 3.3, 2, 2, 0)), (600, (3.3, 3.3, 3.3, 3.3, 3.3, 0))):
            x = 72
            for text, gap in zip(("다리는", "1998", "년에", "제", "3", "차로"), gaps, strict=True):
                font = "Helvetica" if text.isascii() else KOREAN_FONT
                write(canvas, x, y, [text], font=font)
                x += width(text, font=font) + gap

    lines = read(drawn_pdf(draw)).text.split("\n\n")
    assert lines[0].replace("에제", "에 제") == "다리는 1998년에 제3차로" and "1998 년에" in lines[1]


DEPOTS = [
    ["Depot", "2022", "2023"],
    ["Marlow", "10", "30"],
    ["Sutton and Cheam", "15", "20"],
    ["Eton", "3", "7"],
]


@pytest.mark.parametrize(
    "prose",
    [
        ["Sales rose."],
        ["Outlook", "It was good."],
        ["all are provisional"],
        ["매출이 늘었다"],
        ["* Provisional"],
    ],
)
@pytest.mark.parametrize(("step", "left", "has_rule"), [(12, 72, True), (18, 72, False), (14, 205, False)])
@pytest.mark.parametrize("rows", [DEPOTS, [*DEPOTS[:2], DEPOTS[3], ["Oakley", "5", "9"]]])
def test_short_prose_under_a_table_is_no_part_of_it(prose, step, left, has_rule, rows):
    def draw(canvas):
        place(canvas, rows, (72, 200, 300), step=step)
        y = 700 - 3 * step - 13
        write(canvas, left, y, prose, font="Helvetica" if prose[0].isascii() else KOREAN_FONT)
        if has_rule:
            canvas.line(70, y - 12 * len(prose) + 4, 500, y - 12 * len(prose) + 4)

    assert read(drawn_pdf(draw)).text.startswith(f"{lines_of(rows)}\n\n{prose[0]}")


def test_a_short_sentence_between_two_tables_is_in_neither():
    def draw(canvas):
        place(canvas, DEPOTS, (72, 200, 300))
        write(canvas, 72, 640, ["Two more opened later."])
        place(canvas, DEPOTS[1:], (72, 200, 300), top=622)

    assert (
        read(drawn_pdf(draw)).text
        == f"{lines_of(DEPOTS)}\n\nTwo more opened later.\n\n{lines_of(DEPOTS[1:])}"
    )


def test_a_dash_for_a_missing_figure_is_no_sign_of_the_next():
    rows = [["Depot", "A", "B"], ["Marlow", "-", "4,341"], ["Oakley", "7", "5,536"], ["Eton", "5", "1,200"]]

    def draw(canvas):
        for y, (name, first, second) in zip(range(700, 0, -14), rows, strict=False):
            write(canvas, 72, y, [name])
            canvas.drawRightString(200, y, first)
            canvas.drawRightString(231, y, second)

    assert lines_of(rows) in read(drawn_pdf(draw)).text


@pytest.mark.parametrize(
    "broken", [[["", "-", ""], ["Eton", "10.5", "9"]], [["Eton", "25,44", "9"], ["", "5", ""]]]
)
def test_a_figure_that_is_broken_over_two_lines_is_unsure(broken):
    rows = [["Depot", "A", "B"], ["Marlow", "12", "34"], *broken, ["Oakley", "56", "78"]]
    unsure = unsure_text(read(drawn_pdf(lambda canvas: place(canvas, rows, [72, 190, 260]))))
    assert "Eton" in unsure


def test_a_figure_of_the_last_row_keeps_its_wrapped_sign():
    rows = [["Depot", "Share", "Vans"], ["Marlow", "1.2", "34"], ["Eton", "76.7", "9"], ["", "%", ""]]
    assert read(drawn_pdf(lambda canvas: place(canvas, rows, [72, 190, 260]))).text.endswith(
        "Eton | 76.7 % | 9"
    )
