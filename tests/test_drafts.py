import json
import random

import pytest

import xval
from tests.standin import Raw, literal_judge, review
from tests.support import (
    ALSO_TRUE,
    FALSE,
    SOURCE,
    TRUE,
    UNKNOWN,
    act,
    current,
    decide,
    finished,
    numbered,
    workspace_of,
)
from xval.core.decisions import Action
from xval.core.drafts import draft_sentences
from xval.core.errors import NotAllowedError, SetupError
from xval.workflows.checking import check
from xval.workflows.checking.results import show_run
from xval.workflows.reviewing import drafts, report
from xval.workflows.reviewing.desk import lane_sizes, open_desk
from xval.workflows.workspace import open_workspace


def version(draft, source=SOURCE, **options):
    return xval.check_draft(source, draft, name="story", **options)


def state(result):
    return drafts.draft_state(open_workspace(), *show_run(open_workspace(), result.run_id))


def test_sentences_get_the_context_that_they_need():
    draft = (
        "# Bridge\n\nThe mayor of Marlow spoke. She wept. It rained.\n\n"
        + "Costs:\n- paint, 40\n\n| a | b |\n|---|---|\n| x | 2 |"
    )
    assert [tuple(sentence.claim) for sentence in draft_sentences(draft)] == [
        ("Bridge", ""),
        ("The mayor of Marlow spoke.", ""),
        ("She wept.", "Bridge The mayor of Marlow spoke."),
        ("It rained.", "Bridge The mayor of Marlow spoke. She wept."),
        ("Costs:", "Bridge The mayor of Marlow spoke. She wept. It rained."),
        ("paint, 40", "Bridge Costs:"),
        ("| a | b |", "Bridge Costs:"),
        ("| x | 2 |", "Bridge Costs: | a | b |"),
    ]
    first = "다라전자는 2020. 3. 11. 실적을 발표했다."
    assert [sentence.claim.context for sentence in draft_sentences(f"{first} 매출은 줄었다.")] == ["", first]


@pytest.mark.parametrize(
    ("draft", "claims"),
    [
        (
            "The toll of the blast rose to\n45. Police left.",
            ["The toll of the blast rose to 45.", "Police left."],
        ),
        ("Votes\n\n7. That was all.", ["Votes", "7. That was all."]),
        ("1. First.\n2. Second.", ["First.", "Second."]),
        (">50% of voters agreed.", [">50% of voters agreed."]),
        ("He left at 3 p.m. Monday. Approx. 5 stayed.", ["He left at 3 p.m. Monday.", "Approx. 5 stayed."]),
    ],
)
def test_no_figure_is_cut_from_its_sentence(draft, claims):
    assert [sentence.claim.text for sentence in draft_sentences(draft)] == claims


@pytest.mark.parametrize("seed", range(12))
def test_every_sentence_is_checked_or_set_aside_whatever_the_extractor_returns(standin, seed):
    generator = random.Random(seed)
    pool = [
        TRUE,
        FALSE,
        "# A heading",
        "- 시장은 사임했다.",
        "| a | 3 |",
        "What a day!",
        "word " * 450,
        "😀 He left.",
    ]
    draft = (
        "".join(generator.choice(pool) + generator.choice([" ", "\n", "\r\n\r\n"]) for _ in range(10)) + FALSE
    )
    nonsense = [
        [],
        [TRUE],
        [TRUE, ALSO_TRUE],
        ["", "x" * 3000],
        [f"Claim {n}." for n in range(50)],
        "text",
        None,
    ]
    usual, whole_reply = (
        standin.respond,
        generator.choice([None, None, None, "prose", Raw(status=401), {"sentences": []}]),
    )
    standin.extract = lambda _: generator.choice(nonsense)
    standin.respond = lambda call: (call.is_extraction and whole_reply) or usual(call)
    standin.judge = lambda call, claim: literal_judge(call, claim) | {"factual": generator.random() < 0.3}

    result = xval.check_draft(SOURCE, draft)
    sentences = [claim for claim in result.claims if not claim.part_of]
    covered = {at for claim in sentences for at in range(claim.draft_span.start, claim.draft_span.end)}
    assert all(at in covered for at, character in enumerate(draft) if character.isalnum())
    for claim in sentences:
        assert claim.claim == " ".join(draft[claim.draft_span.start : claim.draft_span.end].split())
        assert len(claim.reviews) == 2 and claim.status != "pending"
    assert result.gate == "revise"


def test_a_sentence_is_set_aside_only_by_both_and_never_with_a_figure_or_quotation(standin):
    standin.judge = lambda call, claim: review(
        "not_enough_information", factual="half" in claim and call.provider == "claude"
    )
    result = xval.check_draft(SOURCE, 'What a day!\n\nWhat a half day!\n\nWhat a 24 hours!\n\nWhat a "day"!')
    assert [claim.status for claim in result.claims] == ["set_aside", "agreement", "agreement", "agreement"]
    assert xval.check(SOURCE, ["What a day!"]).claims[0].status == "agreement"
    check.check_anyway(open_workspace(), result.claims[0].id)
    assert finished(result.run_id).claims[0].final_verdict == "not_enough_information"


