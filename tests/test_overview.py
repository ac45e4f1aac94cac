"""A desk's list of checks, and what waits for each person."""

from dataclasses import replace

import pytest

import xval
from tests.support import ALSO_TRUE, FALSE, SOURCE, TRUE, UNKNOWN, act, decide, edit, undo, view, workspace_of
from xval.core.errors import InputError, NotAllowedError
from xval.core.history.calls import Cause
from xval.core.history.log import Action
from xval.core.history.progress import Stage
from xval.workflows.reviewing import inbox, overview, versions
from xval.workflows.reviewing.desk import Filter, next_case
from xval.workflows.reviewing.overview import Wanted


def titles(name="A", limit=20, offset=0, **wanted):
    return [
        row.details.title for row in overview.list_checks(workspace_of(name), Wanted(**wanted), limit, offset)
    ]


def describe(name, result, shown=None, **changes):
    workspace = workspace_of(name)
    shown = shown or overview.details_of(workspace, result.check_id)
    overview.describe(workspace, result.check_id, shown, replace(shown, **changes))


def waiting(name):
    found = [(item.cause, item.step.note) for item in inbox.items(workspace_of(name))]
    assert inbox.count_items(workspace_of(name)) == len(found)
    return found


def test_a_title_stays_through_versions_and_colleagues_changes_merge(standin):
    first = xval.check_draft(SOURCE, TRUE)
    shown = overview.details_of(workspace_of("A"), first.check_id)
    describe("A", first, shown, title="Évian  bridge", writer="W")
    describe("B", first, shown, due="2027-02-01", checker="C")
    second = edit("A", first, draft=f"{ALSO_TRUE} {TRUE}")
    expected = overview.Details("Évian bridge", "W", "C", "2027-02-01")
    assert overview.details_of(workspace_of("B"), first.check_id) == expected
    assert view(second).version.title == "Évian bridge"
    assert titles(search="éVIAN") == titles(checker="c") == titles(due_by="2027-02-01") == ["Évian bridge"]
    assert (
        titles(search="*")
        == titles(checker="a")
        == titles(due_by="2027-01-31")
        == titles(is_draft=False)
        == []
    )


@pytest.mark.parametrize("change", [{"title": " "}, {"due": "soon"}, {"writer": "w" * 201}])
def test_a_bad_detail_saves_nothing(standin, change):
    result = xval.check(SOURCE, [TRUE])
    with pytest.raises(InputError):
        describe("A", result, **{"checker": "C"} | change)
    assert titles(checker="c") == []


def test_the_state_filter_follows_each_decision_and_pages_through_its_own_rows(standin):
    results = [xval.check(SOURCE, [claim]) for claim in (TRUE, FALSE, ALSO_TRUE, UNKNOWN)]
    passing = {"stages": (Stage.PASS,)}
    assert (titles(limit=1, **passing), titles(limit=1, offset=1, **passing)) == ([ALSO_TRUE], [TRUE])
    versions.sign_off(workspace_of("A"), results[0].run_id)
    decide("B", results[2].claims[0], "contradicted")
    assert (titles(**passing), titles(stages=(Stage.SIGNED_OFF,))) == ([], [TRUE])
    assert titles(stages=(Stage.REVISE,)) == [UNKNOWN, ALSO_TRUE, FALSE]


@pytest.mark.parametrize("search", ["évian", "ÉVIAN", "[a]^?*"])
def test_search_ignores_the_case_of_any_letter_and_has_no_wildcards(standin, search):
    wanted, other = xval.check(SOURCE, ["Évian has [a]^?* bridge.", "Avian has a bridge."]).claims
    found = Filter(search=search)
    assert next_case(workspace_of("A"), found) == wanted.case_id
    decide("A", wanted, "not_enough_information")
    assert next_case(workspace_of("A"), found) is None and other.final_verdict


@pytest.mark.usefixtures("local")
def test_a_confidential_title_stays_with_those_who_may_see_the_check(standin, monkeypatch):
    monkeypatch.setenv("XVAL_USER", "Owner")
    first = xval.check_draft(SOURCE, TRUE)
    decide("Other", first.claims[0], "supported", on=first)
    secret = edit("Owner", first, draft=f"{TRUE} Zebulon took the money in cash.", confidential=True)
    describe("Owner", secret, title="Zebulon")
    assert (titles("Owner"), titles("Other"), titles("Other", search="Zebulon")) == (["Zebulon"], [TRUE], [])
    assert view(first, "Other").version.title == TRUE
    with pytest.raises(InputError, match="may not see it"):
        describe("Owner", secret, checker="Third")


def test_an_assigned_check_waits_until_it_is_signed_off(standin):
    result = xval.check(SOURCE, [TRUE])
    describe("A", result, checker="Editor C")
    assert len(inbox.assigned(workspace_of("editor c"))) == 1 and not inbox.assigned(workspace_of("A"))
    versions.sign_off(workspace_of("Editor C"), result.run_id)
    assert not inbox.assigned(workspace_of("Editor C"))


def test_a_question_goes_to_its_expert_comes_back_and_is_answered(standin):
    first = xval.check_draft(SOURCE, UNKNOWN)
    claim = first.claims[0]
    act("Editor A", claim, Action.REFER, "Is it so?", share_with="X")
    assert (waiting("X"), waiting("Y"), waiting("Editor A")) == ([(Cause.REFERRED, "Is it so?")], [], [])
    with pytest.raises(NotAllowedError):
        act("Editor B", claim, Action.ASK_BACK)
    act("X", claim, Action.ASK_BACK, "Which town?")
    assert (waiting("X"), waiting("Editor A")) == ([], [(Cause.ASKED_BACK, "Which town?")])

    claim = edit("Editor A", first, draft=f"{TRUE} {UNKNOWN}").claims[1]
    act("Editor A", claim, Action.NOTE, "Oakley.")
    inbox.mark_read(workspace_of("X"), inbox.items(workspace_of("X")))
    assert (waiting("X"), waiting("Editor A")) == ([(Cause.REFERRED, "Oakley.")], [])
    decide("X", claim, "supported", "It is.")
    assert (waiting("X"), waiting("Editor A")) == ([], [(Cause.ANSWERED, "It is.")])
    inbox.mark_read(workspace_of("Editor A"), inbox.items(workspace_of("Editor A")))
    assert waiting("Editor A") == []


def test_a_referral_without_a_name_is_listed_for_every_expert(standin):
    claim = xval.check(SOURCE, [UNKNOWN], name="Bridges").claims[0]
    act("Editor A", claim, Action.REFER)
    assert [item.desk.version.title for item in inbox.for_any_expert(workspace_of("X"))] == ["Bridges"]
    assert inbox.for_any_expert(workspace_of("Editor B")) == []
    undo("Editor A")
    assert inbox.for_any_expert(workspace_of("X")) == []


def test_a_person_is_told_when_their_decision_is_disputed_or_overruled(standin):
    claim, waived = xval.check(SOURCE, [TRUE, UNKNOWN]).claims
    decide("Editor A", claim, "supported")
    decide("Editor B", claim, "contradicted", "No.")
    assert (waiting("Editor A"), waiting("Editor B")) == ([(Cause.DISPUTED, "No.")], [])
    decide("X", claim, "supported", "Yes.")
    assert (waiting("Editor A"), waiting("Editor B")) == ([], [(Cause.OVERRULED, "Yes.")])
    act("Editor A", waived, Action.WAIVE)
    decide("Editor B", waived, "contradicted", "Untrue.")
    assert waiting("Editor A") == [(Cause.OVERRULED, "Untrue.")]
