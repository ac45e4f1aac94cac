"""Recognition invents digits, so what rests on it never clears without a person."""

from functools import cache

import pytest

import xval
from tests.sample_scans import picture_bytes, picture_of, scanned_pdf
from tests.standin import review
from tests.support import ALSO_TRUE, SOURCE, TRUE, current, decide, desk, run_cli, stored_bytes, workspace_of
from xval.workflows import files
from xval.workflows.reviewing import deciding
from xval.workflows.reviewing.desk import Filter
from xval.workflows.reviewing.originals import original_pages, to_compare
from xval.workflows.upkeep import deleting, library
from xval.workflows.upkeep.doctor import diagnose

SCANNED = "Tolls ended after the flood."


@cache
def mixed():
    """A typeset page, and a scanned one."""
    return files.read_bytes("report.pdf", scanned_pdf([ALSO_TRUE, picture_of(f"{TRUE} {SCANNED}")]))


@pytest.mark.parametrize("economy", [False, True])
def test_only_the_claim_on_the_scanned_page_goes_to_a_person(standin, economy):
    typeset, scanned = xval.check(mixed(), [ALSO_TRUE, SCANNED], economy=economy).claims
    assert "recognised_text" not in typeset.reasons
    assert economy or typeset.final_verdict == "supported"
    assert (scanned.final_verdict, scanned.reasons, len(scanned.reviews)) == (None, ["recognised_text"], 2)


def test_a_year_that_only_the_scan_gives_sends_the_claim_to_a_person(standin):
    standin.judge = lambda *_: review("supported", ALSO_TRUE)
    (claim,) = xval.check(mixed(), ["The city of Marlow paid for the repairs in 1998."]).claims
    assert (claim.final_verdict, claim.reasons) == (None, ["recognised_text"])


def test_no_evidence_in_a_scan_is_for_a_person_to_say(standin):
    (claim,) = xval.check(mixed(), ["The town of Oakley plans a second bridge."]).claims
    assert (claim.final_verdict, claim.reasons) == (None, ["recognised_text"])


def test_bulk_approval_passes_it_by_and_a_person_clears_it(standin):
    result = xval.check(mixed(), [SCANNED])
    workspace = workspace_of("A")
    assert deciding.agreed_cases(workspace, Filter()) == []
    deciding.approve_in_bulk(workspace, [result.claims[0].case_id])
    assert current(result).claims[0].final_verdict is None
    decide("A", result.claims[0], "supported")
    assert current(result).claims[0].final_verdict == "supported"


def test_a_stored_scan_stays_a_scan_until_it_is_deleted_with_its_picture(
    standin, home, monkeypatch, tmp_path
):
    xval.check(mixed(), [ALSO_TRUE])
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))  # so nothing can be recognised a second time
    workspace = workspace_of("A")
    (claim,) = xval.check(library.pick_source(workspace, mixed().hash), [SCANNED]).claims
    shown = desk("A", claim)
    wanted = to_compare(shown, [(claim.reviews[0].spans[0], (255, 0, 0))])
    assert [page.number for _, page in original_pages(workspace, shown, wanted)] == [2]
    assert b"%PDF" in stored_bytes(home)
    deleting.delete_sources(workspace, [mixed().hash])
    assert b"%PDF" not in stored_bytes(home) and b"endstream" not in stored_bytes(home)


def test_each_sentence_of_a_scanned_draft_goes_to_a_person(standin):
    draft = files.read_draft("draft.png", picture_bytes(picture_of(TRUE)))
    (claim,) = xval.check_draft(SOURCE, draft).claims
    assert (claim.claim, claim.final_verdict) == (TRUE, None)


def test_the_command_line_shows_progress_and_the_reason(standin, tmp_path):
    (tmp_path / "shot.png").write_bytes(picture_bytes(picture_of(SCANNED)))
    done = run_cli("check", "--source-file", tmp_path / "shot.png", "--claim", SCANNED)
    assert "Recognising text" in done.stderr
    assert "compare it with the picture" in done.stdout


def test_the_doctor_says_how_to_get_missing_language_data(monkeypatch, tmp_path):
    assert diagnose(workspace_of("A"))[-1].ok
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))
    assert "not set up" in (said := str(diagnose(workspace_of("A"))[-1])) and "make ocr" in said
