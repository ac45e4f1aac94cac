"""What people did holds across a check's versions, for as long as it should and no longer."""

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
    check_one,
    current,
    decide,
    desk,
    edit,
    numbered,
    undo,
    version,
    view,
    workspace_of,
)
from tests.test_dataset import rows
from xval.core.errors import InputError, NotAllowedError
from xval.core.history.log import Action
from xval.core.source import Excerpt
from xval.core.verdicts import Verdict
from xval.workflows.reviewing import deciding, versions
from xval.workflows.reviewing.desk import Filter, next_case, queue_sizes

ANNEX = "An annex on other matters."


def queues():
    return queue_sizes(workspace_of("A"))


def lapses(claim, result):
    return [(step.name, why) for step, why in desk("C", claim, result).lapsed]


def test_a_rejection_on_a_replaced_version_holds_in_the_new_one(standin):
    first = version(f"{TRUE} {ALSO_TRUE}")
    on_screen = desk("B", first.claims[0], first)
    second = edit("A", first, sources=[SOURCE, ANNEX])
    versions.sign_off(workspace_of("A"), second.run_id)
    receipt = deciding.decide(workspace_of("B"), on_screen, Verdict.CONTRADICTED, "It was 1999.")
    assert "newer version" in receipt.message
    assert (current(second).gate, view(second).signed_off) == ("revise", False)
    rejection = desk("C", second.claims[0], second).standing.deciding
    assert (rejection.name, rejection.note) == ("B", "It was 1999.")
    assert versions.changes(workspace_of("A"), view(second)) == [(TRUE, TRUE, "still open")]


def test_a_list_takes_and_loses_sources_and_its_claims_keep_their_identity(standin):
    first = xval.check(SOURCE, [TRUE, ALSO_TRUE])
    decide("A", first.claims[0], "contradicted")
    second = edit("B", first, claims=[UNKNOWN, TRUE, ALSO_TRUE], sources=[SOURCE, ANNEX])
    third = edit("B", second, sources=[f"{TRUE} {ALSO_TRUE}"])
    for later in (second, third):
        assert [claim.id for claim in later.claims[1:]] == [claim.id for claim in first.claims]
        assert (later.check_id, later.claims[1].final_verdict) == (first.check_id, "contradicted")
    assert [(v.number, v.name) for v, _ in versions.versions(workspace_of("A"), first.check_id)] == [
        (1, ""),
        (2, "B"),
        (3, "B"),
    ]
    assert len(rows()) == 1


@pytest.mark.parametrize(
    ("source", "claim", "held_back"),
    [
        ([SOURCE, ANNEX], TRUE, True),
        (f"{SOURCE}\r\n", TRUE.upper().rstrip("."), True),
        (f"{TRUE} Another account of it.", TRUE, False),
    ],
)
def test_rejected_words_go_to_a_person_in_a_check_with_these_sources_and_more(
    standin, source, claim, held_back
):
    standin.judge = lambda *_: review("supported", TRUE)
    decide("A", check_one(), "contradicted")
    assert check_one(claim, source).reasons == (["rejected_before"] if held_back else [])


def test_a_sign_makes_other_words(standin):
    standin.judge = lambda *_: review("supported", "Growth in Marlow was -5% in the year")
    first = version("Growth in Marlow was 5% in the year.", "Growth in Marlow was -5% in the year.")
    decide("A", first.claims[0], "contradicted")
    assert edit("A", first, "Growth in Marlow was -5% in the year.").gate == "pass"


def test_a_later_rejection_elsewhere_asks_again_and_every_such_claim_is_queued(standin):
    agreed, approved = xval.check(SOURCE, [TRUE.rstrip(".")]), xval.check([SOURCE, ANNEX], [TRUE])
    decide("A", approved.claims[0], "supported")
    decide("B", check_one(), "contradicted", "See the minutes.")
    assert [current(result).gate for result in (agreed, approved)] == ["needs_review"] * 2
    assert queues() == {"waiting": 2, "decided": 1}
    assert desk("A", approved.claims[0]).rejected_elsewhere[0].note == "See the minutes."
    with pytest.raises(NotAllowedError, match="same words contradicted"):
        act("A", agreed.claims[0], Action.WAIVE)
    decide("A", approved.claims[0], "supported")
    assert current(approved).gate == "pass"


