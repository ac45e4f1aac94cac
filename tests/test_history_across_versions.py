"""A decision reaches as far as what its maker saw: no further into other wordings, versions or checks."""

import json

import pytest

import xval
from tests.standin import review
from tests.support import (
    ALSO_TRUE,
    FALSE,
    SOURCE,
    TRUE,
    UNKNOWN,
    act,
    current,
    decide,
    desk,
    edit,
    finished,
    undo,
    view,
    workspace_of,
)
from xval.core.checks import Options
from xval.core.errors import InputError, NotAllowedError
from xval.core.history.log import Action
from xval.core.verdicts import Verdict
from xval.workflows.checking import check
from xval.workflows.checking.preparation import prepare
from xval.workflows.checking.submission import Submission
from xval.workflows.dataset import exporting, importing
from xval.workflows.reviewing import deciding, editing, versions

A, B, EXPERT = "Editor A", "Editor B", "Expert"
OTHER = "The council of Marlow met on Monday. Nothing else happened."

pytestmark = pytest.mark.usefixtures("standin")


def new(name, draft=None, claims=(), sources=(SOURCE,), **options):
    workspace, texts = workspace_of(name), list(map(xval.Source, sources))
    given = Submission(texts, list(claims), draft and xval.Source(draft), Options(**options))
    return check.check(workspace, prepare(workspace, given))


def with_added(result, text):
    return finished(editing.add_claim(workspace_of(B), result.run_id, text, result.claims[0]).version_id)


def exported():
    return [(row.label, row.note) for row in exporting.records(workspace_of(A), exporting.Selection())]


@pytest.mark.parametrize("who", [B, EXPERT])
def test_reopening_another_wording_lifts_nothing_from_this_one(who):
    first = new(A, TRUE)
    if who == EXPERT:
        act(B, first.claims[0], Action.REFER)
    decide(who, first.claims[0], "contradicted")
    second = edit(A, first, "The Harbour Bridge opened to traffic.")
    act(A, second.claims[0], Action.REOPEN, on=second)

    assert edit(A, second, TRUE).claims[0].final_verdict == "contradicted"
    assert exported() == [("contradicted", "")]


def test_a_ruling_on_another_wording_does_not_answer_the_referral_of_this_one():
    first = new(A, "The Harbour Bridge opened to traffic.")
    act(B, first.claims[0], Action.REFER)
    second = edit(A, first, TRUE.replace("1998", "1999"))
    decide(EXPERT, second.claims[0], "contradicted")

    corrected = edit(A, second, TRUE)
    assert corrected.gate == "pass"
    assert edit(A, corrected, first.claims[0].claim).claims[0].reasons == ["referred"]


def test_a_sentence_covers_an_added_claim_only_by_a_decision_in_its_own_check():
    mine = with_added(new(A, TRUE), UNKNOWN)
    theirs = new(B, claims=[TRUE])
    decide(B, theirs.claims[0], "supported", on=theirs)
    assert current(mine).gate == "revise"
    decide(A, mine.claims[0], "supported", on=mine)
    assert current(mine).gate == "pass"


@pytest.mark.parametrize(("added", "high_risk"), [(FALSE, False), (UNKNOWN, True)])
def test_a_sentence_covers_no_contradicted_or_high_risk_claim(added, high_risk):
    result = with_added(new(A, TRUE), added)
    if high_risk:
        act(EXPERT, result.claims[1], Action.HIGH_RISK)
    decide(B, result.claims[0], "supported")
    assert not current(result).claims[1].cleared


def test_an_added_claim_that_a_colleague_rejected_goes_only_once_the_sentence_has_changed():
    result = with_added(new(A, f"{TRUE} {ALSO_TRUE}"), FALSE)
    decide(EXPERT, result.claims[1], "contradicted")
    result = edit(A, result, TRUE)  # another sentence changes
    shown, workspace = desk(A, result.claims[1], result), workspace_of(A)
    for attempt in (editing.remove_claim, editing.reword_claim):
        with pytest.raises(NotAllowedError, match="The draft still says it"):
            attempt(workspace, shown, ALSO_TRUE)

    result = edit(A, result, "The Harbour Bridge opened to traffic.")
    receipt = editing.remove_claim(workspace, desk(A, result.claims[1], result), "Rewritten.")
    assert finished(receipt.version_id).gate == "pass"


