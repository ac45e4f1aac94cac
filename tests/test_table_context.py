import random

import pytest

import xval
from tests.sample_files import xlsx_bytes
from tests.standin import review
from xval.checkers.ondevice.library import Library
from xval.core.source import Source
from xval.core.tables.finding import line_at, table_at
from xval.documents.grid import Spanning, grid_of
from xval.documents.layout import Layout
from xval.documents.splitting import BUDGET, cost, parts

HEAD = "Table 2: Sales\n\n(in millions)\n\nTown | 2023 | 2024\nAvon | 3 | 4"


def table_of(text, words):
    return table_at(text, line_at(text, text.rindex(words)))


def texts(rows):
    return [[cell.text for cell in row] for row in rows]


@pytest.mark.parametrize(
    "text",
    [
        f"{HEAD}\nBray | 5 | 6",
        f"{HEAD}\n\n\nBray | 5 | 6",
        f"{HEAD}\n\n- 14 -\n\nTable 2 (continued)\n\nBray | 5 | 6",
        f"{HEAD}\n\nTown | 2023 | 2024\nBray | 5 | 6",
        f"{HEAD}\n\nIn the south\nBray | 5 | 6",
        f"{HEAD}\nBray | 5 | 6".replace(" | ", "\t"),
        "Table 2: Sales\n\n(in millions)\n\n| Town | 2023 | 2024 |\n| Bray | 5 | 6 |",
        "Table 2: Sales\n|  | (in millions)\n\nTown | 2023 | 2024\nBray | 5 | 6",
    ],
)
def test_a_row_knows_its_headings_caption_and_unit(text):
    table = table_of(text, "Bray")
    assert texts([*table.headings, table.row]) == [["Town", "2023", "2024"], ["Bray", "5", "6"]]
    assert table.caption == "Table 2: Sales | (in millions)"


@pytest.mark.parametrize("between", ["Table 3: Staff\n", "Staff grew.\n\n", "(in thousands)\n"])
def test_another_table_takes_over_nothing(between):
    table = table_of(f"{HEAD}\n\n{between}Bray | 5 | 6", "Bray")
    assert (table.headings, table.caption) == ([], between.strip())


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("| Sales | Sales\nTown | Home | Abroad\nAvon | 3 | 4\nBray | 5 | 6", 2),
        ("Town | Mayor\nAvon | Lee\nCork | Kim\nBray | Park", 1),
        ("Town | Sales\nAvon | $5 million\nBray | 6", 1),
        ("Town | Sales\nAvon | –\nBray | 6", 1),
    ],
)
def test_rows_of_data_are_no_headings(text, count):
    assert len(table_of(text, "Bray").headings) == count


@pytest.mark.parametrize(
    ("claim", "is_cleared"),
    [
        ("North sold $12 million in 2024.", True),
        ("North sold $12 million in 2023.", False),
        ("North sold $12.", False),
    ],
)
def test_a_row_takes_its_year_and_unit_from_its_further_labels(standin, claim, is_cleared):
    source = "Region | Unit | Year | Sales\nNorth | $m | 2023 | 10\nNorth | $m | 2024 | 12"
    standin.judge = lambda call, _: review("supported", "North | $m | 2024 | 12")
    assert (xval.check(Source(source), [claim]).claims[0].final_verdict == "supported") is is_cleared


def test_a_figure_that_rows_share_clears_nothing(standin, tmp_path):
    path = tmp_path / "staff.html"
    path.write_text(
        "<table><tr><td>Town<td>Staff<tr><td>Avon<td rowspan=2>40<tr><td>Bray<tr><td>Cork<td>7</table>"
    )
    standin.judge = lambda call, claim: review(
        "supported", "Avon | 40" if "Avon" in str(claim) else "Cork | 7"
    )
    shared, own = xval.check(xval.read_source(path), ["Avon has 40 staff.", "Cork has 7 staff."]).claims
    assert (shared.final_verdict, own.final_verdict) == (None, "supported")


