"""The values that are printed on a drawn chart become a table, and nothing else about it passes for data."""

import random

import pytest
from reportlab.graphics.charts.barcharts import HorizontalBarChart, VerticalBarChart
from reportlab.graphics.charts.legends import Legend, LineLegend
from reportlab.graphics.charts.linecharts import HorizontalLineChart
from reportlab.graphics.charts.piecharts import Pie
from reportlab.graphics.shapes import Drawing
from reportlab.lib import colors

import xval
from tests.sample_files import drawn_pdf
from tests.sample_pdfs import GRID, PROSE, flowed_pdf, lines_of, place, table, write
from tests.standin import review
from xval.core.source import LeftOut, Omission
from xval.documents.readers.pdf import read
from xval.documents.reading import read_bytes

PLACES = ["North", "South East", "Wales", "Scotland"]
FLEET = {"Vans": [13, 25, 20, 31], "Cars": [48, 6, 52, 60]}
COLOURS = [colors.orange, colors.lightblue, colors.lightgreen, colors.pink]
KINDS = ["columns", "bars", "stacked", "lines"]


def chart_of(kind, series, categories=PLACES, labels="%s", has_legend=True):
    chart = {"bars": HorizontalBarChart, "lines": HorizontalLineChart}.get(kind, VerticalBarChart)()
    chart.x, chart.y, chart.width, chart.height = 60, 30, 300, 200
    chart.data, chart.categoryAxis.categoryNames = list(series.values()), categories
    chart.valueAxis.valueMin = 0
    for at in range(len(series)):
        if kind == "lines":
            chart.lines[at].strokeColor = COLOURS[at]
        else:
            chart.bars[at].fillColor = COLOURS[at]
    if kind == "lines":
        chart.lineLabelFormat = labels
    else:
        chart.barLabelFormat, chart.barLabels.nudge = labels, 10
    if kind == "stacked":
        chart.categoryAxis.style, chart.barLabels.boxTarget, chart.barLabels.nudge = "stacked", "mid", 0
    legend = LineLegend() if kind == "lines" else Legend()
    legend.x, legend.y, legend.alignment = 390, 150, "right"
    legend.colorNamePairs = list(zip(COLOURS, series, strict=False))
    return Drawing(460, 250, chart, *[legend] * has_legend)


def pdf_of(*charts):
    def draw(canvas):
        for at, chart in enumerate(charts):
            write(canvas, 72, 790 - 380 * at, [f"Figure {at + 1}. The fleet"])
            chart.drawOn(canvas, 60, 520 - 380 * at)

    return drawn_pdf(draw)


def rows_of(series, categories=PLACES):
    return [[name, *(str(own[at]) for own in series.values())] for at, name in enumerate(categories)]


def unsure_text(source):
    return "\n".join(source.text[start:end] for start, end in source.unsure_tables)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("categories", [PLACES, ["2020", "2021", "2022", "2023"]])
def test_printed_values_stand_under_their_series_by_their_category(kind, categories):
    source = read(pdf_of(chart_of(kind, FLEET, categories)))
    rows = [["", *FLEET], *rows_of(FLEET, categories)]
    if kind == "bars":  # which are drawn from the bottom up
        rows = [[row[0], *row[:0:-1]] for row in (rows[0], *rows[:0:-1])]
    assert source.text == f"Figure 1. The fleet\n\n{lines_of(rows)}"
    assert not source.unsure_tables and not source.left_out


@pytest.mark.parametrize("seed", range(30))
def test_no_value_is_sure_in_a_wrong_cell(seed):
    choose = random.Random(seed)
    count, scale = choose.randint(3, 8), choose.choice([1, 10, 1000])
    series = {
        name: [choose.randint(0, 99) * scale for _ in range(count)]
        for name in ["Vans", "Cars", "Buses"][: choose.randint(1, 3)]
    }
    categories = [f"Zone {letter}" for letter in "ABCDEFGH"[:count]]
    source = read(pdf_of(chart_of(choose.choice(KINDS), series, categories)))
    lines = [line for line in source.text.splitlines()[1:] if line]
    headings = next(line for line in lines if line.startswith("|")).split("|")[1:]
    for line in lines:
        if any(map(str.isdigit, line)) and line not in unsure_text(source):
            name, *cells = map(str.strip, line.split("|"))
            for heading, cell in zip(headings, cells, strict=True):
                assert cell in ("", str(series[heading.strip()][categories.index(name)]))