def test_a_rejection_returns_with_its_words(standin):
    decide("A", version(f"{TRUE} {ALSO_TRUE}").claims[0], "contradicted")
    assert version(ALSO_TRUE, [SOURCE, ANNEX]).gate == "pass"
    assert version(f"{ALSO_TRUE}\n\n{TRUE}", [SOURCE, ANNEX]).claims[1].final_verdict == "contradicted"


def test_a_rejection_is_not_lost_when_a_neighbour_changes(standin):
    standin.judge = lambda *_: review("supported", TRUE)
    decide("A", version(f"{TRUE} It was late.").claims[1], "contradicted")
    assert version(f"{ALSO_TRUE} It was late.").claims[1].final_verdict == "contradicted"
    elsewhere = xval.check_draft(SOURCE, f"{UNKNOWN} It was late.").claims[1]
    assert (elsewhere.final_verdict, elsewhere.reasons) == (None, ["rejected_before"])


@pytest.mark.parametrize("verdicts", [["contradicted"], ["contradicted", "supported"]])
def test_a_rejection_or_dispute_lasts_through_any_versions(standin, verdicts):
    claim = version(TRUE, [SOURCE, "Annex A."]).claims[0]
    for name, verdict in zip("AB", verdicts, strict=False):
        decide(name, claim, verdict)
    for draft, other in [(TRUE, TRUE), (f"{TRUE} {ALSO_TRUE}", TRUE), (TRUE, "Annex B.")]:
        assert not version(draft, [SOURCE, other]).claims[0].cleared


def test_an_added_source_asks_again_only_where_it_conflicts_with_a_decision(standin):
    draft = f"{TRUE} {UNKNOWN} The stadium in Oakley has 500 seats. {FALSE}"
    first = version(draft)
    for claim, verdict in zip(
        first.claims, ["supported", "not_enough_information", "supported"], strict=False
    ):
        decide("A", claim, verdict)
    act("A", first.claims[3], Action.WAIVE)
    second = version(draft, [SOURCE, f"{UNKNOWN} The stadium in Oakley has 300 seats."])
    assert [(c.settled_by, c.reasons, c.waived) for c in second.claims] == [
        ("person", [], False),
        (None, ["decision_conflict"], False),
        (None, ["decision_conflict"], False),
        ("agreement", [], True),
    ]
    decide("B", second.claims[1], "supported")
    assert current(second).claims[1].final_verdict == "supported"


def test_a_rejection_stands_again_when_the_source_that_answered_it_goes(standin):
    standin.judge = lambda call, _: review("supported", UNKNOWN if UNKNOWN in call.source else TRUE)
    decide("A", version(UNKNOWN).claims[0], "not_enough_information")
    decide("A", version(UNKNOWN, [SOURCE, UNKNOWN]).claims[0], "supported")
    assert version(UNKNOWN, [SOURCE, UNKNOWN, ANNEX]).gate == "pass"
    assert version(UNKNOWN, [SOURCE, ANNEX]).claims[0].final_verdict == "not_enough_information"


def test_an_approval_on_an_old_screen_does_not_take_back_ones_own_later_rejection(standin):
    first = version(TRUE)
    on_screen = desk("A", first.claims[0], first)
    second = version(TRUE, [SOURCE, ANNEX])
    decide("A", second.claims[0], "contradicted")
    deciding.decide(workspace_of("A"), on_screen, Verdict.SUPPORTED)
    with pytest.raises(NotAllowedError, match="contradicted"):
        act("B", first.claims[0], Action.WAIVE, on=first)
    assert current(second).gate == "revise"


ROWS = "\n\n| Pier | Boats |\n| North | many |"


