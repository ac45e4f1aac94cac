"""A PDF's tables keep their grid, and what only looks like a table does not become one."""

import random
import re

import pytest

import xval
from tests.sample_files import KOREAN_FONT, drawn_pdf
from tests.sample_pdfs import BOOK_RULES, GRID, PROSE, STYLES, flowed_pdf, lines_of, place, table, write
from tests.standin import review
from xval.documents.readers.pdf import read
from xval.documents.reading import read_bytes

DEPOTS = [
    ["Depot", "2022", "2023", "2024"],
    ["Marlow", "10", "", "30"],
    ["Oakley", "", "20", "3"],
    ["Sutton", "3", "0", ""],
]
KOREAN = [
    ["구분", "2022년", "2023년", "증감"],
    ["서울", "12,345", "13,000", "655"],
    ["부산", "1,000", "", "△100"],
]
LABELS = [
    "Revenue",
    "Cost of sales",
    "Research and\ndevelopment",
    "Interest paid to the\nEuropean Bank",
    "Leases",
    "Other",
]


def text_of(draw):
    return read(drawn_pdf(draw)).text


def unsure_text(source):
    return [source.text[start:end] for start, end in source.unsure_tables]


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("rows", [DEPOTS, KOREAN])
def test_blanks_stay_in_place_after_the_caption_and_the_unit(style, rows):
    source = read(flowed_pdf(PROSE, "Table 1. Vans", "(in thousands)", table(rows, STYLES[style]), PROSE))
    assert re.search(
        rf"Table 1. Vans\s+\(in thousands\)\n\n{re.escape(lines_of(rows))}\n\nThe council", source.text
    )
    assert not source.unsure_tables


@pytest.mark.parametrize("seed", range(20))
def test_any_table_is_read_as_it_was_written(seed):
    choose = random.Random(seed)
    forms = choose.choices(["{:,}", "{}%", "({})", "-{}.5", "${}"], k=choose.randint(2, 5))
    rows = [["Item", *(str(2015 + at) for at in range(len(forms)))]]
    for label in choose.choices(LABELS, k=choose.choice([3, 8, 60])):
        figures = [form.format(choose.randrange(10 ** choose.randint(1, 3))) for form in forms]
        figures[choose.randrange(len(forms))] *= len(rows) < 3 or choose.random() < 0.7
        rows.append([label, *figures])
    style = [
        *choose.choice(list(STYLES.values())),
        ("VALIGN", (0, 0), (-1, -1), choose.choice(["TOP", "MIDDLE", "BOTTOM"])),
        ("ALIGN", (1, 0), (-1, -1), choose.choice(["LEFT", "CENTER", "RIGHT"])),
    ]
    source = read(flowed_pdf(PROSE, table(rows, style, repeatRows=choose.randint(0, 1)), PROSE))
    assert f"\n\n{lines_of(rows)}\n\n" in source.text
    assert " ".join(source.text.split()).count(PROSE.strip()) == 2


def test_digits_of_two_cells_never_join():
    def by_columns(canvas):
        for left, column in (
            (72, ["Depot", "Marlow", "Oakley"]),
            (200, ["Staff", "41", "17"]),
            (300, ["Vans", "9", "4"]),
        ):
            write(canvas, left, 700, column, size=12)

    def spaced_out(canvas):
        place(canvas, [["Depot", "Vans", "Cars"], ["Oakley", "1", "2"]], [72, 200, 240])
        write(canvas, 72, 672, ["Marlow"])
        canvas.drawString(200, 672, "30", charSpace=34)

    assert text_of(by_columns) == "Depot | Staff | Vans\nMarlow | 41 | 9\nOakley | 17 | 4"
    assert text_of(spaced_out).endswith("\nMarlow | 3 | 0")


