import json
import random

import pytest

import xval
from tests.standin import literal_judge, review
from tests.support import ALSO_TRUE, FALSE, SOURCE, TRUE, UNKNOWN, finished, numbered, version
from xval.core.drafts import draft_sentences
from xval.core.errors import SetupError
from xval.core.history.log import Action
from xval.core.markdown.editing import without_sentence
from xval.core.source import Span
from xval.workflows.checking import check
from xval.workflows.reviewing import report
from xval.workflows.workspace import open_workspace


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
        ("a | b", "Bridge Costs:"),
        ("x | 2", "Bridge Costs: a | b"),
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
        ("1. First.\n3. Third.\n\n7. Last.", ["First.", "Third.", "Last."]),
        ("2. 둘째다.\n3. 셋째다.", ["둘째다.", "셋째다."]),
        ("1. First.\n45. That many died.", ["First.", "45. That many died."]),
        ("1. Toll\n\nIt reached\n5. All left.", ["Toll", "It reached", "5. All left."]),
        (">50% of voters agreed.", [">50% of voters agreed."]),
        ("He left at 3 p.m. Monday. Approx. 5 stayed.", ["He left at 3 p.m. Monday.", "Approx. 5 stayed."]),
    ],
)
def test_no_figure_is_cut_from_its_sentence(draft, claims):
    assert [sentence.claim.text for sentence in draft_sentences(draft)] == claims


@pytest.mark.parametrize("seed", range(12))
def test_every_sentence_is_checked_or_set_aside_in_its_own_words(standin, seed):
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
    standin.judge = lambda call, claim: literal_judge(call, claim) | {"factual": generator.random() < 0.3}

    result = xval.check_draft(SOURCE, draft)
    sentences = result.claims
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
    check.check_again(open_workspace(), result.run_id, result.claims[0].id, Action.CHECK_ANYWAY)
    assert finished(result.run_id).claims[0].final_verdict == "not_enough_information"
    later = xval.check_draft(
        [SOURCE, "More."], 'What a day!\n\nWhat a half day!\n\nWhat a 24 hours!\n\nWhat a "day"!'
    )
    assert (later.version, later.claims[0].status) == (2, "agreement")


def test_changing_one_sentence_of_sixty_costs_few_requests(standin):
    sentences = numbered(60)
    source = " ".join(numbered(61))
    version(" ".join(sentences), source)
    standin.calls.clear()
    sentences[30] = numbered(61)[60]
    assert version(" ".join(sentences), source).gate == "pass"
    assert [len(call.data) for call in standin.calls] == [1, 1]


def test_a_sentence_is_checked_again_when_what_it_refers_to_changes(standin):
    version(f"{TRUE} It was late. {ALSO_TRUE}")
    standin.calls.clear()
    version(f"{UNKNOWN} It was late. {ALSO_TRUE}")
    assert standin.to("claude")[0].claims == [UNKNOWN, "It was late."]


def test_the_authors_family_never_checks_alone(standin):
    result = xval.check_draft(SOURCE, ALSO_TRUE, author="gemini", economy=True)
    assert ([call.provider for call in standin.calls], result.claims[0].status) == (
        ["claude"],
        "single_check",
    )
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


@pytest.mark.parametrize(
    ("draft", "rest"),
    [
        ("One. Gone. Two.", "One. Two."),
        ("Gone. Two.", "Two."),
        ("One. Gone.\n\nTwo.\n", "One.\n\nTwo.\n"),
        ("One.\n\nGone. Two.", "One.\n\nTwo."),
        ("One.\n\nGone.\n\nTwo.", "One.\n\nTwo."),
        ("One.\r\n\r\n# Gone.\r\nTwo.", "One.\r\n\r\nTwo."),
        ("- One.\n  - Gone.\n  - Two.", "- One.\n  - Two."),
        ("1. One.\n2. Gone.\n\nTwo.", "1. One.\n\nTwo."),
        ("Gone.\n\nTwo.", "Two."),
        ("One.\n\nGone.", "One."),
    ],
)
def test_a_removed_sentence_leaves_no_gap_or_bullet(draft, rest):
    start = draft.index("Gone.")
    assert without_sentence(draft, Span(start, start + 5)) == rest
