"""Web pages that Chromium printed, which draws letter by letter and not in the order of reading."""

import pytest

from xval.core.source import LeftOut
from xval.documents.readers.pdf import read

STYLE = """
<style>
body { font: 11pt sans-serif }
sup, sub { font-size: 75%; line-height: 0; position: relative; vertical-align: baseline }
sup { top: -0.5em }
sub { bottom: -0.25em }
a { position: relative }
td + td { text-align: right }
</style>
"""
PROSE = "The committee met in spring and agreed that the budget for roads should rise. " * 4


@pytest.fixture
def printed(browser):
    page = browser.new_page()

    def source_of(html):
        page.set_content(STYLE + html)
        return read(page.pdf(print_background=True))

    yield source_of
    page.close()


def table(rows, padding=4):
    cells = ("".join(cell if cell.startswith("<") else f"<td>{cell}" for cell in row) for row in rows)
    return f"<p>{PROSE}</p><table cellpadding={padding}><tr>{'<tr>'.join(cells)}</table>"


@pytest.mark.parametrize(
    ("html", "shown"),
    [
        ("The plan was <a>not</a> approved.", "The plan was not approved."),
        ("<a>Only</a> 5 came in <span style='opacity: .7'>May</span>.", "Only 5 came in May."),
        ("It is 10<sup>6</sup> t of CO<sub>2</sub> on 84 m<sup>2</sup>.", "10⁶ t of CO₂ on 84 m²."),
        (f"{PROSE}<br><sup>a</sup> Estimated.", "ᵃ Estimated."),
        ("It rose by 40%<sup>3</sup>, or 2<sup>10</sup> units.", "40%³, or 2¹⁰ units."),
        (
            "<span style='-webkit-text-stroke: .3px'>The fee is 150 for 5 days.</span>",
            "fee is 150 for 5 days.",
        ),
        (f"<span style='float: left; font-size: 40pt; line-height: 36pt'>A</span>{PROSE}", PROSE.strip()),
    ],
    ids=["moved", "faded", "exponents", "lettered note", "marks", "outlined", "drop capital"],
)
def test_a_sentence_reads_as_it_shows(printed, html, shown):
    assert shown in printed(f"<p>{html}</p>").text


@pytest.mark.parametrize("fill", ["linear-gradient(90deg, red, blue)", "green"])
@pytest.mark.parametrize("ground", ["", "background: #112; color: white"])
def test_letters_that_are_cut_out_of_a_background_are_read(printed, fill, ground):
    cut = f"style='background: {fill}; background-clip: text; color: transparent'"
    source = printed(
        f"<body style='{ground}'><h1 {cut}>Sales rose 45%</h1><p>The plan was <span {cut}>not</span> approved."
        f"<p style='background: {fill}; color: transparent'>The fee is 99 dollars."
    )
    assert source.text == "Sales rose 45%\n\nThe plan was not approved."


def test_text_that_fades_out_is_read_once(printed):
    source = printed(f"<p>{PROSE}<p style='mask-image: linear-gradient(black 60%, #0003)'>The fee is 150.")
    assert source.text.count("The fee is 150.") == 1 and not source.left_out


@pytest.mark.parametrize(
    "html",
    [
        "<svg><mask id=m><text y=30 fill=white>Up 45%</text></mask><rect width=99 height=40 mask='url(#m)'/></svg>",
        "<svg><clipPath id=m><text y=30>Up 45%</text></clipPath><rect width=99 height=40 clip-path='url(#m)'/></svg>",
        "<p style='filter: grayscale(1)'>Sales are up 45%.",
    ],
    ids=["mask", "clip", "filter"],
)
def test_words_that_were_printed_as_a_picture_are_named(printed, html):
    assert [(one.kind, one.amount) for one in printed(f"<p>{PROSE}</p>{html}").left_out] == [
        (LeftOut.PICTURES, 1)
    ]


def test_small_words_beside_a_large_figure_stay_apart_from_it(printed):
    source = printed("<p>From 2024 <span style='font-size: 30pt'>45</span> a month.")
    assert source.text.split() == ["From", "2024", "45", "a", "month."]


@pytest.mark.parametrize("turn", [0, 180])
@pytest.mark.parametrize("rules", ["", "td, th { border: 1px solid }"])
def test_headings_on_their_side_head_their_columns(printed, turn, rules):
    side = f"<th><div style='writing-mode: vertical-rl; rotate: {turn}deg'>"
    rows = [["Vans", "3", "0", "14"], ["Cars", "12", "7", "2"], ["Buses", "1", "5", "9"]]
    names = ["North region", "South<br>region", "In 2024"]
    html = table([["<th>Item", *(side + name for name in names)], *rows], padding=6)
    text = printed(f"{html}<style>table {{ border-collapse: collapse }} {rules}</style>").text
    assert text.endswith("\n".join(["| North region | South region | In 2024", *map(" | ".join, rows)]))


def test_headings_that_stand_as_close_as_words_keep_their_columns(printed):
    rows = [["Country", "Gold", "Silver", "Bronze"], ["Norway", "16", "8", "13"], ["Spain", "2", "", "1"]]
    source = printed(table([[f"<th>{cell}" for cell in rows[0]], *rows[1:]], padding=2))
    assert "\n".join(map(" | ".join, rows)) in source.text and not source.unsure_tables


