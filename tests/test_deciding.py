import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

import xval
from tests.standin import literal_judge, review
from tests.support import (
    ALSO_TRUE,
    FALSE,
    SOURCE,
    TRUE,
    act,
    check_one,
    current,
    decide,
    desk,
    numbered,
    undo,
    workspace_of,
)
from tests.test_dataset import rows
from xval.core.errors import InputError, NotAllowedError
from xval.core.history.log import Action
from xval.core.source import Excerpt
from xval.core.verdicts import Queue, Verdict
from xval.workflows.checking.results import show_version
from xval.workflows.reviewing import deciding, undoing
from xval.workflows.reviewing.desk import Filter, next_case, open_case, queue_sizes, size_in_words


def test_two_who_differ_make_a_dispute_that_only_a_ruling_settles(standin):
    claim = check_one()
    decide("A", claim, "supported")
    assert decide("B", claim, "contradicted").attention
    assert (check_one().final_verdict, check_one().reasons) == (None, ["disputed"])
    decide("Editor C", claim, "supported")
    assert queue_sizes(workspace_of("A")) == {"expert": 1}
    with pytest.raises(NotAllowedError, match="expert"):
        decide("Editor D", claim, "supported", as_expert=True)
    decide("E", claim, "contradicted")
    assert "ruling stands" in decide("A", claim, "supported").message
    assert check_one().final_verdict == "contradicted"


def test_a_stale_screen_overwrites_nothing(standin):
    claim = check_one()
    stale = desk("B", claim)
    decide("A", claim, "contradicted")
    assert not deciding.act(workspace_of("B"), stale, Action.WAIVE, "Known.").saved
    receipt = deciding.decide(workspace_of("B"), stale, Verdict.SUPPORTED)
    assert "While this was on your screen, A overrode with contradicted" in receipt.message
    assert [step.in_words for step in desk("C", claim).state.history] == [
        "A overrode with contradicted",
        "B approved supported",
    ]


def test_undo_is_one_more_row_and_rows_never_change(standin, home):
    claim = check_one()
    decide("A", claim, "contradicted")
    step = undoing.last_undoable(workspace_of("A"))
    with pytest.raises(NotAllowedError):
        undoing.undo(workspace_of("B"), step)
    undo("A")
    with pytest.raises(NotAllowedError, match="only once"):
        undoing.undo(workspace_of("A"), step)
    assert check_one().settled_by == "agreement"
    assert [step.action for step in desk("A", claim).state.history] == ["overridden", "undone"]
    for sql in ("UPDATE steps SET verdict = 'supported'", "DELETE FROM steps"):
        with (
            pytest.raises(sqlite3.IntegrityError, match="append-only"),
            sqlite3.connect(home / "xval.db") as db,
        ):
            db.execute(sql)


@pytest.mark.parametrize(("action", "queue"), [(Action.REOPEN, "waiting"), (Action.REFER, "expert")])
def test_an_agreement_does_not_clear_what_a_person_has_put_in_doubt(standin, action, queue):
    act("A", check_one(), action)
    assert check_one().final_verdict is None
    assert queue_sizes(workspace_of("A")) == {queue: 1}


def test_a_waiver_needs_a_reason_and_is_no_label(standin):
    claim = check_one(FALSE)
    with pytest.raises(InputError, match="reason"):
        act("A", claim, Action.WAIVE, " ")
    act("A", claim, Action.WAIVE)
    result = xval.check(SOURCE, [FALSE])
    assert (result.gate, result.claims[0].waived, desk("A", claim).state.label) == ("pass", True, None)


def test_a_decision_needs_a_name_and_evidence_inside_the_source(standin):
    claim = check_one()
    with pytest.raises(NotAllowedError, match="name"):
        decide(" ", claim, "supported")
    with pytest.raises(InputError, match="marked evidence"):
        decide("A", claim, "supported", marks=(Excerpt(0, 0, 9999, xval.Source(SOURCE).hash),))


def test_a_spot_check_is_blind_and_changes_no_gate(standin, monkeypatch):
    monkeypatch.setenv("XVAL_SPOT_CHECK_RATE", "1")
    result = xval.check(SOURCE, [TRUE, ALSO_TRUE])
    assert (result.gate, queue_sizes(workspace_of("A"))) == ("pass", {"waiting": 2})
    assert (desk("A", result.claims[0]).blind, desk("A", result.claims[0]).proposal) == (True, None)
    show_version(workspace_of("B"), result.run_id)
    decide("A", result.claims[0], "supported")
    decide("B", result.claims[1], "supported")
    steps = [desk("C", claim).state.history[0] for claim in result.claims]
    assert [(step.queued_for, step.blind) for step in steps] == [("spot_check", True), ("spot_check", False)]


