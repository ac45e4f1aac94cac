"""May this text leave the computer? Who may see it?"""

import threading

import pytest

import xval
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
    edit,
    finished,
    latest_views,
    numbered,
    undo,
    version,
    view,
    wait_until,
    workspace_of,
)
from tests.test_dataset import exported, imported, rows
from xval.checkers import ondevice
from xval.checkers.messages import Request
from xval.core.access.people import Person, Role
from xval.core.ask.models import AskOptions, ModelAnswer
from xval.core.errors import HaltedError, InputError, NotAllowedError, SetupError
from xval.core.history.log import Action
from xval.workflows.asking.setup import plan
from xval.workflows.checking import check
from xval.workflows.checking.preparation import prepare
from xval.workflows.checking.submission import Submission
from xval.workflows.measuring.evaluate import Setup, plan_evaluation
from xval.workflows.measuring.quality import measure
from xval.workflows.reviewing import deciding, editing, report, versions
from xval.workflows.reviewing.desk import Filter, next_case, open_case, queue_sizes
from xval.workflows.upkeep import library
from xval.workflows.workspace import open_workspace

SECRET = "Zebulon took the money in cash."
MEMO = f"{SECRET} The auditor was not told. The board met twice. Nothing was written down."

pytestmark = pytest.mark.usefixtures("local")


@pytest.fixture
def acting_as(monkeypatch):
    monkeypatch.setenv("XVAL_USER", "Owner")
    return lambda name: monkeypatch.setenv("XVAL_USER", name)


def all_seen_by(name):
    workspace = workspace_of(name)
    lists = (
        [view.version for view in latest_views(workspace)],
        library.stored_sources(workspace),
        rows(name=name, with_confidential=True),
    )
    return str(lists)


def test_confidential_covers_the_draft_and_the_sources_that_the_editor_brings(standin, acting_as):
    result = xval.check_draft(MEMO, SECRET, confidential=True, high_risk=True)
    other = workspace_of("Other")
    assert queue_sizes(workspace_of("Owner")) == {"waiting": 1}
    assert not (queue_sizes(other) or next_case(other, Filter()) or latest_views(other))
    assert "Zebulon" not in all_seen_by("Other")
    looks = [
        lambda: open_case(other, result.claims[0].case_id),
        lambda: view(result, "Other"),
        lambda: library.pick_source(other, xval.Source(MEMO).hash),
        lambda: editing.for_editing(other, result.run_id),
        lambda: report.report_html(other, result.run_id),
    ]
    for look in looks:
        with pytest.raises(InputError, match="confidential"):
            look()
    acting_as("Other")
    assert xval.check(MEMO, [TRUE]).confidential and standin.calls == []


@pytest.mark.parametrize(
    ("source", "claim"),
    [
        (SOURCE, SECRET),
        (SOURCE, f"{TRUE} {SECRET.upper()}"),
        (SOURCE, "The auditor was not told"),
        (MEMO.replace(" ", "\n"), TRUE),
        (f"Forwarded:\n\n{MEMO}", TRUE),
        ("Zebulon fled abroad.", TRUE),
    ],
)
def test_confidential_wording_stays_here_whichever_way_it_comes_in(standin, acting_as, source, claim):
    xval.check_draft(MEMO, "Zebulon fled abroad.", confidential=True)
    acting_as("Other")
    assert xval.check(source, [claim], checkers="gemini,claude").confidential and standin.calls == []


NUMBERED_MEMO = """Board memo

1. Acme will buy Borealis for $4 billion on 4 May.
2. Leeds will close.

Jane Roe will be dismissed as finance chief. A director said: "The pension fund is short by a third."
The lenders were told in March that the covenant on the revolving loan would be broken before the summer was out.

가. 한빛전자는 5월 4일 대성화학을 인수한다.

평택 공장은 6월에 폐쇄된다. 김철수가 횡령했다. Zebulon resigned."""