@pytest.mark.parametrize(
    ("draft", "before", "after"),
    [
        ("회사는 {}분기 실적을 발표했다. 매출은 100억 원이었다.", 1, 3),
        ("Sales are in {} of dollars.\n\n| Region | Sales |\n| North | 12 |", "millions", "billions"),
    ],
)
def test_an_approval_lapses_when_other_words_nearby_turn_the_checkers_against_it(
    standin, draft, before, after
):
    first = new(A, draft.format(before), sources=[draft.format(before)])
    decide(B, first.claims[-1], "supported")
    standin.judge = lambda _, claim: review("contradicted", first.claims[0].claim)
    claim = edit(A, first, draft.format(after)).claims[-1]
    assert not claim.cleared and "decision_lapsed" in claim.reasons


def test_an_approval_lapses_on_a_new_source_also_where_the_quote_against_it_is_inexact(standin):
    first = new(A, TRUE)
    decide(A, first.claims[0], "supported")
    standin.judge = lambda *_: review("contradicted", "The bridge was opened in 2001")
    assert edit(A, first, sources=[SOURCE, "The bridge in fact opened in 2001."]).gate == "needs_review"


def test_a_stale_screen_neither_rules_nor_waives_over_a_decision_on_the_next_version():
    first = new(A, f"{TRUE} {UNKNOWN}")
    act(B, first.claims[0], Action.REFER)
    to_rule, to_waive = desk("Chief", first.claims[0]), desk(A, first.claims[1], first)
    second = edit(A, first, sources=[SOURCE, OTHER])
    decide(EXPERT, second.claims[0], "contradicted", on=second)
    decide(B, second.claims[1], "not_enough_information", on=second)

    ruling = deciding.decide(workspace_of("Chief"), to_rule, Verdict.SUPPORTED)
    waiver = deciding.act(workspace_of(A), to_waive, Action.WAIVE, "Common knowledge.")
    assert not ruling.saved and "Expert ruled contradicted" in ruling.message
    assert not waiver.saved and "Open the latest version" in waiver.message
    assert not any(claim.cleared for claim in current(second).claims)


def test_an_approval_answers_only_the_rejections_that_were_on_its_screen():
    mine, theirs = new(A, TRUE, sources=[SOURCE, OTHER]), new(B, TRUE)
    shown = desk(A, mine.claims[0], mine)
    decide(B, theirs.claims[0], "contradicted")

    assert deciding.decide(workspace_of(A), shown, Verdict.SUPPORTED).attention
    assert current(mine).claims[0].reasons == ["rejected_before"]
    decide(A, mine.claims[0], "supported", on=mine)
    assert current(mine).gate == "pass"


@pytest.mark.parametrize("held_by", ["rejected_before", "high_risk", "reopened"])
def test_a_label_from_a_file_answers_nothing_that_was_asked_here(held_by):
    source = SOURCE + "\n"
    if held_by == "rejected_before":
        decide(B, new(B, TRUE).claims[0], "contradicted")
    result = new(A, TRUE, sources=[source], high_risk=held_by == "high_risk")
    if held_by == "reopened":
        decide(A, result.claims[0], "supported")
        act(A, result.claims[0], Action.REOPEN)
    row = {"source": source, "claim": TRUE, "label": "supported"}
    importing.import_bytes(workspace_of(EXPERT), "labels.jsonl", json.dumps(row).encode())
    assert current(result).claims[0].reasons == [held_by]


def test_a_sign_off_does_not_rest_on_a_later_waiver(standin):
    first = new(A, TRUE)
    versions.sign_off(workspace_of(EXPERT), first.run_id)
    standin.judge = lambda *_: review("contradicted", TRUE)
    second = edit(A, first, checkers=["gemini:another", "claude:another"])
    act(A, second.claims[0], Action.WAIVE, on=second)
    assert view(second).in_words == "Pass with exceptions"


def test_a_sign_off_outlives_a_later_approval_and_another_checks_undo():
    mine, theirs = new(A, f"{UNKNOWN} {TRUE}"), new(B, UNKNOWN)
    act(A, mine.claims[0], Action.WAIVE, on=mine)
    act(B, theirs.claims[0], Action.WAIVE, on=theirs)
    versions.sign_off(workspace_of(EXPERT), mine.run_id)
    undo(B, theirs)
    decide(B, mine.claims[1], "supported")
    assert view(mine).signed_off


