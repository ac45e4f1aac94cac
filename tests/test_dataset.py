import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import xval
from tests.support import FALSE, SOURCE, TRUE, act, check_one, decide, workspace_of
from xval.core.cells import escape, unescape
from xval.core.log import Action
from xval.core.source import Excerpt
from xval.workflows.dataset.exporting import Selection, export_lines
from xval.workflows.dataset.importing import import_bytes


def exported(suffix=".csv", name="A", **selection):
    return "".join(export_lines(workspace_of(name), Selection(**selection), suffix)).encode()


def rows(**selection):
    return list(csv.DictReader(io.StringIO(exported(**selection).decode("utf-8-sig"), newline="")))


def imported(data, name="cases.csv"):
    return import_bytes(workspace_of("A"), name, data if isinstance(data, bytes) else data.encode())


@pytest.fixture
def labelled(standin):
    awkward = xval.Source(f'=1+1 😀\r\n한국어, "quoted"\u2028\n{SOURCE}', name="a.pdf", page_starts=(0, 20))
    decide("편집자", check_one(TRUE, awkward), "supported", "@note\nline two")
    marks = (Excerpt(1, 5, 11, awkward.hash),)
    decide("B", check_one("'-3~5년", ["Another source.", awkward]), "contradicted", marks=marks)
    return awkward


def test_the_csv_is_flat_and_safe_for_excel(labelled):
    first, second = rows()
    assert exported().startswith(b"\xef\xbb\xbf")
    assert (first["source"], first["note"]) == (f"'{labelled.text}", "'@note\nline two")
    assert (
        labelled.text[int(first["evidence_start"]) : int(first["evidence_end"])] == first["evidence"] == TRUE
    )
    wanted = {"label": "supported", "reviewer": "편집자", "decided_by": "approved", "evidence_page": "2"}
    assert first | wanted | {"checker_2_model": "claude-sonnet-5", "checker_1_quote": TRUE} == first
    assert second["source"][int(second["evidence_start"]) : int(second["evidence_end"])] == "😀\r\n한국어"
    assert (second["evidence_from"], second["decided_by"]) == ("reviewer", "overridden")


@pytest.mark.parametrize("suffix", [".csv", ".jsonl"])
def test_export_then_import_gives_the_same_cases(labelled, suffix, monkeypatch, tmp_path):
    data, whole = exported(suffix), exported(".jsonl")
    assert imported(data, f"x{suffix}")[:2] == (0, 2)
    monkeypatch.setenv("XVAL_HOME", str(tmp_path / "elsewhere"))
    assert [imported(data, f"x{suffix}")[:2] for _ in range(2)] == [(2, 0), (0, 2)]
    assert exported(".jsonl") == whole


@given(st.text("'=+-@\t\r\n a＝", max_size=6))
def test_no_cell_is_a_formula_and_the_escape_is_exact(cell):
    assert unescape(escape(cell)) == cell
    assert not escape(cell).lstrip().startswith(tuple("=+-@＝"))


def test_a_long_source_is_cut_and_imports_only_where_it_is_stored(standin, monkeypatch, tmp_path):
    text = "😀 filler. " * 3_100 + SOURCE
    decide("A", check_one(TRUE, text), "supported")
    csv_data, (row,) = exported(), rows()
    assert row["source_cut"] == "true" and TRUE in row["source"] and len(row["source"]) < 4_000
    assert json.loads(exported(".jsonl"))["source"] == text
    assert imported(csv_data).already_there == 1
    monkeypatch.setenv("XVAL_HOME", str(tmp_path / "elsewhere"))
    with pytest.raises(xval.InputError, match=r"Row 2: .*JSONL"):
        imported(csv_data)


def test_three_columns_are_enough_and_the_label_outranks_the_models(standin):
    imported(f"My cases\n\n Label ;SOURCE;Claim\nNot enough information;{SOURCE};{TRUE}\n\n".encode("cp949"))
    assert check_one().final_verdict == "not_enough_information"


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ({"label": "maybe"}, "label 'maybe' is none of"),
        ({"claim": " "}, "claim is empty"),
        ({"label": "contradicted"}, "Row 1 gives the same case"),
        ({"decided_at": "01/02/2027"}, "not a clear date"),
        ({"decided_by": "reopened"}, "none of approved"),
        ({"evidence": "not in there"}, "evidence is not in its source"),
        ({"evidence_start": 5, "evidence_end": 9_999}, "outside its source"),
        ({"sources": [{"hash": "0", "characters": 3}]}, "source has changed"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_imported(bad, message):
    good = {"source": SOURCE, "claim": TRUE, "label": "supported"}
    with pytest.raises(xval.InputError, match=f"Row 3: .*{message}"):
        imported(f"{json.dumps(good)}\n\n{json.dumps(good | bad)}", "cases.jsonl")
    assert rows() == []


def test_an_import_cannot_overwrite_a_decision_made_here(standin):
    decide("A", check_one(), "contradicted")
    row = {
        "source": SOURCE,
        "claim": TRUE,
        "label": "supported",
        "reviewer": "A",
        "decided_by": "expert_ruling",
    }
    assert imported(json.dumps(row), "cases.jsonl").disputed == 1
    assert (check_one().final_verdict, rows()) == (None, [])


def test_only_labels_are_exported_and_filters_apply(standin):
    check_one("Tolls ended after the flood.")
    act("A", check_one(FALSE), Action.WAIVE)
    decide("A", check_one(), "supported", "Mine.")
    decide("B", check_one(), "supported", "Mine too.")
    assert [(row["claim"], row["note"]) for row in rows(reviewer="b")] == [(TRUE, "Mine.\nB: Mine too.")]
    assert rows(label="contradicted") == rows(search="tolls") == []