@pytest.mark.parametrize("style", ["grid", "book rules", "bare"])
@pytest.mark.parametrize("height", ["TOP", "MIDDLE"])
def test_merged_labels_and_headings_are_repeated(style, height):
    rows = [
        ["Region", "Sex", "2022", "", "2023", ""],
        ["", "", "Staff", "Share", "Staff", "Share"],
        ["North", "Men", "10", "1.5", "12", "1.7"],
        ["", "Women", "11", "2.5", "13", "2.7"],
        ["South", "Men", "20", "3.5", "22", "3.7"],
        ["", "Women", "21", "4.5", "23", "4.7"],
    ]
    spans = [
        ((2, 0), (3, 0)),
        ((4, 0), (5, 0)),
        ((0, 0), (0, 1)),
        ((1, 0), (1, 1)),
        ((0, 2), (0, 3)),
        ((0, 4), (0, 5)),
    ]
    merging = [("SPAN", *span) for span in spans] + [
        ("ALIGN", (2, 0), (-1, 0), "CENTER"),
        ("VALIGN", (0, 0), (-1, -1), height),
    ]
    rules = [("LINEBELOW", (0, 1), (-1, 1), 1, "black")] if style == "book rules" else STYLES[style]
    assert (
        "Region | Sex | 2022 | 2022 | 2023 | 2023\nRegion | Sex | Staff | Share | Staff | Share\n"
        "North | Men | 10 | 1.5 | 12 | 1.7\nNorth | Women | 11 | 2.5 | 13 | 2.7\n"
        "South | Men | 20 | 3.5 | 22 | 3.7\nSouth | Women | 21 | 4.5 | 23 | 4.7"
    ) in read(flowed_pdf(table(rows, [*rules, *merging]))).text


@pytest.mark.parametrize("quarter_turns", [1, 2, 3])
@pytest.mark.parametrize("turns_page", [False, True])
def test_a_rotated_table_reads_like_any_other(quarter_turns, turns_page):
    def draw(canvas):
        canvas.setPageRotation(90 * quarter_turns * turns_page)
        canvas.translate(300, 300)
        canvas.rotate(90 * quarter_turns)
        write(canvas, 0, 90, ["Table 1. Vans"])
        flowable = table(DEPOTS, GRID)
        flowable.wrapOn(canvas, 200, 200)
        flowable.drawOn(canvas, 0, 0)

    assert text_of(draw) == f"Table 1. Vans\n\n{lines_of(DEPOTS)}"


def test_leaders_currency_signs_and_footnote_marks():
    def draw(canvas):
        rows = [
            ["", "", "2023", "", "2022"],
            ["Sales . . . . . . . . . .", "$", "1,200", "$", "900"],
            ["Costs ..................", "", "45", "", "(30)"],
        ]
        place(canvas, rows, [72, 200, 230, 290, 320])
        write(canvas, 241.2, 675.5, ["1"], size=6)

    assert text_of(draw) == "| 2023 | 2022\nSales | $1,200 | $900\nCosts | 45¹ | (30)"


def test_a_caption_under_the_table_goes_before_it():
    text = read(flowed_pdf(PROSE, table(DEPOTS, BOOK_RULES), "Table 1: Vans in thousands", PROSE)).text
    assert f"Table 1: Vans in thousands\n\n{lines_of(DEPOTS)}\n\nThe council" in text


@pytest.mark.parametrize("style", ["grid", "book rules"])
def test_a_table_of_words_keeps_its_wrapped_cells(style):
    rows = [
        ["Clause", "Duty", "Deadline"],
        ["Notice", "The supplier tells the buyer\nof any delay.", "Within 5 days"],
        ["Payment", "The buyer pays.", "30 days from\nthe invoice"],
        ["Audit", "Either side may inspect\nthe books.", "Yearly"],
    ]
    look = [*STYLES[style], ("ALIGN", (0, 0), (-1, -1), "LEFT"), ("VALIGN", (0, 0), (-1, -1), "TOP")]
    assert lines_of(rows) in read(flowed_pdf(PROSE, table(rows, look), PROSE)).text


@pytest.mark.parametrize("style", ["grid", "bare"])
def test_tables_in_columns_of_prose_leave_the_prose_whole(style):
    blocks = [block for _ in range(3) for block in (PROSE * 4, table(DEPOTS, STYLES[style]))]
    text = read(flowed_pdf(*blocks, columns=2)).text
    assert (text.count(f"\n\n{lines_of(DEPOTS)}\n\n"), text.count(PROSE.strip())) == (3, 12)