def test_confidential_wording_is_known_wherever_the_sentences_are_cut(acting_as):
    xval.check(NUMBERED_MEMO, [TRUE], confidential=True)
    secret = [
        "Acme will buy Borealis for $4 billion on 4 May.",
        "Leeds will close",
        "(b) Leeds will close.",
        'The memo says: "Jane Roe will be dismissed as finance chief."',
        "We hear that Jane Roe will be dismissed as finance chief next week.",
        "The pension fund is short by a third.",
        "The lenders were told in March that the covenant on the revolving loan would be waived.",
        "한빛전자는 5월 4일 대성화학을 인수한다.",
        '회사는 "평택 공장은 6월에 폐쇄된다"고 밝혔다.',
        "회사는 평택공장은 6월에 폐쇄된다고 밝혔다.",
        "김철수가 횡령했다",
        "Zebulon resigned, the memo says.",
    ]
    harmless = [
        "Board memo",
        "A director said: no.",
        "Leeds will close the gap.",
        "평택 공장은 6월에 준공됐다.",
    ]
    other = workspace_of("Other")
    assert [text for text in secret + harmless if other.may_leave([text], [])] == harmless
    one_line = " ".join(NUMBERED_MEMO.lower().split())
    for copy in (one_line, one_line.replace(".", ""), one_line.replace(".", ";")):
        assert not other.may_leave([], [xval.Source(copy)])
    assert not other.may_leave([], [xval.Source("\n\n".join([*numbered(40), NUMBERED_MEMO, *numbered(40)]))])
    assert other.may_leave([], [xval.Source(f"{SOURCE} {secret[0]}")])


@pytest.mark.parametrize(
    "stock", ["The company declined to comment.", "감사합니다.", "| Year | Revenue |", "Key findings"]
)
def test_a_stock_sentence_makes_no_other_check_confidential(acting_as, stock):
    xval.check_draft(MEMO, f"{SECRET}\n\n{stock}", confidential=True)
    acting_as("Other")
    assert not xval.check_draft(SOURCE, f"{TRUE}\n\n{stock}").confidential


def test_a_check_that_holds_confidential_wording_is_told_which_and_passes_it_no_further(standin, acting_as):
    xval.check(MEMO, [SECRET], confidential=True)
    acting_as("Other")
    theirs = xval.check_draft(SOURCE, f"{TRUE} {SECRET}")
    assert theirs.confidential and SECRET in theirs.notes[-1]
    assert edit("Other", theirs, f"{TRUE} {ALSO_TRUE} {SECRET}").confidential and standin.calls == []
    assert not xval.check(SOURCE, [TRUE, ALSO_TRUE]).confidential


def test_an_open_check_takes_no_confidential_sentence_until_it_is_marked(standin, acting_as):
    open_check = xval.check(SOURCE, [TRUE])
    xval.check_draft("Another source.", xval.Source(SECRET, confidential=True))
    with pytest.raises(InputError, match=f"{SECRET}.*tick Confidential"):
        editing.add_claim(workspace_of("Owner"), open_check.run_id, SECRET)
    assert not view(open_check, "Other").version.superseded
    assert edit("Owner", open_check, claims=[TRUE, SECRET], confidential=True).confidential
    assert len(standin.calls) == 2 and "Zebulon" not in all_seen_by("Other")


def test_a_sentence_that_a_colleague_uses_openly_stays_open(acting_as):
    acting_as("Other")
    theirs = xval.check_draft(SOURCE, TRUE)
    acting_as("Owner")
    xval.check_draft(SOURCE, f"{TRUE} {SECRET}", confidential=True)
    assert not edit("Other", theirs, f"{TRUE} {ALSO_TRUE}").confidential
    assert not workspace_of("Other").may_leave([SECRET], [])


def test_marking_a_source_of_an_existing_check_covers_its_claims_and_notes(acting_as):
    mine = xval.check(SOURCE, [SECRET])
    acting_as("Other")
    theirs = xval.check(SOURCE, [SECRET])
    acting_as("Owner")
    marked = xval.check(xval.Source(SOURCE, confidential=True), [SECRET])
    act("Owner", marked.claims[0], Action.NOTE, "The driver told me.", on=marked)
    assert (marked.check_id, marked.version) == (mine.check_id, 2)
    assert not desk("Other", theirs.claims[0], theirs).state.history
    assert not workspace_of("Third").may_leave([SECRET], [])
    assert edit("Owner", marked).run_id == marked.run_id and edit("Other", theirs).run_id == theirs.run_id


