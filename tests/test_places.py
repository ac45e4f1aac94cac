import pytest

from xval.core.places import BESIDE_ROWS, place_of
from xval.core.source import Source

CONTRACT = (
    "12. Term\n\n12.3 The Supplier shall:\n(a) deliver;\n(b) repair\n(i) roofs;\n(ii) doors;\n(c) report."
)
LAW = "제3조(책임) ① 국가는 보호한다.\n② 다음을 한다.\n1. 조사\n제3조의2(예외) 없다.\n제5조에 따라 끝낸다."


@pytest.mark.parametrize(
    ("text", "word", "place"),
    [
        ("One.\n\nTwo\nwrapped.", "wrapped", "paragraph 2"),
        ("\n\nOne.\n\n\n\nTwo.\n \nThree.", "Three", "paragraph 3"),
        ("One.\r\n\r\nTwo.", "Two", "paragraph 2"),
        ("One.\nTwo.\nThree.", "Three", "paragraph 3"),
        ("# Aim\n\nText.\n\n## Results\n\nIssue #4 rose.", "rose", 'paragraph 4, under "Results"'),
        ("# 2. Results\n\nIt rose.", "rose", 'paragraph 2, under "2. Results"'),
        (CONTRACT, "repair", "paragraph 2, clause 12.3(b)"),
        (CONTRACT, "doors", "paragraph 2, clause 12.3(b)(ii)"),
        (CONTRACT, "report", "paragraph 2, clause 12.3(c)"),
        ("4. Duties\n(h) eat;\n(i) sleep.", "sleep", "paragraph 3, clause 4(i)"),
        ("ARTICLE IV\n\nIt ends.", "ends", "paragraph 2, Article IV"),
        ("1.1 Old\n\n# Annex\n\nIt ends.", "ends", 'paragraph 3, under "Annex"'),
        ("3.5 million people left.", "left", "paragraph 1"),
        ("2020. 3. 11. 선언했다.", "선언", "paragraph 1"),
        ("Section 5 of the Act applies.", "applies", "paragraph 1"),
        (LAW, "보호", "paragraph 1, 제3조 제1항"),
        (LAW, "조사", "paragraph 3, 제3조 제2항 제1호"),
        (LAW, "끝낸다", "paragraph 5, 제3조의2"),
        ("Intro.\n\nCity | Size\nSeoul | 9\nBusan | 3", "Busan", "paragraph 2, table row 3"),
        ("Intro.\n\n|City|Size|\n|---|---|\n|Seoul|9|", "Seoul", "paragraph 2, table row 2"),
    ],
)
def test_places_in_pasted_text(text, word, place):
    assert place_of(Source(text), text.index(word)) == place


def test_paragraphs_count_from_the_top_of_their_page():
    source = Source("Aim\n\nOne.\n\nTwo.\n\nThree.", page_starts=(0, 11, 11), headings=((0, "Aim"),))
    assert place_of(source, source.text.index("Three")) == 'page 3, paragraph 2, under "Aim"'


def test_any_offset_has_a_place():
    for text in ("", CONTRACT, LAW):
        assert all(place_of(Source(text), at).startswith("paragraph") for at in range(-1, len(text) + 2))


def test_what_stands_beside_a_sheets_rows_is_in_no_row():
    source = Source(f"Sales\na | 1\n\n{BESIDE_ROWS}\n\nA text box.", page_unit="sheet", page_starts=(0,))
    assert [place_of(source, source.text.index(words)) for words in ("a | 1", "A text")] == [
        "sheet 1, row 1",
        "sheet 1",
    ]
