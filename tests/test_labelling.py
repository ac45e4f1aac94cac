import pytest

import xval
from tests.support import FALSE, SOURCE, act, check_one, decide, desk, edit, undo, workspace_of
from xval.core.log import Action, ErrorKind
from xval.workflows.dataset.labelling import set_error_kind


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