def test_an_on_device_model_reads_a_row_with_headings_from_another_excerpt():
    library = Library([HEAD + "\n", "Bray | 5 | 6\nCork | 7 | 8"])
    assert (
        library.read(library.with_lead_ins((len(library.sentences) - 1,))) == "Town: Cork; 2023: 7; 2024: 8."
    )


def test_an_escaped_bar_parts_no_cells():
    assert texts([table_of("a | b\nx \\| y | 5", "x").row]) == [["x \\| y", "5"]]


def test_each_figure_of_a_merged_grid_is_written_once_and_in_its_column():
    dice = random.Random(13)
    for _ in range(200):
        width, taken, listed, places = dice.randint(2, 6), set(), [], {}
        for row in range(1, 6):
            listed.append([Spanning(f"row {row}")])
            for column in range(1, width):
                if (row, column) not in taken:
                    free = column + 1 < width and (row, column + 1) not in taken
                    cell = Spanning(f"{row}.{column}", dice.choice((1, 1, 2)), dice.choice((1, 1 + free)))
                    taken |= {(row + r, column + c) for r in range(cell.rows) for c in range(cell.columns)}
                    listed[-1].append(cell)
                    places[cell.text] = [(row, column)]
        layout = Layout()
        layout.table(grid_of([[Spanning(f"h{n}") for n in range(width)], *listed]).rows)
        rows = texts(
            table_at(layout.text, line_at(layout.text, layout.text.index(f"row {n}"))).row
            for n in range(1, 6)
        )
        for figure, place in places.items():
            assert [
                (r, c) for r, row in enumerate(rows, 1) for c, text in enumerate(row) if text == figure
            ] == place


@pytest.fixture(scope="module")
def long_sheet(tmp_path_factory):
    rows = [[f"Branch {number}, St. Kilda Rd.", 10_000 + number, 20_000 + number] for number in range(4_000)]
    rows[2_000] = ["Harlow", 512, 640]
    head = [
        ["Deposits by branch"],
        ["(in millions of dollars)"],
        [],
        [None, "Year", "Year"],
        ["Branch", 2023, 2024],
    ]
    path = tmp_path_factory.mktemp("sheet") / "deposits.xlsx"
    path.write_bytes(xlsx_bytes([*head, *rows[:1_500], [], ["Eastern region:"], *rows[1_500:]]))
    return xval.read_source(path)


@pytest.mark.parametrize(
    ("claim", "is_cleared"),
    [
        ("Harlow held $640 million in 2024.", True),
        ("Harlow held $640 million in 2023.", False),
        ("Harlow held $640 thousand in 2024.", False),
    ],
)
def test_a_row_far_down_a_sheet_is_sent_and_read_with_its_headings(standin, long_sheet, claim, is_cleared):
    standin.judge = lambda call, _: review("supported", "Harlow | 512 | 640")
    assert (xval.check(long_sheet, [claim]).claims[0].final_verdict == "supported") is is_cleared
    for call in standin.calls:
        assert len(call.source) < len(long_sheet.text) / 2
        for words in ("Deposits by branch", "(in millions", "Year | Year\nBranch | 2023", "Eastern region:"):
            assert call.source.index(words) < call.source.index("Harlow")


def test_each_part_of_a_long_table_has_its_headings_and_whole_rows():
    rows = [f"Branch {number}. St. Kilda | {number} | 7" for number in range(9_000)]
    source = Source("\n".join([HEAD, *rows]) + "\n\nNote: rounded.")
    found = parts([source])
    assert len(found) > 2 and all(sum(map(cost, part)) <= BUDGET for part in found)
    sent = ["\n".join(source.text[excerpt.start : excerpt.end] for excerpt in part) for part in found]
    assert all(
        text.startswith(HEAD.removesuffix("Avon | 3 | 4")) and "Note: rounded." in text for text in sent
    )
    assert {line for text in sent for line in text.split("\n")} == set(source.text.split("\n"))