def test_ticking_a_source_that_a_colleague_has_marked_still_covers_ones_own_claims(acting_as):
    mine = xval.check(SOURCE, [SECRET])
    acting_as("Other")
    xval.check(xval.Source(SOURCE, confidential=True), [FALSE])
    assert workspace_of("Third").may_leave([SECRET], [])
    acting_as("Owner")
    marked = xval.check(xval.Source(SOURCE, confidential=True), [SECRET])
    assert (marked.check_id, marked.version) == (mine.check_id, 2)
    assert not workspace_of("Third").may_leave([SECRET], [])
    assert xval.check(xval.Source(SOURCE, confidential=True), [SECRET]).run_id == marked.run_id


def test_confidential_covers_the_editors_sources_in_earlier_versions(acting_as):
    acting_as("Other")
    check_one()
    acting_as("Owner")
    edit("Owner", version(FALSE, [MEMO, SOURCE]), sources=["Another source."], confidential=True)
    other = workspace_of("Other")
    assert [source.hash for source in library.stored_sources(other)] == [xval.Source(SOURCE).hash]
    assert not other.may_leave([], [xval.Source(MEMO)]) and not other.may_leave([SECRET], [])


def test_the_outgoing_function_itself_refuses_and_so_does_ask(standin, acting_as):
    xval.check(MEMO, [SECRET], confidential=True)
    gateway = workspace_of("Other").gateway("test")
    requests = [
        Request("", ModelAnswer, [{"id": 1, "claim": "He did.", "context": SECRET}]),
        Request("", ModelAnswer, [], [xval.Source(MEMO)]),
        Request("", ModelAnswer, [], [xval.Source("Never stored.", confidential=True)]),
    ]
    for request in requests:
        with pytest.raises(HaltedError, match="confidential"):
            gateway.outgoing(request)
    with pytest.raises(InputError, match="confidential"):
        plan(workspace_of("Other"), f"{SECRET} Is that so?", AskOptions())
    assert gateway.outgoing(Request("", ModelAnswer, [TRUE], [xval.Source(SOURCE)])).blocks


def test_a_mark_stops_a_check_that_is_under_way_and_saving_it_again_goes_on_here(
    standin, acting_as, monkeypatch
):
    monkeypatch.setenv("XVAL_GEMINI_CONCURRENCY", "1")
    monkeypatch.setenv("XVAL_CLAUDE_CONCURRENCY", "1")
    released, usual, source = threading.Event(), standin.respond, " ".join(numbered(8))
    standin.respond = lambda call: released.wait(60) and usual(call)
    workspace = workspace_of("Owner")
    submission = Submission([xval.Source(source)], numbered(8))
    version_id = check.start(workspace, prepare(workspace, submission))
    wait_until(lambda: len(standin.calls) == 2)
    check_one("Something else.", xval.Source(source, confidential=True))
    released.set()
    stopped = finished(version_id, "Owner")
    assert len(standin.calls) == 2 and "was not sent" in stopped.notes[-1]
    assert edit("Owner", stopped).gate == "pass" and len(standin.calls) == 2


def test_the_mark_reaches_earlier_copies_and_versions(standin, acting_as):
    decide("Owner", check_one(SECRET, f"{MEMO}\n"), "supported")
    first = version(f"{TRUE} {ALSO_TRUE}")
    decide("Owner", first.claims[0], "supported")
    check_one("Something else.", MEMO, confidential=True)
    version(xval.Source(TRUE, confidential=True))
    standin.calls.clear()
    assert "Zebulon" not in all_seen_by("Other") and not latest_views(workspace_of("Other"))
    assert (rows(name="Owner"), len(rows(name="Owner", with_confidential=True))) == ([], 2)
    with pytest.raises(InputError, match="no labelled case"):
        plan_evaluation(workspace_of("Owner"), Setup())
    plan_evaluation(workspace_of("Owner"), Setup(checkers="claude", with_confidential=True)).run()
    assert check_one(ALSO_TRUE, "Another source.") and version(FALSE).confidential and standin.calls == []


