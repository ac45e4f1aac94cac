import csv
import io
import random

import openpyxl
import pytest
from openpyxl.styles import Font

from tests.sample_files import docx_bytes, saved, xlsx_bytes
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


ENGLISH = [
    "The city opened three libraries.",
    "The budget is about $12 million.",
    "Visits rose 12%, loans fell.",
]
KOREAN = ["시는 체육관 두 곳을 열었다.", "예산은 약 80억 원이다.", "이용자는 7% 늘었고, 민원은 줄었다."]
HEADLINES = ["City opens three libraries", "Budget nears $12 million", "Visits up 12% on the year"]
ROUNDS = 60
BESIDE = {
    "No.": ["1", "2", "3"],
    "Date": ["3 March 2024", "April 5, 2024", "2024년 5월 1일"],
    "Ref": ["FC-2024-001", "FC-2024-002", "FC-2024-003"],
    "Where": [f"https://example.org/a-long-story-about-the-libraries-of-the-city/{n}" for n in "abc"],
    "Place": [
        "12 High Street, Leeds, West Yorkshire",
        "서울특별시 중구 세종대로 110",
        "9 Elm Road, York, North Yorkshire",
    ],
    "내용": ["Needs to be checked against the original report."] * 3,
    "Desk": ["Metro", "Business", "Culture"],
}


def as_csv(rows, **options):
    file = io.StringIO()
    csv.writer(file, **options).writerows(rows)
    return file.getvalue()


def as_html(rows):
    return (
        "<table>"
        + "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
        + "</table>"
    )


def as_markdown(rows):
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:]])


SAVERS = {
    "a.csv": lambda titles, rows: as_csv([*([title] for title in titles), *rows]).encode(),
    "padded.csv": lambda titles, rows: as_csv(
        [*([title, *[""] * (len(rows[0]) - 1)] for title in titles), *rows], delimiter=";"
    ).encode("cp949"),
    "a.txt": lambda titles, rows: as_csv([*([title] for title in titles), *rows], delimiter="\t").encode(
        "utf-16"
    ),
    "a.md": lambda titles, rows: "\n\n".join([*titles, as_markdown(rows)]).encode(),
    "a.xlsx": lambda titles, rows: xlsx_bytes([*([title] for title in titles), [], *rows]),
    "a.docx": lambda titles, rows: docx_bytes([*titles, rows]),
    "page.xls": lambda titles, rows: (
        "".join(f"<h1>{title}</h1>" for title in titles) + as_html(rows)
    ).encode(),
}


@pytest.mark.parametrize("name", SAVERS)
def test_the_claims_are_found_whatever_stands_around_them(name):
    chance = random.Random(name)
    for _ in range(ROUNDS if name.endswith(("csv", "txt", "md")) else 3):
        claims = chance.choice([ENGLISH, KOREAN, HEADLINES])
        header = chance.choice(["Claim", "주장", "What was said", "기사 표현", "Wording"])
        columns = [*chance.sample(sorted(BESIDE.items()), chance.randint(1, 4)), (header, claims)]
        chance.shuffle(columns)
        rows = [list(row) for row in zip(*([top, *cells] for top, cells in columns), strict=True)]
        titles = chance.choice(
            [[], ["Claims"], ["주장 목록"], ["Fact check of the library story", "3 March 2024"]]
        )
        has_header = chance.random() < 0.6
        found = files.claims_from_file(name, SAVERS[name](titles, rows if has_header else rows[1:]))
        assert found.claims == claims, (titles, has_header, rows)
        assert found.column == (header if has_header else f"Column {'ABCDE'[rows[0].index(header)]}")


@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
@pytest.mark.parametrize("claims", [ENGLISH, KOREAN, HEADLINES])
@pytest.mark.parametrize(
    "above", [[], ["Claims to check"], ["사실 확인 목록", "검증할 내용"], ["Library story", "Claim"]]
)
def test_a_title_above_a_bare_list_is_no_claim(name, claims, above):
    found = files.claims_from_file(name, "\n".join([*above, *claims]).encode())
    assert found.claims == claims
    assert all(title in found.words for title in above[:-1])