def test_parts_pin_down_what_fails_and_yield_to_a_decision_on_the_sentence(standin):
    standin.extract = lambda _: [ALSO_TRUE, UNKNOWN]
    result = version(TRUE)
    assert [(c.claim, bool(c.part_of), c.cleared) for c in result.claims] == [
        (TRUE, False, True),
        (ALSO_TRUE, True, True),
        (UNKNOWN, True, False),
    ]
    assert result.gate == "revise"
    decide("A", result.claims[0], "supported")
    assert (current(result).gate, lane_sizes(open_workspace())) == ("pass", {"decided": 1})


def test_changing_one_sentence_of_sixty_costs_few_requests(standin):
    sentences = numbered(60)
    source = " ".join(numbered(61))
    version(" ".join(sentences), source)
    standin.calls.clear()
    sentences[30] = numbered(61)[60]
    assert version(" ".join(sentences), source).gate == "pass"
    assert [len(call.data) for call in standin.calls] == [1, 1, 1]


def test_a_sentence_is_checked_again_when_what_it_refers_to_changes(standin):
    version(f"{TRUE} It was late. {ALSO_TRUE}")
    standin.calls.clear()
    version(f"{UNKNOWN} It was late. {ALSO_TRUE}")
    assert standin.to("claude")[0].claims == [UNKNOWN, "It was late."]


def test_a_rejection_is_not_lost_when_a_neighbour_changes(standin):
    standin.judge = lambda *_: review("supported", TRUE)
    decide("A", xval.check_draft(SOURCE, f"{TRUE} It was late.").claims[1], "contradicted")
    again = xval.check_draft(SOURCE, f"{ALSO_TRUE} It was late.").claims[1]
    assert (again.final_verdict, again.reasons) == (None, ["rejected_before"])


def test_an_added_source_reopens_only_the_decisions_that_it_conflicts_with(standin):
    seats = "The stadium in Oakley has 500 seats."
    draft = f"{TRUE} {UNKNOWN} {seats} {FALSE}"
    first = version(draft)
    for claim, verdict in zip(
        first.claims, ["supported", "not_enough_information", "supported"], strict=False
    ):
        decide("A", claim, verdict)
    act("A", first.claims[3], Action.WAIVE)
    second = version(draft, [SOURCE, f"{UNKNOWN} The stadium in Oakley has 300 seats."])
    assert [(c.settled_by, c.reasons, c.waived) for c in second.claims] == [
        ("person", [], False),
        (None, ["decision_conflict", "reopened"], False),
        (None, ["decision_conflict", "reopened"], False),
        ("agreement", [], True),
    ]


def test_an_approval_does_not_outlive_its_evidence(standin):
    decide("A", version(TRUE).claims[0], "supported")
    assert version(TRUE, "The bridge was never built.").gate == "revise"


def test_superseded_claims_leave_the_queue_and_changes_are_listed(standin):
    version(f"{FALSE} {UNKNOWN} {ALSO_TRUE}", high_risk=True)
    fixed, new = FALSE.replace("900", "450"), "The ferry to Oakley sank."
    second = version(f"{fixed} {UNKNOWN} {ALSO_TRUE} {new}")
    assert lane_sizes(open_workspace()) == {"waiting": 4}
    decide("A", second.claims[0], "supported")
    assert drafts.changes(open_workspace(), *show_run(open_workspace(), second.run_id)) == [
        (FALSE, fixed, "fixed"),
        (UNKNOWN, UNKNOWN, "still open"),
        ("", new, "new"),
    ]


def test_a_finding_open_for_three_rounds_goes_to_an_expert(standin):
    for buses, experts in [("900", 0), ("800", 0), ("700", 1)]:
        result = version(f"{TRUE} {FALSE.replace('900', buses)}")
        assert (result.gate, lane_sizes(open_workspace())["expert"]) == ("revise", experts)
    version(TRUE)
    assert lane_sizes(open_workspace())["expert"] == 0


@pytest.mark.parametrize("change", ["edit", "source", "reopen", "new claim"])
def test_a_sign_off_is_voided(standin, change):
    result = version(TRUE)
    drafts.sign_off(workspace_of("A"), result.run_id)
    assert version(TRUE).run_id == result.run_id and state(result).signed_off
    if change == "reopen":
        act("B", result.claims[0], Action.REOPEN)
        decide("B", result.claims[0], "supported")
    elif change == "new claim":
        drafts.add_claim(open_workspace(), result.run_id, ALSO_TRUE)
        finished(result.run_id)
    else:
        version(TRUE + " " * (change == "edit"), SOURCE + " More." * (change == "source"))
    assert (state(result).result.gate, state(result).signed_off) == ("pass", False)


