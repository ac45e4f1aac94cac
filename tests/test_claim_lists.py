import pytest

from tests.sample_files import docx_bytes, xlsx_bytes
from xval.core.errors import InputError
from xval.workflows import files
from xval.workflows.files import AmbiguousColumnError, claims_from_text

CLAIMS = ["In 2020, sales rose.", "It cost 1,200 won."]


def claims_from_file(name, data, column=None):
    return files.claims_from_file(name, data, column).claims


@pytest.mark.parametrize(
    "marker", ["- ", "• ", "•", "* ", "1. ", "12) ", "(3) ", "① ", "가. ", "a) ", "- [ ] ", "1\t"]
)
def test_markers_are_removed(marker):
    assert claims_from_text(f"  {marker}Sales rose. \r\n\r\n---\n") == ["Sales rose."]


@pytest.mark.parametrize(
    "claim",
    [
        "3.5% of it",
        "-5°C is cold",
        "2020. 3. 11. 선언했다",
        "3. 11. 선언했다",
        "1990 was hot",
        "1990. That was it",
        "J. Smith won",
        "E. coli grows",
        "*Time* said so",
        "(2019) Kim said",
        "+3 points",
    ],
)
def test_a_claims_own_opening_stays(claim):
    assert claims_from_text(claim) == [claim]


def test_letters_that_count_up_are_markers():
    assert claims_from_text("A. One\nB. Two\nJ. Smith won") == ["One", "Two", "J. Smith won"]


@pytest.mark.parametrize(
    "text",
    [
        "{}\n{}",
        '"{}"\n"{}"',
        "claim\n{}\n\n{}",
        'Claims\n\nid, Claim ,note\n1,"{}",a\n2,"{}",b',
        "번호;주장;내용\n1;{};가\n2;{};나",
        'id, claim\n1, "{}"\n2, "{}"',
        "1\t{}\n2\t{}",
        "```csv\nid;claim\n1;{}\n2;{}\n```",
        "No\tWhat the article says\n1\t{}\n2\t{}",
    ],
)
def test_the_column_of_claims_is_found(text):
    assert claims_from_file("a.csv", text.format(*CLAIMS).encode()) == CLAIMS


def test_commas_in_a_bare_list_part_no_columns():
    claims = ["In 2020, sales rose", "In 2021, they fell"]
    assert claims_from_file("a.csv", "\n".join(claims).encode()) == claims


def test_other_files():
    assert claims_from_file("a.txt", "id\tclaim\r\n1\tIt rose.".encode("utf-16")) == ["It rose."]
    assert claims_from_file(
        "a.xlsx", xlsx_bytes([["Title"], [], ["Claim"], ["007"]], [["claim"], ["NA"]])
    ) == ["007", "NA"]
    assert claims_from_file("a.docx", docx_bytes([f"1. {claim}" for claim in CLAIMS])) == CLAIMS
    assert claims_from_file("a.txt", "\n".join(CLAIMS).encode("utf-16")) == CLAIMS


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("Before,After\nIt rose.,It fell.", ["Before", "After"]),
        ("It rose.,It fell.", ["Column A", "Column B"]),
        ("claim,Claim\nIt rose.,It fell.", ["claim (Column A)", "Claim (Column B)"]),
    ],
)
def test_an_ambiguous_column_is_asked_for(text, columns):
    with pytest.raises(AmbiguousColumnError, match=r"a\.csv: More than one column") as raised:
        claims_from_file("a.csv", text.encode())
    assert raised.value.columns == columns
    assert [claims_from_file("a.csv", text.encode(), column) for column in columns] == [
        ["It rose."],
        ["It fell."],
    ]


@pytest.mark.parametrize(
    ("text", "column", "message"),
    [
        ("id,claim\n1,In 2020, sales rose.", None, "Row 2 has more cells"),
        ("id,claim\n", None, "no claims"),
        ("id,claim\n1,It rose.", "wording", 'no column "wording"'),
    ],
)
def test_faults_are_named(text, column, message):
    with pytest.raises(InputError, match=message):
        claims_from_file("a.csv", text.encode(), column)