def test_lists_contents_and_prose_are_no_tables():
    def draw(canvas):
        place(
            canvas,
            [["1", "Introduction", "3"], ["2", "Methods", "5"], ["3", "Results", "12"]],
            [72, 100, 480],
            760,
        )
        place(canvas, [["1.", "Open the door"], ["2.", "Pay 12 pounds"], ["3.", "Leave"]], [72, 100], 640)
        place(
            canvas,
            [["•", "Prices rose by 5"], ["•", "Wages rose by 3"], ["•", "Rents rose by 8"]],
            [72, 100],
            540,
        )
        write(canvas, 72, 440, ["Apples", "Pears", "Plums"])
        write(canvas, 300, 440, ["Leeks", "Beans", "Peas"])

    source = read(drawn_pdf(draw))
    assert "|" not in source.text and not source.unsure_tables
    assert re.search(r"Methods 5.*Pay 12 pounds.*Wages.*Plums\s+Leeks", source.text, re.DOTALL)


def test_a_charts_labels_are_no_table_and_are_unsure():
    def draw(canvas):
        for tick in range(5):
            place(canvas, [[str(100 * tick), str(5 * tick)]], [72, 400], 500 + 30 * tick)

    source = read(drawn_pdf(draw))
    assert "|" not in source.text and "300 15" in "".join(unsure_text(source))


def test_labels_that_count_down_are_no_axis():
    rows = [["Score", "Pupils"], ["4", "12"], ["3", "30"], ["2", "7"], ["1", "9"], ["0", "2"]]
    assert lines_of(rows) in read(flowed_pdf(table(rows))).text


def test_every_row_of_a_long_table_is_checked_under_its_headings(standin):
    rows = [
        ["Depot", "2022", "2023"],
        *(
            [f"Depot {chr(65 + at // 26)}{chr(97 + at % 26)}", str(100 + at), str(300 + at)]
            for at in range(90)
        ),
    ]
    source = read_bytes("a.pdf", flowed_pdf("Table 1. Vans", table(rows, BOOK_RULES)))
    assert lines_of(rows) in source.text and source.page_at(source.text.index("Depot Dl")) == 3
    standin.judge = lambda *_: review("supported", "Depot Dl | 189 | 389")
    right, wrong = xval.check(
        source, ["Depot Dl had 389 vans in 2023.", "Depot Dl had 189 vans in 2023."]
    ).claims
    assert (right.final_verdict, wrong.final_verdict) == ("supported", None)


def test_no_figure_from_an_unsure_row_clears_without_a_person(standin):
    def draw(canvas):
        rows = [
            ["Depot", "Vans", "Cars"],
            *([name, "1,000", "2,000"] for name in ("Marlow", "Leeds", "York", "Bath")),
        ]
        place(canvas, rows, [72, 200, 240])
        place(canvas, [["Oakley", "12,345.67"]], [72, 212], 630)  # under both headings, and neither

    source = read_bytes("a.pdf", drawn_pdf(draw))
    (row,) = unsure_text(source)
    assert row.startswith("Oakley | 12,345.67")
    standin.judge = lambda _, claim: review(
        "supported", row if "Oakley" in str(claim) else "Marlow | 1,000 | 2,000"
    )
    sure, unsure = xval.check(source, ["Marlow has 1,000 vans.", "Oakley has 12,345.67 vans."]).claims
    assert (sure.final_verdict, unsure.final_verdict, unsure.reasons) == ("supported", None, ["table_unsure"])


def test_figures_without_headings_are_unsure():
    source = read(
        drawn_pdf(
            lambda canvas: place(canvas, [["Marlow", "10", "30"], ["Oakley", "5", "20"]], [72, 200, 260])
        )
    )
    assert "".join(unsure_text(source)) == "Marlow | 10 | 30Oakley | 5 | 20"


DUTIES = [
    ["Body", "Duty", "Status"],
    *([f"Agency {name}", "Inspects the ports", "Open"] for name in "ABCDE" * 10),
]


def test_a_narrow_unruled_table_of_words_keeps_its_rows():
    def draw(canvas):
        for left, heading in zip((72, 135, 235), DUTIES[0], strict=True):
            write(canvas, left, 714, [heading], font="Helvetica-Bold")
        place(canvas, DUTIES[1:6], (72, 135, 235))

    assert text_of(draw) == lines_of(DUTIES[:6])


def test_a_table_of_words_keeps_its_plain_headings_past_a_page_break():
    plain = [*GRID, ("FONT", (0, 0), (-1, -1), "Helvetica")]
    assert lines_of(DUTIES) in read(flowed_pdf(table(DUTIES, plain))).text


def test_a_figure_merged_over_two_ruled_columns_is_unsure():
    rows = [*DEPOTS, ["Eton", "5", "15", ""]]
    source = read(flowed_pdf(table(rows, [*GRID, ("SPAN", (2, 4), (3, 4))], colWidths=70)))
    assert [line[:4] for line in unsure_text(source)] == ["Eton"]