def test_a_draft_that_does_not_pass_cannot_be_signed_off(standin):
    with pytest.raises(NotAllowedError, match="does not pass"):
        drafts.sign_off(workspace_of("A"), version(FALSE).run_id)


def test_the_editors_own_claims_follow_the_draft(standin):
    standin.extract = lambda sentence: [ALSO_TRUE, UNKNOWN] if sentence == TRUE else []
    result, workspace = version(TRUE), workspace_of("A")
    part = result.claims[2]
    drafts.reword_claim(workspace, result.run_id, open_desk(workspace, part.case_id, part.id), FALSE)
    finished(result.run_id)
    later = version(f"Tolls ended after the flood. {TRUE}")
    assert {c.claim: c.cleared for c in later.claims if c.part_of} == {
        ALSO_TRUE: True,
        UNKNOWN: True,
        FALSE: False,
    }


def test_the_authors_family_neither_extracts_nor_checks_alone(standin):
    result = xval.check_draft(SOURCE, ALSO_TRUE, author="gemini", economy=True)
    assert [(call.provider, call.is_extraction) for call in standin.calls] == [
        ("claude", True),
        ("claude", False),
    ]
    assert result.claims[0].status == "single_check"
    with pytest.raises(SetupError, match="only checker"):
        xval.check_draft(SOURCE, TRUE, author="claude", checkers="claude")


def test_the_report_and_the_findings_only_point(standin):
    standin.judge = lambda call, claim: literal_judge(call, claim) | {"explanation": "Write this instead."}
    result = version(f"{FALSE} The <script>alert()</script> ran in Oakley.")
    page = report.report_html(open_workspace(), result.run_id)
    assert "<script>" not in page and "&lt;script&gt;" in page and xval.Source(SOURCE).hash in page
    findings = report.findings_json(open_workspace(), result.run_id)
    assert [finding["finding"] for finding in json.loads(findings)["findings"]] == [
        "The Harbour Bridge carries 450 buses a day",
        "no evidence in the source",
    ]
    assert "Write this" not in page + findings


def test_a_removal_holds_only_where_it_was_made(standin):
    result, workspace = xval.check(SOURCE, [FALSE]), workspace_of("A")
    drafts.reword_claim(workspace, result.run_id, open_desk(workspace, 1, 1), TRUE)
    assert finished(result.run_id).gate == "pass"
    assert (xval.check(SOURCE, [FALSE]).gate, version(FALSE).gate) == ("revise", "revise")


@pytest.mark.parametrize("verdicts", [["contradicted"], ["contradicted", "supported"]])
def test_a_rejection_or_dispute_lasts_through_any_versions(standin, verdicts):
    claim = version(TRUE, [SOURCE, "Annex A."]).claims[0]
    for name, verdict in zip("AB", verdicts, strict=False):
        decide(name, claim, verdict)
    for draft, other in [(TRUE, TRUE), (f"{TRUE} {ALSO_TRUE}", TRUE), (TRUE, "Annex B.")]:
        assert not version(draft, [SOURCE, other]).claims[0].cleared


def test_an_approval_does_not_pass_to_another_subject(standin):
    decide("A", version("Acme opened. Revenue fell by a lot.").claims[1], "supported")
    assert version("Beta opened. Revenue fell by a lot.").claims[1].final_verdict == "not_enough_information"


def test_an_approval_outlives_a_corrected_figure_next_door(standin):
    decide("A", version(f"{FALSE} Traffic is heavy.").claims[1], "supported")
    assert version(f"{FALSE.replace('900', '450')} Traffic is heavy.").gate == "pass"


def test_a_rejected_part_stays_however_the_extractor_words_it_next(standin):
    standin.judge = lambda *_: review("supported", TRUE)
    standin.extract = lambda sentence: ["One part.", "Its other part."] if "late" in sentence else []
    decide("A", version(f"{TRUE} It was late.").claims[2], "contradicted")
    standin.extract = lambda _: []
    assert version(f"{ALSO_TRUE} It was late.").gate == "revise"


def test_an_old_text_pasted_anew_is_no_version_of_a_signed_off_draft(standin):
    signed = xval.check_draft(SOURCE, TRUE)
    drafts.sign_off(workspace_of("A"), signed.run_id)
    xval.check_draft("Another source.", TRUE)
    assert state(signed).signed_off


def test_a_sentence_that_a_colleague_found_contradicted_cannot_be_removed(standin):
    result = version(TRUE)
    decide("A", result.claims[0], "contradicted")
    with pytest.raises(NotAllowedError, match="A found this contradicted"):
        act("B", result.claims[0], Action.REMOVE)
    assert current(result).gate == "revise"