def test_an_evaluation_leaves_out_open_cases_whose_words_became_confidential(standin, acting_as):
    acting_as("Other")
    for claim in xval.check(SOURCE, [TRUE, ALSO_TRUE]).claims:
        decide("Other", claim, "supported")
    acting_as("Owner")
    xval.check_draft("Another source.", xval.Source(ALSO_TRUE, confidential=True))
    standin.calls.clear()
    plan_evaluation(workspace_of("Other"), Setup()).run()
    assert [call.claims for call in standin.calls] == [[TRUE], [TRUE]]


def test_it_is_refused_without_on_device_models(standin, monkeypatch):
    monkeypatch.setattr(ondevice, "installed", lambda: False)
    with pytest.raises(SetupError, match="Nothing was sent"):
        check_one(confidential=True)
    assert standin.calls == []


def test_a_colleague_with_the_same_text_sees_nothing_of_the_owners_and_clears_no_rejection(acting_as):
    mine = xval.check(xval.Source(MEMO, title="From the driver"), [SECRET], confidential=True)
    decide("Owner", mine.claims[0], "contradicted", "The driver lied.")
    acting_as("Other")
    theirs = xval.check(MEMO, [SECRET])
    seen = desk("Other", theirs.claims[0])
    shown = str([theirs, seen.state.history, seen.rejected_elsewhere, seen.sources, all_seen_by("Other")])
    shown += report.report_html(workspace_of("Other"), theirs.run_id)
    assert "driver" not in shown and "Owner" not in shown
    assert theirs.claims[0].reasons == ["rejected_before"]
    assert "From the driver" in all_seen_by("Owner")


def test_quality_counts_confidential_cases_for_their_owner_alone(acting_as):
    decide("Owner", check_one(SECRET, MEMO, confidential=True), "supported")
    mine, theirs = measure(workspace_of("Owner")), measure(workspace_of("Other"))
    assert (len(mine.confusion), mine.disagreement.cases) == (2, 1)
    assert (len(theirs.confusion), theirs.disagreement.cases, theirs.anchoring) == (0, 0, {})


def test_one_persons_mark_hides_nobody_elses_work_from_them(acting_as):
    acting_as("Other")
    theirs = xval.check_draft(SOURCE, TRUE)
    decide("Other", theirs.claims[0], "supported")
    versions.sign_off(workspace_of("Chief"), theirs.run_id)
    acting_as("Owner")
    check_one(TRUE, xval.Source(SOURCE, confidential=True))
    assert view(theirs, "Other").signed_off and view(theirs, "Chief").signed_off
    assert decide("Other", theirs.claims[0], "supported", "Still mine.").saved
    assert [row["note"] for row in rows(name="Other", with_confidential=True)] == ["Still mine."]
    assert "Harbour" not in all_seen_by("Third") and "Still mine" not in all_seen_by("Owner")


def test_a_colleague_keeps_the_versions_that_they_worked_on_and_gets_no_later_one(acting_as):
    first = version(TRUE)
    decide("Other", first.claims[0], "supported")
    version(xval.Source(f"{TRUE} {SECRET}", confidential=True))
    assert current(first, "Other").gate == "pass" and "Zebulon" not in all_seen_by("Other")
    with pytest.raises(InputError, match="confidential"):
        edit("Other", first, ALSO_TRUE)


def test_a_source_that_a_colleague_uses_openly_stays_open(standin, acting_as):
    acting_as("Other")
    check_one()
    acting_as("Owner")
    mine = xval.check(SOURCE, [SECRET], confidential=True)
    assert "already uses source 1 openly" in mine.notes[-1] and len(standin.calls) == 2
    acting_as("Other")
    assert not xval.check(SOURCE, [ALSO_TRUE]).confidential and "Zebulon" not in all_seen_by("Other")


def test_an_editors_own_source_is_marked_although_a_colleague_has_used_it_since(standin, acting_as):
    first = xval.check(MEMO, [TRUE])
    edit("Other", first, claims=[ALSO_TRUE])
    xval.check(MEMO, [FALSE], confidential=True)
    assert (
        check_one("Something else.", MEMO)
        and len(standin.calls) == 4
        and "Zebulon" not in all_seen_by("Third")
    )


def test_quoting_an_open_source_at_length_leaves_it_open(standin, acting_as):
    check_one()
    xval.check_draft(SOURCE, xval.Source(f"{SOURCE} {SECRET}", confidential=True))
    assert not xval.check(SOURCE, [FALSE]).confidential