@pytest.mark.parametrize("kind", KINDS)
def test_a_chart_without_printed_values_is_named_and_its_ticks_are_unsure(kind):
    source = read(pdf_of(chart_of(kind, FLEET, labels=None)))
    assert "|" not in source.text and source.left_out == (Omission(LeftOut.CHARTS, 1),)
    numbers = [word for word in source.text.split() if word.isdigit()]
    assert "20" in numbers and numbers == [word for word in unsure_text(source).split() if word.isdigit()]


def test_a_bar_without_a_label_gets_no_value():
    source = read(pdf_of(chart_of("columns", FLEET, labels=lambda value: "" if value == 20 else str(value))))
    assert "\nWales |  | 52\n" in source.text and source.left_out == (Omission(LeftOut.CHARTS, 1),)


def test_a_label_that_does_not_fit_its_bar_is_unsure():
    source = read(pdf_of(chart_of("columns", FLEET, labels=lambda value: str(value).replace("20", "29"))))
    assert unsure_text(source) == "Wales | 29 | 52"


def test_series_without_a_legend_are_unsure():
    source = read(pdf_of(chart_of("columns", FLEET, has_legend=False)))
    assert unsure_text(source) == lines_of(rows_of(FLEET))


def test_each_chart_has_its_own_legend_and_caption():
    second = {"Men": [5, 9, 7, 3], "Women": [6, 4, 8, 2]}
    assert read(pdf_of(chart_of("columns", FLEET), chart_of("columns", second))).text == "\n\n".join(
        f"Figure {number}. The fleet\n\n{lines_of([['', *series], *rows_of(series)])}"
        for number, series in enumerate((FLEET, second), 1)
    )


@pytest.mark.parametrize("has_legend", [False, True])
def test_a_pies_slices_are_named_by_their_labels_or_its_legend(has_legend):
    shares, pie, legend = [45, 30, 15, 10], Pie(), Legend()
    pie.x, pie.y, pie.width, pie.height, pie.data = 100, 30, 180, 180, shares
    pie.labels = [
        f"{share}%" if has_legend else f"{name} {share}%" for name, share in zip(PLACES, shares, strict=True)
    ]
    for at, colour in enumerate(COLOURS):
        pie.slices[at].fillColor = colour
    legend.x, legend.y, legend.alignment, legend.columnMaximum = 350, 150, "right", 4
    legend.colorNamePairs = list(zip(COLOURS, PLACES, strict=True))
    source = read(pdf_of(Drawing(460, 250, pie, *[legend] * has_legend)))
    assert source.text.endswith("fleet\n\nNorth | 45%\nSouth East | 30%\nWales | 15%\nScotland | 10%")
    assert not source.unsure_tables


def test_shaded_cells_and_bars_inside_a_table_make_no_chart():
    rows = [["Depot", "Staff", "Vans"], ["Marlow", "64", "61"], ["Oakley", "7", "44"], ["Eton", "40", "12"]]
    shades = [
        ("BACKGROUND", (column, row), (column, row), "lightgrey") for row in range(4) for column in range(3)
    ]

    def with_bars(canvas):
        canvas.setFillGray(0.8)
        for at, row in enumerate(rows[1:], 1):
            canvas.rect(258, 697 - 14 * at, 2 * int(row[2]), 12, stroke=0, fill=1)
        canvas.setFillGray(0)
        place(canvas, rows, [72, 200, 260])

    shaded = flowed_pdf(
        PROSE, table(rows, [*GRID, *shades], colWidths=[60, 128, 122], rowHeights=[20, 30, 20, 40])
    )
    for source in (read(shaded), read(drawn_pdf(with_bars))):
        assert lines_of(rows) in source.text and not source.left_out


def test_a_claim_on_a_charts_value_clears_and_one_on_a_tick_does_not(standin):
    source = read_bytes("a.pdf", pdf_of(chart_of("columns", FLEET)))
    standin.judge = lambda *_: review("supported", "Wales | 20 | 52")
    right, wrong = xval.check(source, ["Wales has 52 cars.", "Wales has 40 cars."]).claims
    assert (right.final_verdict, wrong.final_verdict) == ("supported", None)
