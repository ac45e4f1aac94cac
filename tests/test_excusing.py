"""Claims that stand on a person's word: waived, or checked elsewhere."""

import sqlite3

import pytest

import xval
from tests.support import (
    FALSE,
    SOURCE,
    TRUE,
    UNKNOWN,
    current,
    decide,
    desk,
    edit,
    finished,
    undo,
    view,
    workspace_of,
)
from tests.test_dataset import exported, imported, rows
from xval.core.errors import InputError, NotAllowedError, StoreError
from xval.core.history.log import Means
from xval.workflows.reviewing import deciding, excusing, report, versions

OTHER = "The mayor of Oakley was born in Leeds."


def desks(name, result, *positions):
    return [desk(name, result.claims[at], result) for at in positions]


def elsewhere(result, record=None, note="The clerk confirmed it."):
    sources = [xval.Source(record, title="Call")] if record else []
    return excusing.check_elsewhere(workspace_of("A"), desks("A", result, 1), Means.CALL, note, *sources)


def test_one_reason_waives_several_and_the_sign_off_says_what_it_rests_on(standin):
    result = xval.check_draft(SOURCE, f"{TRUE} {UNKNOWN} {OTHER}")
    assert "2 claims" in excusing.waive(workspace_of("A"), desks("A", result, 1, 2), "Background.").message
    versions.sign_off(workspace_of("A"), result.run_id)
    signed = view(result)
    assert (
        signed.in_words == "Signed off with exceptions"
        and "1 supported, 2 waived" in signed.sign_off_in_words
    )
    undo("A", result)
    undo("A", result)
    assert not any(claim.waived for claim in current(result).claims)


def test_if_one_of_several_may_not_be_waived_none_is(standin):
    result = xval.check(SOURCE, [UNKNOWN, FALSE])
    decide("B", result.claims[1], "contradicted")
    with pytest.raises(NotAllowedError, match="900 buses"):
        excusing.waive(workspace_of("A"), desks("A", result, 0, 1), "Background.")
    assert not current(result).claims[0].waived


def test_a_check_elsewhere_is_counted_apart_and_labels_the_case_as_not_shown(standin, monkeypatch, tmp_path):
    result = xval.check_draft(SOURCE, f"{TRUE} {UNKNOWN}")
    elsewhere(result)
    claim = current(result).claims[1]
    assert (claim.checked_elsewhere, claim.waived, current(result).gate) == ("call", False, "pass")
    assert view(result).summary.counts_in_words == "1 supported, 1 checked elsewhere"
    assert xval.check_draft(SOURCE, f"{TRUE} {UNKNOWN}", name="another").gate == "revise"
    data = exported()
    monkeypatch.setenv("XVAL_HOME", str(tmp_path / "elsewhere"))
    imported(data)
    assert [(row["label"], row["decided_by"]) for row in rows()] == [
        ("not_enough_information", "checked_elsewhere")
    ]


def test_the_record_becomes_a_source_and_the_label_stays_on_the_sources_that_were_there(standin):
    result = xval.check_draft(SOURCE, f"{TRUE} {UNKNOWN}")
    later = finished(elsewhere(result, f"Notes of the call. {UNKNOWN}").version_id)
    assert [source.name for source in later.sources] == ["Pasted text", "Call"]
    assert (later.gate, later.claims[1].checked_elsewhere, later.claims[1].reasons) == ("pass", "call", [])
    assert [(row["source"], row["label"]) for row in rows()] == [(SOURCE, "not_enough_information")]


def test_who_confirmed_it_in_a_confidential_record_stays_out_of_the_open_version(local):
    result = xval.check_draft(SOURCE, f"{TRUE} {UNKNOWN}")
    record = xval.Source(f"Notes of the call. {UNKNOWN}", confidential=True)
    receipt = excusing.check_elsewhere(
        workspace_of("A"), desks("A", result, 1), Means.CALL, "Zebulon", record
    )
    assert finished(receipt.version_id, "A").claims[1].checked_elsewhere == "call"
    assert "Zebulon" in report.report_html(workspace_of("A"), receipt.version_id)
    assert "Zebulon" not in f"{rows()} {view(result, 'A').states}"


def test_a_record_that_says_otherwise_clears_nothing(standin):
    claim = "The Oakley Ferry carries 30 cars a day."
    result = xval.check_draft(SOURCE, f"{TRUE} {claim}")
    later = finished(elsewhere(result, "The Oakley Ferry carries 12 cars a day.").version_id)
    assert later.gate != "pass" and not later.claims[1].checked_elsewhere


def test_it_ends_with_a_rewording_and_is_renewed_as_what_it_was(standin):
    result = xval.check_draft(SOURCE, f"{TRUE} It was opened by a duke.")
    elsewhere(result)
    moved = edit("A", result, draft=f"{OTHER} It was opened by a duke.")
    assert not moved.claims[1].cleared
    deciding.renew(workspace_of("A"), desks("A", moved, 1)[0])
    assert current(moved).claims[1].checked_elsewhere == "call"


def test_it_needs_a_note_or_a_record_and_a_bad_record_saves_nothing(standin):
    result = xval.check_draft(SOURCE, f"{TRUE} {UNKNOWN}")
    for given in ({"note": " "}, {"record": " "}):
        with pytest.raises(InputError):
            elsewhere(result, **given)
    assert not rows() and current(result).gate == "revise"


def test_the_steps_and_the_record_are_saved_together_or_not_at_all(standin):
    result = xval.check_draft(SOURCE, f"{TRUE} {UNKNOWN}")
    with workspace_of("A").database.write() as db:
        db.execute("CREATE TRIGGER full BEFORE INSERT ON versions BEGIN SELECT RAISE(ABORT, 'full'); END")
    with pytest.raises((StoreError, sqlite3.Error), match="full"):
        elsewhere(result, "The clerk confirms it.")
    assert not rows() and not current(result).claims[1].checked_elsewhere


def test_a_record_from_a_stale_screen_makes_no_version(standin):
    result = xval.check_draft(SOURCE, f"{TRUE} {UNKNOWN}")
    seen = desks("A", result, 1)
    decide("B", result.claims[1], "not_enough_information")
    receipt = excusing.check_elsewhere(workspace_of("A"), seen, Means.CALL, "", xval.Source("It is so."))
    assert not receipt.saved and not view(result).version.superseded
