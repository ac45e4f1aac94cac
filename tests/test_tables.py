import csv
import datetime
import io

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.styles import Font

from tests.sample_files import saved, xlsx_bytes
from xval.core.errors import InputError
from xval.documents.tables import table_rows

COLUMNS = {"claim": ["주장"], "source_text": ["출처"], "note": []}


def read(content, name="cases.csv"):
    data = content.encode() if isinstance(content, str) else content
    return list(table_rows(name, data, COLUMNS, ["claim", "source_text"]))


@pytest.mark.parametrize(
    ("content", "number"),
    [
        ("claim,source_text\nNA,007\n", 2),
        ("\ufeff Claim ;SOURCE TEXT\r\nNA;007", 2),
        ("sep=|\nclaim|source_text\nNA|007", 2),
        ("claim, source_text\rNA, 007", 2),
        ("Cases, May\n\n,,\n,claim,source_text,\n\n,NA,007,\n,,,\n", 6),
        ("주장\t출처\nNA\t007\n".encode("utf-16"), 2),
        ("주장,출처\nNA,007\n".encode("cp949"), 2),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(content, number):
    assert read(content) == [(number, {"claim": "NA", "source_text": "007"})]


CELLS = st.lists(st.sampled_from([*'a가 ,;|\t"\n\r', "\r\n", "e\u0301", "\u2028", "\f", "1/2"])).map("".join)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.tuples(CELLS.map(lambda text: text + "x"), CELLS), min_size=1), st.sampled_from(",;\t|"))
def test_cells_come_back_exactly(rows, separator):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows([("claim", "source_text"), *rows])
    assert [tuple(cells.values()) for _, cells in read(file.getvalue().encode("utf-8-sig"))] == rows


def test_a_cell_of_megabytes():
    text = "A line.\r\n" * 400_000
    assert read(f'claim,source_text\na,"{text}"\nb,c') == [
        (2, {"claim": "a", "source_text": text}),
        (3, {"claim": "b", "source_text": "c"}),
    ]


def test_a_workbook_keeps_its_row_numbers_past_ten_thousand():
    rows = [
        ["Title"],
        [],
        ["Claim", "source text"],
        *[["a", 1]] * 10_000,
        [],
        ["1/2", datetime.date(2020, 3, 1), "x"],
    ]
    assert read(xlsx_bytes([["Read me"]], rows), "a.xlsx")[-1] == (
        10_005,
        {"claim": "1/2", "source_text": "2020-03-01"},
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("claim,source_text\na,b\na, then b,c\nd,e\nf,g,h", "Rows 3, 5 have more cells"),
        ('claim,source_text\n"a\nb",c\nd,"e\nf,g\n"h",i', "Row 3 has a quotation mark that is never closed"),
        ("claim,label\na,b", "no column named 'source_text'"),
        ("claim,claim,source_text\na,b,c", 'Two columns are named "claim"'),
        ("", "empty"),
    ],
)
def test_faults_are_named(content, message):
    with pytest.raises(InputError, match=f"^cases.csv: .*{message}"):
        read(content)


def test_a_table_with_struck_text_is_refused_by_its_cells():
    book = openpyxl.load_workbook(io.BytesIO(xlsx_bytes([["claim", "source_text"], ["a", "b"], ["c", "d"]])))
    book.active["B3"].font = Font(strike=True)
    with pytest.raises(InputError, match="struck out: Sheet1!B3"):
        read(saved(book), "cases.xlsx")