def test_a_second_opinion_is_asked_of_others_only(standin):
    claim = check_one()
    decide("A", claim, "supported")
    act("A", claim, Action.SECOND_OPINION)
    assert (next_case(workspace_of("A"), Filter()), next_case(workspace_of("B"), Filter())) == (
        None,
        claim.case_id,
    )
    decide("B", claim, "supported")
    assert desk("C", claim).state.history[-1].blind
    assert queue_sizes(workspace_of("C")) == {"decided": 1}


def test_bulk_approval_leaves_out_spot_checks_and_high_risk_claims(standin, monkeypatch):
    plain = xval.check(SOURCE, [TRUE])
    check_one(FALSE, high_risk=True)
    monkeypatch.setenv("XVAL_SPOT_CHECK_RATE", "1")
    check_one(ALSO_TRUE)
    workspace = workspace_of("A")
    assert deciding.agreed_cases(workspace, Filter()) == [plain.claims[0].case_id]
    assert "1 approved" in deciding.approve_in_bulk(workspace, [1, 2, 3]).message
    assert (current(plain).claims[0].settled_by, current(plain).not_read_by_a_person) == ("bulk_approval", 1)
    decide("B", plain.claims[0], "contradicted")
    assert current(plain).claims[0].final_verdict == "contradicted"


def test_the_queue_puts_contradictions_and_disagreements_first_and_filters(standin):
    def judge(call, claim):
        other = {
            TRUE: None,
            ALSO_TRUE: review("not_enough_information"),
            FALSE: review("not_enough_information"),
        }
        return other[claim] if call.provider == "claude" else literal_judge(call, claim)

    standin.judge = judge
    xval.check(SOURCE, [TRUE, ALSO_TRUE, FALSE])
    xval.check(SOURCE, [TRUE])
    workspace, seen, order = workspace_of("A"), None, []
    for _ in range(4):
        seen = open_case(workspace, next_case(workspace, Filter(), seen))
        order.append(seen.claim.claim)
    assert order == [FALSE, ALSO_TRUE, TRUE, FALSE]
    filters = {
        Filter(search="MARLOW"): "1",
        Filter(search="%' OR 1 --"): "0",
        Filter(reason="models_disagree"): "2",
        Filter(source_hash=xval.Source(SOURCE).hash): "3",
        Filter(mine=True): "0",
        Filter(Queue.DECIDED): "0",
    }
    assert {wanted: size_in_words(workspace, wanted) for wanted in filters} == filters


def test_writers_at_once_lose_nothing(standin, home):
    claims = xval.check(" ".join(numbered(25)), numbered(25)).claims
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda name: [decide(name, claim, "supported") for claim in claims], "ABCDEFGH"))
    assert sqlite3.connect(home / "xval.db").execute("SELECT count(*) FROM steps").fetchone() == (200,)


def test_a_bulk_approval_lapses_when_the_models_change_their_minds(standin):
    deciding.approve_in_bulk(workspace_of("A"), [check_one().case_id])
    standin.judge = lambda *_: review("contradicted", TRUE)
    assert check_one(checkers="openai,claude:claude-opus-5").final_verdict == "contradicted"
    assert rows() == []


def test_a_colleagues_contradiction_cannot_be_waived(standin):
    decide("A", claim := check_one(), "contradicted")
    with pytest.raises(NotAllowedError, match="A found this contradicted"):
        act("B", claim, Action.WAIVE)


def test_a_rejection_is_not_lost_to_typography(standin):
    decide("A", check_one(), "contradicted")
    assert (
        check_one(TRUE, SOURCE + "\r\n").reasons == check_one(TRUE.rstrip(".")).reasons == ["rejected_before"]
    )


def test_someone_who_agrees_from_a_stale_screen_is_told_and_moves_on(standin):
    stale = desk("B", claim := check_one())
    decide("A", claim, "supported")
    receipt = deciding.decide(workspace_of("B"), stale, Verdict.SUPPORTED)
    assert "A approved supported" in receipt.message and not receipt.attention
