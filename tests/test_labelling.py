import pytest

import xval
from tests.support import FALSE, SOURCE, act, check_one, current, decide, desk, edit, undo, workspace_of
from tests.test_dataset import imported, rows
from xval.core.history.log import Action, ErrorKind
from xval.core.verdicts import Verdict
from xval.workflows.dataset.labelling import correct_label, open_label, set_error_kind, take_back


def classify(name, claim, kind):
    return set_error_kind(workspace_of(name), desk(name, claim), ErrorKind(kind))


def test_the_latest_kind_of_error_holds_and_each_can_be_undone(standin):
    claim = check_one(FALSE)
    before = desk("A", claim)
    decide("A", claim, "contradicted")
    for _ in range(2):
        set_error_kind(workspace_of("A"), before, ErrorKind.DATE)
    classify("B", claim, "figure")
    state = desk("A", claim).state
    assert (state.error_kind, state.history[-1].in_words) == ("figure", "B gave the kind of error: Figure")
    undo("B")
    assert desk("A", claim).state.error_kind == "date"
    undo("A")
    assert (desk("A", claim).state.error_kind, desk("A", claim).state.label) == (None, "contradicted")


def test_only_a_rejection_has_a_kind_and_it_stays_with_the_words(standin):
    first = xval.check(SOURCE, [FALSE])
    with pytest.raises(xval.InputError, match="only a rejected claim"):
        classify("A", first.claims[0], "figure")
    decide("A", first.claims[0], "contradicted")
    classify("A", first.claims[0], "figure")
    second = edit("A", first, sources=[SOURCE, "Another source."])
    assert desk("A", second.claims[0]).state.error_kind == "figure"
    act("A", second.claims[0], Action.REOPEN)
    assert desk("A", second.claims[0]).state.error_kind is None
    reworded = edit("A", second, claims=[FALSE.replace("900", "800")]).claims[0]
    decide("A", reworded, "contradicted")
    assert desk("A", reworded).state.error_kind is None


def correct(name, claim, verdict, kind=None, note="", seen=None):
    workspace = workspace_of(name)
    return correct_label(
        workspace, seen or open_label(workspace, claim.case_id), Verdict(verdict), kind, note
    )


def labels():
    return [(row["label"], row["reviewer"], row["decided_by"], row["error_kind"]) for row in rows()]


def test_ones_own_label_is_replaced_and_an_expert_overrules_a_colleagues(standin):
    claim = check_one(FALSE)
    decide("Editor A", claim, "supported")
    correct("Editor A", claim, "not_enough_information", ErrorKind.UNSOURCED)
    own = labels()
    assert own == [("not_enough_information", "Editor A", "overridden", "unsourced")]
    ruled = correct("Expert", claim, "contradicted", ErrorKind.FIGURE, "It is 450.")
    assert labels() == [("contradicted", "Expert", "expert_ruling", "figure")]
    take_back(workspace_of("Expert"), ruled.steps)
    assert labels() == own


def test_a_correction_of_an_earlier_versions_label_reaches_the_story(standin):
    first = xval.check(SOURCE, [FALSE])
    decide("A", first.claims[0], "supported", on=first)
    second = edit("A", first, sources=[SOURCE, "Another source."])
    correct("A", first.claims[0], "contradicted")
    assert [(row["label"], row["check_id"]) for row in rows()] == [("contradicted", str(first.check_id))]
    assert current(second).gate == "revise"


def test_an_editor_who_differs_makes_a_dispute_and_a_stale_screen_saves_nothing():
    imported(f"source,claim,label\n{SOURCE},{FALSE},supported")
    claim = (seen := open_label(workspace_of("Expert"), 1)).claim
    assert "disputed" in correct("Editor B", claim, "contradicted").receipt.message and labels() == []
    with pytest.raises(xval.InputError, match="changed meanwhile"):
        correct("Expert", claim, "not_enough_information", seen=seen)
    correct("Expert", claim, "contradicted")
    assert labels() == [("contradicted", "Expert", "expert_ruling", "")]
