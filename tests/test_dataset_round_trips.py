"""Every export comes back into an empty install, also after a spreadsheet has saved it."""

import csv
import io
import json
import random
import re
from dataclasses import replace

import openpyxl
import pytest
from openpyxl.utils.escape import escape

import xval
from tests.support import FALSE, SOURCE, TRUE, check_one, decide, workspace_of
from tests.test_dataset import evidence_in_cell, exported, imported, portable, rows
from xval.core.source import Excerpt, Span
from xval.workflows.dataset import importing

LONG = "😀 filler.\r\n" * 3_100 + SOURCE + " More filler." * 400


@pytest.fixture
def elsewhere(monkeypatch, tmp_path):
    return lambda name="elsewhere": monkeypatch.setenv("XVAL_HOME", str(tmp_path / name))


def cells_after_saving(data, true="TRUE", false="FALSE"):
    """As LibreOffice was seen to change them: one kind of line end, no other controls, its own flags and numbers."""

    def saved(cell):
        if re.fullmatch(r"\d+\.\d+", cell):
            return str(float(cell))
        return re.sub(r"[\0-\t\v-\x1f]", "", re.sub(r"\r\n|\n\r|\r", "\n", cell))

    flags = {"true": true, "false": false}
    table = csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""))
    return [[flags.get(cell) or saved(cell) for cell in row] for row in table]


def opened_as_windows_1252(data):
    """As LibreOffice does, with private code points for the five bytes that this encoding leaves out."""
    return "".join(bytes([byte]).decode("cp1252", "ignore") or chr(0xF100 + byte) for byte in data).encode()


def as_csv(data, encoding="utf-8", delimiter=",", **flags):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(cells_after_saving(data, **flags))
    return "saved.csv", text.getvalue().encode(encoding, "replace")


def as_workbook(data):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in cells_after_saving(data, True, "FALSE"):
        book.active.append(
            [c if c is True else int(c) if c.isdigit() and len(c) < 9 else escape(c) for c in row]
        )
    book.save(file)
    return "saved.xlsx", file.getvalue()


SAVERS = {
    "untouched": lambda data: ("cases.csv", data),
    "LibreOffice": as_csv,
    "German Excel": lambda data: as_csv(data, "utf-8-sig", ";", true="WAHR", false="FALSCH"),
    "Excel's Unicode text": lambda data: as_csv(data, "utf-16", "\t"),
    "workbook": as_workbook,
    "misread workbook": lambda data: as_workbook(opened_as_windows_1252(data)),
}


def label_awkward_cases(chance):
    pieces = [
        "\r\n",
        "\n",
        "\r",
        "\n\r",
        "\0",
        " ",
        "'",
        '"',
        ",",
        "=",
        "-",
        "😀",
        "한글",
        "word",
        "\t",
        "\f",
    ]

    def awkward(number):
        return (
            "".join(chance.choices(pieces, k=8)) + f"Source {number}." + "".join(chance.choices(pieces, k=8))
        )

    for number in range(12):
        texts = [
            xval.Source(awkward(chance.randrange(99)), f"{at}.pdf", page_starts=(0, 9)) for at in range(3)
        ]
        texts = texts[: chance.randint(1, 3)]
        at = chance.randrange(len(texts))
        start = texts[at].text.index("Source")
        claim = chance.choice(["", "=", "'", "-"]) + f"It has {number} lanes and {number} towers."
        claim = claim if number else "3.50"
        marks, second = [Excerpt(at, start, start + 6, texts[at].hash)], claim.rindex(str(number))
        decide("A", check_one(claim, texts), "contradicted", marks=marks, disputed=[Span(second, second + 1)])


@pytest.mark.parametrize("saver", SAVERS)
def test_a_saved_csv_gives_the_very_same_cases(standin, elsewhere, saver):
    label_awkward_cases(random.Random(saver))
    for row in rows():
        ((words,), (span,)) = (json.loads(row[name]) for name in ("disputed_words", "disputed_spans"))
        assert (evidence_in_cell(row), row["claim"][span["start"] : span["end"]]) == ("Source", words)
    (name, data), before = SAVERS[saver](exported()), portable()
    assert imported(data, name)[:2] == (0, 12)
    elsewhere()
    assert imported(data, name).added == 12
    for case in before:  # the quotes' own line ends are not kept
        case |= {name: re.sub(r"\s|\0", "", case[name]) for name in ("checker_1_quote", "checker_2_quote")}
    after = [
        case | {name: re.sub(r"\s|\0", "", case[name]) for name in case if "_quote" in name}
        for case in portable()
    ]
    assert after == before


@pytest.mark.parametrize(
    "typed", ["007", "true", "1e5", "$5.00", "(12)", "3/4", "Mar 5", "9:30 pm", "5월 3일", "'7"]
)
def test_typed_text_that_looks_like_a_value_stays_text(standin, elsewhere, typed):
    decide("A", check_one(typed, [SOURCE]), "contradicted", note=typed)
    (row,), before = rows(), portable()
    assert row["claim"] == row["note"] == f"'{typed}"
    data = exported()
    elsewhere()
    assert imported(data, "cases.csv").added == 1 and portable() == before