def test_nobody_signs_off_decisions_that_were_not_on_their_screen():
    result = new(A, TRUE)
    shown = view(result, EXPERT)
    decide(A, result.claims[0], "contradicted", on=result)
    act(A, result.claims[0], Action.WAIVE, on=result)
    with pytest.raises(NotAllowedError, match="Editor A waived it"):
        versions.sign_off(workspace_of(EXPERT), result.run_id, shown.revision)
    versions.sign_off(workspace_of(EXPERT), result.run_id, view(result, EXPERT).revision)
    assert view(result).signed_off


def test_a_referral_follows_a_rewording_in_its_own_check_alone():
    corrected = FALSE.replace("900", "450")
    mine, theirs = new(A, claims=[FALSE]), new(B, claims=[corrected])
    act(A, mine.claims[0], Action.REFER)
    versions.sign_off(workspace_of(EXPERT), theirs.run_id)
    assert edit(A, mine, claims=[corrected]).claims[0].reasons == ["referred"]
    assert view(theirs).signed_off


def test_a_label_leaves_the_dataset_when_a_later_version_withdraws_it():
    first = new(A, TRUE)
    decide(A, first.claims[0], "supported")
    second = edit(A, first, sources=[SOURCE, OTHER])
    act(A, second.claims[0], Action.NOTE, "See page 4.", on=second)
    assert exported() == [("supported", "Editor A: See page 4.")]
    decide(A, second.claims[0], "contradicted", on=second)
    assert [label for label, _ in exported()] == ["contradicted"]
    undo(A, second)
    assert [label for label, _ in exported()] == ["supported"]
    act(A, second.claims[0], Action.REOPEN, on=second)
    assert exported() == []


def test_a_label_gives_way_when_a_new_source_gives_the_claim_another():
    first = new(A, UNKNOWN)
    decide(A, first.claims[0], "not_enough_information")
    second = edit(A, first, sources=[SOURCE, UNKNOWN])
    assert [label for label, _ in exported()] == ["not_enough_information"]
    decide(A, second.claims[0], "supported", on=second)
    assert [label for label, _ in exported()] == ["supported"]


def test_a_guest_sees_only_the_current_wording_of_the_claim_that_was_shared(local):
    first = new(A, FALSE, confidential=True)
    act(A, first.claims[0], Action.SHARE, on=first, share_with=B)
    second = edit(A, first, FALSE.replace("900", "450"))
    assert desk(B, second.claims[0]).claim.claim == second.claims[0].claim

    third = edit(A, second, "Our informant works in payroll.")
    for result in (first, second, third):
        with pytest.raises(InputError, match="not shared with you"):
            desk(B, result.claims[0])


def test_undo_passes_over_a_rewording_that_a_colleague_has_reworded_again():
    first = new(A, f"{TRUE} {FALSE}")
    decide(A, first.claims[0], "supported", on=first)
    shown = desk(A, first.claims[1], first)
    second = finished(editing.reword_claim(workspace_of(A), shown, FALSE.replace("900", "800")).version_id)
    third = edit(B, second, f"{TRUE} {FALSE.replace('900', '450')}")
    assert undo(A, third).message.startswith("Undone: you approved")


def test_a_claim_that_an_expert_reopened_is_not_stuck_again_by_a_new_source():
    result = new(A, FALSE)
    for number in ("800", "700", "600"):
        result = edit(A, result, FALSE.replace("900", number))
    assert "still_failing" in result.claims[0].reasons
    act(EXPERT, result.claims[0], Action.REOPEN)
    decide(A, result.claims[0], "supported")
    assert edit(A, result, sources=[SOURCE, OTHER]).gate == "pass"


def test_adding_a_claim_under_a_sentence_that_a_colleague_removed_says_so():
    first = new(A, f"{TRUE} {ALSO_TRUE}")
    edit(B, first, TRUE)
    with pytest.raises(InputError, match="removed that sentence"):
        editing.add_claim(workspace_of(A), first.run_id, FALSE, first.claims[1])
