import csv
import io
import json
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import xval
from tests.support import (
    ALSO_TRUE,
    FALSE,
    SOURCE,
    TRUE,
    UNKNOWN,
    act,
    check_one,
    decide,
    edit,
    run_cli,
    workspace_of,
)
from xval.core.history.log import Action
from xval.core.source import Excerpt
from xval.core.text.cells import escape, unescape
from xval.store import cases
from xval.workflows.dataset.exporting import Selection, balance, browse, export_lines
from xval.workflows.dataset.importing import import_bytes
from xval.workflows.upkeep import deleting


def exported(suffix=".csv", name="A", **selection):
    pieces = export_lines(workspace_of(name), Selection(**selection), suffix)
    return b"".join(piece if isinstance(piece, bytes) else piece.encode() for piece in pieces)


def portable(**selection):
    """The cases without the ids, which each install gives for itself."""
    lines = exported(".jsonl", **selection).splitlines()
    return [json.loads(line) | {"case_id": None, "check_id": None} for line in lines]


def evidence_in_cell(row):
    return row["source"][int(row["evidence_start"]) : int(row["evidence_end"])]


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
    assert evidence_in_cell(first) == first["evidence"] == TRUE
    wanted = {"label": "supported", "reviewer": "편집자", "decided_by": "approved", "evidence_page": "2"}
    assert first | wanted | {"checker_2_model": "claude-sonnet-5", "checker_1_quote": TRUE} == first
    assert evidence_in_cell(second) == "😀\r\n한국어"
    assert (second["evidence_from"], second["decided_by"]) == ("reviewer", "overridden")


@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".parquet"])
def test_export_then_import_gives_the_same_cases(labelled, suffix, monkeypatch, tmp_path):
    data, whole = exported(suffix), portable()
    assert imported(data, f"x{suffix}")[:2] == (0, 2)
    monkeypatch.setenv("XVAL_HOME", str(tmp_path / "elsewhere"))
    assert [imported(data, f"x{suffix}")[:2] for _ in range(2)] == [(2, 0), (0, 2)]
    assert portable() == whole


@given(st.text("'=+-@\t\r\n a＝", max_size=6))
def test_no_cell_is_a_formula_and_the_escape_is_exact(cell):
    assert unescape(escape(cell)) == cell
    assert not escape(cell).lstrip().startswith(tuple("=+-@＝"))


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
        ({"decided_at": "9999-12-31T23:59:59-12:00"}, "not a clear date"),
        ({"decided_at": "December 2024"}, "not a clear date"),
        ({"note": "\ud800"}, "not a JSON object"),
        ({"sources": "[" * 5_000}, "sources .* is not valid JSON"),
        ({"mask_terms": json.loads("[" * 400 + "]" * 400)}, "not a JSON object"),
        ({"evidence_start": "soon"}, "evidence_start cannot hold 'soon'"),
        ({"blind": "perhaps"}, "neither true nor false"),
        ({"error_kind": "typo"}, "none of figure, date"),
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


@pytest.mark.parametrize(
    ("dates", "stored"),
    [
        (["25 Dec 2024", "Jan 2, 2025 3:05 PM"], ["2024-12-25T00:00", "2025-01-02T15:05"]),
        (["12/25/2024", "1/2/25 9:30"], ["2024-12-25T00:00", "2025-01-02T09:30"]),
        (["25.12.2024", "01.02.2025"], ["2024-12-25T00:00", "2025-02-01T00:00"]),
        (["2024. 12. 5. 오후 3:05", "2025-01-02 09:00 +0900"], ["2024-12-05T15:05", "2025-01-02T00:00"]),
    ],
)
def test_dates_are_read_as_people_write_them(dates, stored):
    lines = [
        f'{SOURCE},{claim},supported,"{date}"' for claim, date in zip([TRUE, ALSO_TRUE], dates, strict=True)
    ]
    imported("\n".join(["source,claim,label,decided_at", *lines]))
    assert [row["decided_at"][:16] for row in rows()] == stored


def test_a_later_file_changes_an_imported_label_also_back_again():
    for label, added in [("supported", 1), ("contradicted", 1), ("supported", 1), ("supported", 0)]:
        assert imported(f"source,claim,label\n{SOURCE},{TRUE},{label}")[:2] == (added, 1 - added)
        assert [row["label"] for row in rows()] == [label]


def test_an_export_imports_where_confidential_work_labels_a_case_otherwise(
    standin, local, monkeypatch, tmp_path
):
    monkeypatch.setenv("XVAL_USER", "B")
    decide("A", check_one(), "supported")
    monkeypatch.setenv("XVAL_USER", "A")
    decide("A", check_one(confidential=True), "contradicted")
    data, labels = exported(with_confidential=True), ["supported", "contradicted"]
    assert [row["label"] for row in rows(with_confidential=True)] == labels
    monkeypatch.setenv("XVAL_HOME", str(tmp_path / "elsewhere"))
    imported(data)
    assert [row["label"] for row in rows(with_confidential=True)] == labels


def test_an_old_export_undoes_nothing_and_says_so(standin):
    decide("A", check_one(), "supported")
    old = exported()
    decide("A", check_one(), "contradicted")
    assert "0 were there already. 1 have been changed or reopened here since" in str(imported(old))
    assert [row["label"] for row in rows()] == ["contradicted"]