def test_a_copy_that_lost_characters_is_refused_with_the_cause(standin, elsewhere):
    decide("A", check_one(TRUE, f"{SOURCE} 한글"), "supported")
    name, data = as_csv(exported(), "cp1252")
    elsewhere()
    with pytest.raises(xval.InputError, match=r"source has changed.*CSV UTF-8"):
        imported(data, name)


@pytest.mark.parametrize("saver", ["untouched", "LibreOffice"])
def test_a_cut_row_imports_on_its_excerpt_unless_the_whole_is_stored(standin, elsewhere, saver):
    scan = xval.Source(LONG, "scan.pdf", page_starts=(0, 9_000), recognised=(Span(20_000, len(LONG)),))
    decide("A", check_one(TRUE, ["=A short source.", scan]), "supported")
    (row,), (whole,), (name, data) = rows(), portable(), SAVERS[saver](exported())
    assert (row["source_cut"], evidence_in_cell(row), whole["source_cut"]) == ("true", TRUE, False)
    assert len(row["source"]) < 4_000 and imported(data, name).already_there == 1

    for home in ("second", "third"):
        elsewhere(home)
        assert [imported(data, name).added for _ in range(2)] == [1, 0]
        (case,), name, data = portable(), "again.csv", exported()
        assert (case["source"], case["source_cut"], case["split"]) == (row["source"][1:], True, row["split"])
        assert (evidence_in_cell(case), case["evidence_page"]) == (TRUE, 2)
        assert case["source_name"] == "Pasted text; scan.pdf […]" and case["sources"][1]["recognised"]


def test_a_cut_row_finds_its_evidence_in_a_whole_that_is_stored(standin, elsewhere):
    decide("A", check_one(TRUE, LONG), "supported")
    data, whole = exported(), portable()
    elsewhere()
    check_one(FALSE, LONG)
    imported(data)
    assert portable() == whole


def test_a_cut_row_without_evidence_holds_the_passage_that_is_most_like_the_claim():
    imported(json.dumps({"source": LONG, "claim": FALSE, "label": "contradicted"}), "a.jsonl")
    assert "carries 450 buses" in rows()[0]["source"]


def test_no_cell_is_too_long_for_excel_whatever_is_marked(standin, elsewhere):
    texts = [xval.Source(f"Source {number}. " + "😀 text " * 300, "n" * 300) for number in range(120)]
    texts[5] = replace(texts[5], text=LONG)
    decide("A", check_one(TRUE, texts), "supported", marks=[Excerpt(5, 0, len(LONG), texts[5].hash)])
    (row,), data = rows(), exported()
    assert max(len(cell.encode("utf-16-le")) // 2 for cell in row.values()) <= 32_767
    elsewhere()
    assert imported(data).added == 1


def test_the_releases_csv_imports_with_a_cut_source_a_formula_and_changed_line_ends():
    mixed = f"=One.\r\nTwo.\n{SOURCE}"
    cases = [(LONG, f"filler.\r\n{SOURCE} More", "true"), (mixed, f"'{mixed}", "false")]
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(
        ["source", "claim", "label", "evidence", "evidence_start", "source_cut", "sources", "evidence_spans"]
    )
    for whole, cell, is_cut in cases:
        entry, start = {"hash": xval.Source(whole).hash, "characters": len(whole)}, whole.index(TRUE)
        spans = [{"start": start, "end": start + len(TRUE)}]
        table.writerow([cell, TRUE, "supported", TRUE, start, is_cut, json.dumps([entry]), json.dumps(spans)])
    assert imported(text.getvalue()).added == 2
    assert [(evidence_in_cell(case), case["source_cut"]) for case in portable()] == [
        (TRUE, True),
        (TRUE, False),
    ]
    assert portable()[1]["source"] == mixed


@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".parquet"])
def test_an_export_past_the_limit_for_files_is_read_a_row_at_a_time(
    standin, elsewhere, monkeypatch, tmp_path, suffix
):
    label_awkward_cases(random.Random(1))
    (path := tmp_path / f"large{suffix}").write_bytes(exported(suffix))
    before = portable()
    monkeypatch.setattr(importing, "FILE_BYTES", path.stat().st_size // 2)
    monkeypatch.setattr(importing, "import_bytes", None)
    elsewhere()
    importing.import_path(workspace_of("A"), path)
    assert portable() == before


def test_a_workbook_may_hold_more_text_than_one_source_may():
    lines = (f"{SOURCE}{' Filler.' * 3_800},{TRUE},supported" for _ in range(170))
    name, data = as_workbook("\n".join(["source,claim,label", *lines]).encode())
    assert imported(data, name)[:2] == (1, 169)


def test_a_damaged_parquet_file_is_refused():
    with pytest.raises(xval.InputError, match="damaged"):
        imported(b"PAR1 and nothing else", "cases.parquet")