def test_figures_that_are_drawn_apart_do_not_join_however_close():
    assert text_of(lambda canvas: place(canvas, [["Vans 3", "0"]], (72, 104.4))) == "Vans 3 0"


@pytest.mark.parametrize("blank", [1, 2, 3])
def test_a_column_that_is_empty_on_the_next_page_keeps_its_place(blank):
    rows = [["Item", "2019", "2020", "2021", "2022"], *[["Leases", "11", "22", "33", "44"]] * 37]
    rows += [["Research and\ndevelopment", *("" if at == blank else str(at) for at in range(1, 5))]]
    source = read(flowed_pdf(table(rows, GRID)))
    assert len(source.page_starts) == 2 and lines_of(rows) in source.text


def test_a_korean_label_whose_spaces_are_only_gaps_is_one_cell():
    def draw(canvas):
        write(canvas, 60, 760, [PROSE[:90]])
        place(canvas, [["Kind", "2021", "2022"], ["Total", "86", "76"]], [60, 160, 220])
        for top, words in ((672, ["농업", "임업", "어업"]), (644, ["도매", "소매", "중개"])):
            for left, drop, word in zip((60, 83.5, 60), (0, 0, 14), words, strict=True):
                write(canvas, left, top - drop, [word], font=KOREAN_FONT)
            place(canvas, [["21", "18"]], [160, 220], top=top)

    assert "농업 임업 어업 | 21 | 18\n도매 소매 중개 | 21 | 18" in read(drawn_pdf(draw)).text


def test_a_short_label_that_may_belong_to_either_neighbour_sends_both_to_a_person():
    rows = [["Area", "2021", "2022"], ["Portugal", "1", "2"], ["United", "", ""], ["Kingdom", "3", "4"]]
    source = read(flowed_pdf(table([*rows, ["Chile", "5", "6"]], rowHeights=12)))
    assert [source.text[start:end] for start, end in source.unsure_tables] == [
        "Portugal | 1 | 2",
        "United |  |",
        "Kingdom | 3 | 4",
    ]


def test_a_label_on_the_next_page_that_may_hold_the_end_of_the_last_one_needs_a_person():
    rows = [["Item", "2021", "2022"], *[["Leases", "11", "22"]] * 36, ["Net income", "7", "8"]]
    rows += [["per share\nMargin", "1", "2"], ["Rates", "3", "4"], ["Other", "5", "6"]]
    source = read(flowed_pdf(table(rows)))
    unsure = ["Net income | 7 | 8", "per share Margin | 1 | 2"]
    assert [source.text[start:end] for start, end in source.unsure_tables] == unsure


def test_a_figure_that_is_alone_on_the_next_page_needs_a_person():
    rows = [["Item", "2021", "2022"], *[["Leases", "11", "22"]] * 37, ["Other", "", "95"]]
    source = read(flowed_pdf(table(rows), PROSE))
    assert [source.text[start:end] for start, end in source.unsure_tables] == ["Other 95"]


@pytest.mark.parametrize(("style", "more"), [([], []), (GRID, [["Rates", "3", "4"], ["Other", "5", "6"]])])
def test_a_row_whose_label_ends_on_the_next_page_needs_a_person(style, more):
    rows = [["Item", "2021", "2022"], *[["Leases", "11", "22"]] * 36, ["Net income", "7", "8"]]
    source = read(flowed_pdf(table([*rows, ["per share", "", ""], *more], style)))
    assert source.text[source.unsure_tables[0].start :].startswith("Net income | 7 | 8")


@pytest.mark.parametrize("founded", [["1990", "1984"], ["1990", "1984", "2001"]])
def test_the_columns_of_a_table_that_is_drawn_by_columns_are_no_wrapped_cells(founded):
    columns = [["Marlow", "Oakley", "Sutton"], founded, ["North", "South", "West"]]
    columns = [column[: len(founded)] for column in columns]

    def draw(canvas):
        place(canvas, [["Depot", "Founded", "Region"]], [60, 160, 260], top=724)
        for left, column in zip([60, 160, 260], columns, strict=True):
            write(canvas, left, 700, column)
        canvas.grid([50, 150, 250, 350], [738, 716, 660])

    assert lines_of(zip(*columns, strict=True)) in read(drawn_pdf(draw)).text