@pytest.mark.parametrize(
    ("before", "after", "lapse"),
    [
        ("Acme opened. Revenue fell by a lot.", "Beta opened. Revenue fell by a lot.", "other_subject"),
        ("Acme grew in 2019. Revenue was high.", "Acme grew in 2020. Revenue was high.", "other_subject"),
        (f"{FALSE} It is a record.", f"{FALSE.replace('900', '450')} It is a record.", "other_subject"),
        (f"{FALSE} Traffic is heavy.", f"{FALSE.replace('900', '450')} Traffic is heavy.", None),
        (
            f'{FALSE} "This is bad," said Roe.',
            f'{FALSE.replace("900", "450")} "This is bad," said Roe.',
            None,
        ),
        (f"Boats in Marlow are few.{ROWS}", f"Boats in Marlow are scarce now.{ROWS}", None),
        (f"Boats in Marlow are few.{ROWS}", f"Boats in Oakley are few.{ROWS}", "other_subject"),
        (f"These sank:{ROWS}", f"These were built:{ROWS}", "other_subject"),
        ("Traffic is heavy.", "Traffic is not heavy.", "reworded"),
    ],
)
@pytest.mark.parametrize("action", ["approval", "waiver"])
def test_an_approval_or_waiver_holds_or_says_why_not_and_one_step_renews_it(
    standin, before, after, lapse, action
):
    claim = version(before).claims[-1]
    decide("A", claim, "supported", "I asked.") if action == "approval" else act(
        "A", claim, Action.WAIVE, "I asked."
    )
    second = version(after)
    claim = second.claims[-1]
    assert (claim.cleared, lapses(claim, second)) == ((False, [("A", lapse)]) if lapse else (True, []))
    if lapse:
        assert "decision_lapsed" in claim.reasons and desk("B", claim).state.queue == "waiting"
        deciding.renew(workspace_of("B"), desk("B", claim, second))
        renewed = desk("C", claim, second)
        assert renewed.claim.cleared and not renewed.lapsed
        assert (renewed.standing.last_reading.name, renewed.standing.last_reading.note) == ("B", "I asked.")


def test_an_approval_does_not_outlive_its_evidence(standin):
    decide("A", version(TRUE, [SOURCE, ANNEX]).claims[0], "supported")
    assert version(TRUE).claims[0].settled_by == "person"
    gone = version(TRUE, "The bridge was never built.")
    assert (gone.gate, lapses(gone.claims[0], gone)) == ("revise", [("A", "evidence_gone")])


def test_a_corrected_slip_does_not_come_back_when_the_approval_lapses(standin):
    standin.judge = lambda *_: review("supported", TRUE)
    claim = version(f"{TRUE} It was late.").claims[1]
    decide("A", claim, "contradicted")
    decide("A", claim, "supported")
    assert version(f"{ALSO_TRUE} It was late.").gate == "pass"


def test_a_waiver_holds_in_its_own_check_alone_and_the_other_stays_queued(standin):
    mine = xval.check_draft(SOURCE, UNKNOWN, name="mine", high_risk=True)
    theirs = xval.check_draft(SOURCE, UNKNOWN, name="theirs")
    on_screen = desk("A", mine.claims[0], mine)
    act("A", mine.claims[0], Action.WAIVE, on=mine)
    assert (current(mine).gate, current(theirs).gate) == ("pass", "needs_review")
    assert next_case(workspace_of("A"), Filter(), on_screen) == theirs.claims[0].case_id
    assert desk("A", theirs.claims[0]).version.id == theirs.run_id


def test_only_rewrites_that_still_fail_are_rounds(standin):
    for filler in numbered(5):
        result = version(f"{FALSE} {filler}", f"{SOURCE} {filler}")
    result = version(FALSE.replace(".", "!"))
    assert queues()["expert"] == 0
    for buses, experts in [("800", 0), ("700", 0), ("600", 1)]:
        result = version(FALSE.replace("900", buses))
        assert (result.gate, queues()["expert"]) == ("revise", experts)
    assert "only when an expert rules" in decide("Editor B", result.claims[0], "supported").message
    assert current(result).gate != "pass"
    assert "as a ruling" in decide("Expert", result.claims[0], "supported", on=result).message
    assert (current(result).gate, queues()["expert"]) == ("pass", 0)


def test_a_rewrite_that_holds_leaves_the_experts(standin):
    for buses in ("900", "800", "700", "600", "450"):
        result = version(FALSE.replace("900", buses))
    assert (result.gate, queues()["expert"]) == ("pass", 0)


def test_only_an_expert_lifts_a_ruling_or_a_referral(standin):
    first = version(TRUE)
    claim = first.claims[0]
    act("Editor A", claim, Action.REFER)
    with pytest.raises(NotAllowedError, match="Only an expert"):
        act("Editor A", claim, Action.REOPEN)
    reworded = version(TRUE.replace("The H", "Marlow's H"), SOURCE.replace("The H", "Marlow's H"))
    assert (reworded.gate, reworded.claims[0].reasons) == ("needs_review", ["referred"])
    decide("Expert", reworded.claims[0], "contradicted", on=reworded)
    for action in (Action.REOPEN, Action.WAIVE):
        with pytest.raises(NotAllowedError):
            act("Editor A", reworded.claims[0], action)
    decide("Editor A", reworded.claims[0], "supported")
    assert current(reworded).gate == "revise"
    act("Expert", reworded.claims[0], Action.REOPEN)
    assert current(reworded).claims[0].reasons == ["reopened"]


