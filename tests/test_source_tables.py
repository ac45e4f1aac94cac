"""The source pane shows tables as tables, and still holds each character at its offset."""

import html
import random
import re

from xval.core.source import Span
from xval.ui.desk.source_tables import whole_rows, with_tables

BLOCKS = [
    "Prose with <b> & 😀, which ends here.",
    "Item | 2023 | 2022\nRevenue | 4,213 | 3,816\nCosts | | 12",
    "| 항목 | 값 |\r\n|---|---|\r\n| 매출 \\| 합 | 5 |\r\n| 비용 | 7 |",
    "2023\t2022\nShips\t14\t12\n\nBoats\t3\t4",
    "Home | About",
    "Revenue 12 14\nCosts 3 4",
    "Long | " + "word " * 500 + "| 1\nShort | a | 2\nShort | b | 3",
]


def text_of(page):
    return html.unescape(re.sub(r"<[^>]*>", "", page))


def test_any_window_keeps_its_characters_and_its_highlight():
    chance = random.Random(5)
    for _ in range(300):
        text = "".join(chance.choice(BLOCKS) + chance.choice(["\n", "\n\n"]) for _ in range(5)).strip()
        start, first, last, end = sorted(chance.sample(range(len(text) + 1), 4))
        window = whole_rows(text, Span(start, end))
        page = with_tables(text, window, [(Span(first, last), "hit")])
        assert window.start <= start and end <= window.end
        assert text_of(page) == text[window.start : window.end]
        assert text_of("".join(re.findall("<mark.*?</mark>", page, re.S))) == text[first:last]


def test_a_window_deep_in_a_table_has_its_headings_and_whole_rows():
    text = "Route | Boats | Stops\n" + "\n".join(f"Route {n} | {n} | 7" for n in range(400))
    at = text.index("Route 300")
    page = with_tables(text, whole_rows(text, Span(at + 12, at + 25)), [])
    assert re.findall('data-heading="(.*?)"', page) == ["Route", "Boats", "Stops"]
    cells = [text_of(cell).strip(" |\n") for cell in re.findall("<td.*?</td>", page, re.S)]
    assert cells == ["Route 300", "300", "7", "Route 301", "301", "7"]


def test_one_line_with_a_bar_stays_text():
    assert with_tables("Home | About", Span(0, 12), []) == "Home | About"