def test_work_begun_without_a_name_is_the_markers_alone():
    edit("Owner", xval.check(MEMO, [SECRET]), confidential=True)
    assert "Zebulon" in all_seen_by("Owner") and "Zebulon" not in all_seen_by("Other")
    assert not queue_sizes(workspace_of("Other"))


def test_sharing_names_the_person_follows_the_claim_and_can_be_taken_back(acting_as):
    first = version(f"{SECRET} The board met twice.", MEMO, confidential=True)
    with pytest.raises(InputError, match="name the person"):
        act("Owner", first.claims[0], Action.REFER)
    act("Owner", first.claims[0], Action.REFER, share_with="Other")
    assert (queue_sizes(workspace_of("Other")), queue_sizes(workspace_of("Third"))) == ({"expert": 1}, {})
    undo("Owner")
    assert not queue_sizes(workspace_of("Other")) and current(first, "Owner").gate == "pass"

    act("Owner", first.claims[0], Action.REFER, share_with="Other")
    claim = version(f"{SECRET} The board met twice.", [MEMO, "An annex."]).claims[0]
    assert desk("Other", claim).state.history[-1].in_words == "Owner shared it with Other"
    with pytest.raises(NotAllowedError, match="shared with you"):
        act("Other", claim, Action.SHARE, share_with="Third")
    on_screen = desk("Other", claim)
    decide("Other", claim, "supported")
    assert not latest_views(workspace_of("Other"))
    act("Owner", claim, Action.UNSHARE, "", share_with="other")
    for attempt in (
        lambda: desk("Other", claim),
        lambda: deciding.decide(workspace_of("Other"), on_screen, "contradicted"),
    ):
        with pytest.raises(InputError, match="confidential"):
            attempt()


@pytest.mark.parametrize(
    ("address", "refusal"),
    [
        ("someone@elsewhere.example", "on this team"),
        ("desk", "on this team"),
        ("desk@paper.example", "no expert"),
    ],
)
def test_under_sign_in_a_claim_is_passed_only_to_someone_on_the_team(
    monkeypatch, acting_as, address, refusal
):
    monkeypatch.setenv("XVAL_ALLOWED", "paper.example")
    monkeypatch.setenv("XVAL_EXPERTS", "standards@paper.example")
    acting_as("me@paper.example")
    claim = check_one(SECRET, MEMO, confidential=True)
    me = open_workspace(Person("me@paper.example", "Me", signed_in=True))
    with pytest.raises(InputError, match=refusal):
        deciding.act(me, open_case(me, claim.case_id), Action.REFER, "Look.", address)
    assert deciding.act(
        me, open_case(me, claim.case_id), Action.REFER, "Look.", "Standards@paper.example"
    ).saved


def test_a_person_is_no_more_than_an_editor_unless_told_and_nameless_work_is_the_admins():
    result = xval.check(MEMO, [SECRET], confidential=True)
    for nobody in (Person(), Person.named("A")):
        assert nobody.role == Role.EDITOR and not latest_views(open_workspace(nobody))
    assert view(result, "Admin").version.confidential


def test_the_mark_survives_export_and_import(standin, acting_as, monkeypatch, tmp_path):
    decide("Owner", check_one(SECRET, MEMO, confidential=True), "supported")
    data = exported(name="Owner", with_confidential=True)
    monkeypatch.setenv("XVAL_HOME", str(tmp_path / "elsewhere"))
    assert [imported(data).added for _ in range(2)] == [1, 0]
    assert (rows(), len(rows(with_confidential=True)), "Zebulon" in all_seen_by("Other")) == ([], 1, False)
    assert xval.check(MEMO, [FALSE]).confidential and standin.calls == []


def test_a_long_confidential_source_stays_confidential_through_export_and_import(
    local, monkeypatch, tmp_path
):
    sentences = numbered(600)
    decide("A", xval.check(" ".join(sentences), sentences[:1], confidential=True).claims[0], "supported")
    file = exported(".jsonl", with_confidential=True)
    monkeypatch.setenv("XVAL_HOME", str(tmp_path / "other"))
    assert workspace_of("B").may_leave(sentences[-1:], [])
    assert imported(file, "cases.jsonl").added == 1
    assert not workspace_of("B").may_leave(sentences[-1:], [])