def test_another_datasets_own_columns_do_no_harm():
    imported(
        f"case_id,language,split,source,claim,label\nx-1,Deutsch,dev,{SOURCE},{TRUE},nei\ny,,fold 3,B,{TRUE},nei"
    )
    first, second = rows()
    assert (first["case_id"], first["language"], first["split"]) == ("1", "en", "validation")
    assert second["split"] in ("train", "validation", "test")


def test_a_claim_is_one_row_however_many_versions_it_lived_through(standin):
    result = xval.check(SOURCE, [TRUE, FALSE, UNKNOWN])
    for number, name in enumerate("ABC"):
        decide(name, result.claims[0], "supported", f"Note {number}.", on=result)
        decide("A", result.claims[1], "contradicted", on=result)
        result = edit("A", result, sources=[SOURCE, f"Source number {number}."])
    first, second = rows()
    assert (first["claim"], first["reviewer"], first["note"]) == (
        TRUE,
        "C",
        "Note 2.\nA: Note 0.\nB: Note 1.",
    )
    assert (second["claim"], second["check_id"]) == (FALSE, str(result.check_id))
    assert len(rows(reviewer="b")) == 1
    decide("A", check_one(TRUE, f"{TRUE} Another story's source."), "supported")
    assert [row["claim"] for row in rows()] == [TRUE, FALSE, TRUE]


def test_a_claim_stays_one_row_when_another_check_holds_it_and_gets_it_back_after_a_deletion(standin):
    first = xval.check(SOURCE, [TRUE])
    decide("A", first.claims[0], "supported")
    later = first
    for extra in ("One.", "Two.", "Three."):
        later = edit("A", later, sources=[SOURCE, extra])
    decide("B", later.claims[0], "supported")
    check_one(TRUE, [SOURCE, "Three."])
    assert [row["reviewer"] for row in rows()] == ["B"]
    deleting.delete_sources(workspace_of("A"), [xval.Source("Three.").hash])
    assert [row["reviewer"] for row in rows()] == ["A"]


def test_a_rejection_brings_up_no_case_on_unrelated_sources():
    imported("\n".join(["source,claim,label", *(f"{text},{TRUE},nei" for text in ("A b.", "A  b.", "C."))]))
    with workspace_of("A").database.read() as db:
        assert sorted(cases.with_same_words(db, [1], rejected=True)) == [1, 2]


def test_a_correction_is_exported_with_the_case_that_it_fixed(standin, monkeypatch, tmp_path):
    first = xval.check_draft(SOURCE, f"{TRUE} {FALSE}")
    decide("A", first.claims[1], "contradicted")
    still_wrong = edit("A", first, f"{TRUE} {FALSE.replace('900', '800')}")
    assert rows()[0]["correction"] == ""
    edit("A", still_wrong, f"{TRUE} {(right := FALSE.replace('900', '450'))}")
    assert [(row["claim"], row["correction"]) for row in rows()] == [(FALSE, right)]
    data = exported()
    monkeypatch.setenv("XVAL_HOME", str(tmp_path / "elsewhere"))
    imported(data)
    assert rows()[0]["correction"] == right


def test_a_confidential_correction_stays_out_of_an_open_row(standin, local, monkeypatch):
    monkeypatch.setenv("XVAL_USER", "A")
    theirs = xval.check(SOURCE, [FALSE])
    monkeypatch.setenv("XVAL_USER", "B")
    mine = xval.check(SOURCE, [FALSE])
    decide("A", theirs.claims[0], "contradicted")
    secret = edit("B", mine, claims=[FALSE.replace("900", "450")], confidential=True)
    assert secret.confidential and secret.claims[0].id == mine.claims[0].id
    shown = [
        (row["confidential"], row["correction"])
        for name in "AB"
        for row in rows(name=name, with_confidential=True)
    ]
    assert shown == [("false", "")] * 2


def test_the_reviewer_filter_the_order_and_the_balance_follow_the_labels(standin):
    one, other = xval.check(f"{SOURCE} 다리는 길다.", [TRUE, "다리는 길다."]).claims
    decide("Ann", other, "supported")
    decide("Ann", one, "supported")
    decide("Bob", one, "contradicted")
    decide("Expert", one, "contradicted")
    assert [[row["claim"] for row in rows(reviewer=name)] for name in ("ann", "bob")] == [
        [other.claim],
        [TRUE],
    ]
    assert [record.claim for record in browse(workspace_of("A"), Selection(), 0, 9)] == [TRUE, other.claim]
    assert balance(workspace_of("A"), Selection()) == [
        ("contradicted", "en", None, 1),
        ("supported", "ko", None, 1),
    ]


def test_the_command_writes_what_the_manual_loads_in_pandas(labelled, tmp_path, monkeypatch):
    decide("A", check_one(UNKNOWN), "not_enough_information")
    manual, names = (Path(__file__).parents[1] / "docs" / "dataset.md").read_text("utf-8"), {}
    assert run_cli("export", tmp_path / "cases.parquet").returncode == 0
    monkeypatch.chdir(tmp_path)
    exec(manual.partition("```python")[2].partition("```")[0], names)
    others = [pd.read_csv(io.BytesIO(exported())), pd.read_json(io.BytesIO(exported(".jsonl")), lines=True)]
    for frame in [names["cases"], *(other.convert_dtypes() for other in others)]:
        marked = list(frame.dropna(subset="evidence_start").itertuples())
        assert [row.source[row.evidence_start : row.evidence_end] for row in marked] == [TRUE, "😀\r\n한국어"]
        assert (list(frame.example), list(frame.columns)) == ([False] * 3, list(rows()[0]))