@pytest.mark.parametrize(
    "first", ["Sales rose", "Jobless claims hit a record", "매출 12% 증가", "Profit up 3 points"]
)
def test_a_first_claim_without_a_full_stop_is_no_title(first):
    assert claims_from_file("a.txt", "\n".join([first, *ENGLISH]).encode()) == [first, *ENGLISH]


def test_a_header_does_not_make_claims_of_numbers():
    rows = [["Claim", "Wording"], *zip(BESIDE["Ref"], ENGLISH, strict=True)]
    assert claims_from_file("a.csv", as_csv(rows).encode()) == ENGLISH
    with pytest.raises(AmbiguousColumnError, match="No column seems to hold claims"):
        claims_from_file("a.csv", as_csv(zip(BESIDE["No."], BESIDE["Date"], strict=True)).encode())


def test_a_small_table_among_listed_claims_is_not_the_list():
    file = docx_bytes(["# To check", [["Desk", "Metro news"], ["Due", "Next Friday"]], *ENGLISH])
    found = files.claims_from_file("a.docx", file)
    assert (found.column, found.claims[-3:]) == ("Every line of the file", ENGLISH)
    assert claims_from_file("a.docx", file, "Metro news") == ["Next Friday"]


def test_a_table_that_goes_on_without_its_header_is_read_whole():
    first, second = [["No.", "Claim"], ["1", ENGLISH[0]]], [["2", ENGLISH[1]], ["3", ENGLISH[2]]]
    assert claims_from_file("a.docx", docx_bytes([first, "Continued", second])) == ENGLISH


def test_another_sheet_is_named_as_not_read():
    found = files.claims_from_file(
        "a.xlsx", xlsx_bytes([["Fill in the next sheet."]], [["Claim"], ["It rose."]])
    )
    assert (found.claims, found.skipped) == (["It rose."], ("Fill in the next sheet.",))


def test_a_kind_of_row_is_no_header():
    rows = [["Kind", "Wording"], *zip(["Claim", "Quote", "Fact"], HEADLINES, strict=True)]
    assert claims_from_file("a.csv", as_csv(rows).encode()) == HEADLINES


def test_a_sheet_of_instructions_is_no_part_of_the_list():
    listed = [["No.", "Wording"], *zip("123", ENGLISH, strict=True)]
    assert claims_from_file("a.xlsx", xlsx_bytes([["Fill in the next sheet."]], listed)) == ENGLISH


def test_a_short_claim_under_a_header_is_no_title():
    assert (
        claims_from_file("a.csv", "\n".join(["claim", "Record turnout", *ENGLISH]).encode())[0]
        == "Record turnout"
    )


@pytest.mark.parametrize(
    "above", ["Claims,2024-03-01", "주장 목록,작성: 사회부,", "Desk,Metro\nDate,2024-03-01\n"]
)
def test_a_title_of_two_cells_is_no_header(above):
    rows = [["No.", "Wording", "Desk"], *zip("123", ENGLISH, BESIDE["Desk"], strict=True)]
    found = files.claims_from_file("a.csv", f"{above}\n{as_csv(rows)}".encode())
    assert (found.column, found.claims) == ("Wording", ENGLISH)


def test_under_a_lone_header_a_comma_parts_nothing():
    claims = ["서울,부산은 늘었다.", "대구,울산은 줄었다."]
    assert claims_from_file("a.csv", "\n".join(["주장", *claims]).encode()) == claims


def test_a_struck_claim_is_left_out_with_a_word():
    book = openpyxl.load_workbook(io.BytesIO(xlsx_bytes([["claim"], *([claim] for claim in CLAIMS)])))
    book.active["A2"].font = Font(strike=True)
    found = files.claims_from_file("list.xlsx", saved(book))
    assert (found.claims, found.words) == (CLAIMS[1:], "Struck-out text was left out.")