@pytest.mark.parametrize("place", ["top", "middle"])
def test_a_label_that_rows_share_without_a_rule_goes_to_its_own_rows(printed, place):
    rows = [
        ["<th>Area", "<th>Crop", "<th>2022", "<th>2023"],
        [f"<td rowspan=2 valign={place}>North", "Rice", "1", "2"],
        ["<td align=right>Oats", "3", "4"],
        [f"<td rowspan=3 valign={place}>West", "Corn", "5", "6"],
        ["<td align=right>Beans", "7", "8"],
        ["<td align=right>Rye", "9", "10"],
    ]
    source = printed(table(rows))
    assert "North | Oats | 3 | 4\nWest | Corn | 5 | 6\nWest | Beans | 7 | 8\nWest | Rye" in source.text
    assert not source.unsure_tables


def test_a_tall_cell_of_the_first_row_is_no_heading(printed):
    remark = "Take twice a day with food, and never for more than two weeks"
    rows = [
        ["<th align=left>Drug", "<th align=right>Dose", "<th align=left>Remarks"],
        ["Alpha", "5 mg", f"<td width=260 style='text-align: left'>{remark}"],
        ["Beta", "10 mg", "<td style='text-align: left'>Withdrawn"],
        ["Gamma", "20 mg", "<td style='text-align: left'>Under review"],
    ]
    assert f"Drug | Dose | Remarks\nAlpha | 5 mg | {remark}\n" in printed(table(rows, padding=8)).text


def test_a_heading_does_not_reach_over_the_wrapped_one_beside_it(printed):
    rows = [
        ["<th>Item", "<th>Number", "<th>Share<br>(%)", "<th>Change on year"],
        *([name, "5.0", "8", "2"] for name in ("Tax", "Exports", "Wages")),
    ]
    html = table(rows, padding=3) + "<style>td + td { text-align: left }</style>"
    assert "Item | Number | Share (%) | Change on year\nTax" in printed(html).text


@pytest.mark.parametrize("dates", [("2023. 5", "2024. 5"), ("Year to May 31,", "Year to June 30,")])
def test_a_date_over_two_columns_is_one_heading(printed, dates):
    rows = [
        ["", *(f"<th colspan=2>{date}" for date in dates)],
        ["<th>Kind", *["<th>Number", "<th>Change"] * 2],
        ["Men", "28,835", "351", "28,915", "80"],
        ["Women", "16,200", "-12", "16,150", "50"],
    ]
    assert f"{dates[0]} | {dates[0]} | {dates[1]} | {dates[1]}\n" in printed(table(rows)).text


def test_numbers_are_not_cut_within_the_walls_of_a_tight_table(printed):
    rows = [["Item", "2021", "2022"], ["Apples", "1234", "5678"], ["Plums", "12", "99"]]
    html = table(rows, padding=0).replace("<table", "<table border=1 cellspacing=0")
    assert "\n".join(map(" | ".join, rows)) in printed(html).text


def cells_of(line):
    """Korean wraps within a word, where a space then stands."""
    return ["".join(cell.split()) for cell in line.split("|")]


@pytest.mark.parametrize("place", ["top", "middle", "bottom"])
@pytest.mark.parametrize(
    "rows",
    [
        [
            ["Country or area", "Net profit", "2021"],
            ["Spain", "16", "8.5"],
            ["Papua New Guinea", "3", "0.2"],
            ["Chile", "41", "7.0"],
            ["United Kingdom", "12", "9.1"],
        ],
        [
            ["구분", "2020년", "2021년"],
            ["보건업 및 사회복지 서비스업", "16", "8.5"],
            ["대구", "3", "0.2"],
            ["제주특별자치도", "12", "9.1"],
        ],
    ],
    ids=["English", "Korean"],
)
def test_cells_that_wrap_in_narrow_columns_stay_whole(printed, rows, place):
    html = table([[f"<th>{cell}" for cell in rows[0]], *rows[1:]], padding=6)
    source = printed(
        f"{html}<style>table {{ width: 1px }} td, th {{ vertical-align: {place} }}</style>{PROSE}"
    )
    assert [cells_of(line) for line in source.text.split("\n\n")[1].splitlines()] == [
        cells_of("|".join(row)) for row in rows
    ]
    assert not source.unsure_tables


def test_the_label_of_a_section_does_not_join_the_wrapped_label_under_it(printed):
    rows = [
        ["<th>Item", "<th>2021", "<th>2022"],
        ["Assets"],
        ["Cash<br>in hand", "5", "8"],
        ["Stock", "2", "1"],
    ]
    text = printed(table(rows) + "<style>td { vertical-align: top }</style>").text
    assert text.endswith("Assets |  |\nCash in hand | 5 | 8\nStock | 2 | 1")


@pytest.mark.parametrize("rules", ["", "td, th { border: 1px solid }"])
@pytest.mark.parametrize("year", ["201<br>9", "20<br>19", "201<br>9년"])
def test_figures_under_a_year_that_wraps_need_a_person(printed, year, rules):
    rows = [["<th>Item", f"<th>{year}", "<th>2020"], ["Tax", "5", "8,100"], ["Fees", "2", "1,900"]]
    source = printed(table(rows) + f"<style>table {{ border-collapse: collapse }} {rules}</style>")
    assert "Tax | 5 | 8,100" in "".join(source.text[start:end] for start, end in source.unsure_tables)


@pytest.mark.parametrize("row", ["316,275 357,370 571,888 804,341", "<b>Total 16 3.5% 571 804"])
def test_a_row_of_figures_alone_on_a_page_needs_a_person(printed, row):
    source = printed(f"<p>{PROSE}<p>{row}</b><p>{PROSE}")
    assert [source.text[start:end] for start, end in source.unsure_tables] == [row.removeprefix("<b>")]