def test_an_editor_cannot_reopen_a_colleagues_rejection_away(standin):
    decide("A", claim := check_one(), "contradicted")
    with pytest.raises(NotAllowedError, match="A rejected this"):
        act("Editor B", claim, Action.REOPEN)


def test_a_ruling_that_lapses_goes_back_to_the_experts(standin):
    claim = version("Acme opened. It grew.").claims[1]
    act("Editor A", claim, Action.REFER)
    decide("Expert", claim, "supported")
    second = version("Beta opened. It grew.")
    assert queues()["expert"] == 1 and desk("Editor A", second.claims[1]).renewable is None
    deciding.renew(workspace_of("Expert"), desk("Expert", second.claims[1]))
    assert (current(second).claims[1].final_verdict, queues()["expert"]) == ("supported", 0)


def test_a_party_to_a_dispute_rules_only_by_saying_so(standin):
    decide("A", claim := check_one(), "supported")
    for _ in range(2):
        decide("B", claim, "contradicted")
    assert (check_one().reasons, rows()) == (["disputed"], [])
    stale = desk("B", claim)
    decide("A", claim, "supported", "I am sure.")
    assert not deciding.decide(workspace_of("B"), stale, Verdict.CONTRADICTED, as_expert=True).saved
    decide("B", claim, "contradicted", as_expert=True)
    assert [(row["label"], row["decided_by"]) for row in rows()] == [("contradicted", "expert_ruling")]


def test_a_high_risk_mark_has_a_name_follows_its_claim_and_can_be_undone(standin):
    first = version(f"{FALSE} {ALSO_TRUE}")
    decide("Editor A", first.claims[1], "supported")
    act("Editor A", first.claims[0], Action.HIGH_RISK, "")
    with pytest.raises(NotAllowedError, match="whoever marked it"):
        act("Editor B", first.claims[0], Action.NOT_HIGH_RISK, "")
    second = version(f"{FALSE.replace('900', '450')} {ALSO_TRUE}")
    assert second.claims[0].reasons == ["high_risk"]
    act("Expert", second.claims[0], Action.NOT_HIGH_RISK, "")
    assert [step.in_words for step in desk("C", second.claims[0]).state.history] == [
        "Editor A marked it high-risk",
        "Expert took the high-risk mark off",
    ]
    assert current(second).gate == "pass"
    undo("Expert")
    assert current(second).gate == "needs_review"
    undo("Editor A")
    assert [(c.high_risk, c.settled_by) for c in current(second).claims] == [
        (False, "agreement"),
        (False, "person"),
    ]


def test_deciding_again_keeps_the_note_and_the_evidence_and_a_note_can_stand_alone(standin):
    claim, mark = check_one(), Excerpt(0, 4, 18, xval.Source(SOURCE).hash)
    decide("A", claim, "supported", "Frist.", marks=[mark])
    decide("A", claim, "supported", "First.")
    decide("A", claim, "contradicted")
    act("B", claim, Action.NOTE, "Asked the mayor.")
    with pytest.raises(InputError, match="empty"):
        act("B", claim, Action.NOTE, " ")
    assert [(r["label"], r["note"], r["evidence"], r["evidence_from"]) for r in rows()] == [
        ("contradicted", "First.\nB: Asked the mayor.", "Harbour Bridge", "reviewer")
    ]


def test_a_bulk_approval_is_undone_at_once_from_the_log(standin):
    xval.check(" ".join(numbered(120)), numbered(120))
    deciding.approve_in_bulk(workspace_of("A"), deciding.agreed_cases(workspace_of("A"), Filter()))
    assert queues() == {"decided": 120}
    assert "approved 120 in bulk" in undo("A").message
    assert (queues(), rows()) == ({"agreed": 120}, [])


def test_reading_the_pages_without_text_is_a_step_that_can_be_taken_back(standin):
    result = xval.check(xval.Source(SOURCE, page_starts=(0, 500), unread_pages=(2,)), [TRUE])
    for take_back in (
        lambda: undo("A", result),
        lambda: versions.withdraw_vouching(workspace_of("B"), result.run_id),
    ):
        versions.vouch_for_unread(workspace_of("A"), result.run_id)
        assert current(result).gate == "pass" and "A read those pages instead." in current(result).notes
        take_back()
        assert current(result).gate == "needs_review"
