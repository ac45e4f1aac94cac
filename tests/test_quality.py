import random

import pytest
from scipy.stats import binomtest
from sklearn import metrics

import xval
from tests.standin import Raw, literal_judge, review
from tests.support import ALSO_TRUE, FALSE, SOURCE, TRUE, check_one, decide, numbered, run_cli, workspace_of
from xval.core.errors import HaltedError
from xval.core.measuring.metrics import Rate, accuracy, cohens_kappa
from xval.core.verdicts import Verdict
from xval.workflows.checking.examples import example
from xval.workflows.measuring.evaluate import Setup, plan_evaluation
from xval.workflows.measuring.evaluation_reports import evaluation_report, recent_evaluations
from xval.workflows.measuring.quality import measure
from xval.workflows.reviewing import deciding
from xval.workflows.workspace import open_workspace

VERDICTS = list(map(str, Verdict))


def test_the_figures_match_scikit_learn_and_scipy(standin):
    generator, claims = random.Random(2), numbered(40)
    said = {claim: generator.choice(VERDICTS) for claim in claims}
    first = [generator.choice(VERDICTS) for _ in claims]
    second = [generator.choice([vote, *VERDICTS]) for vote in first]
    standin.judge = lambda _, claim: review(said[claim], claim)
    for claim, one, other in zip(xval.check(" ".join(claims), claims).claims, first, second, strict=True):
        decide("A", claim, one)
        decide("B", claim, other)
        if one != other:
            decide("C", claim, other)

    quality = measure(open_workspace())
    confusion, predicted = quality.confusion["claude-sonnet-5"], list(said.values())
    matrix = metrics.confusion_matrix(second, predicted, labels=VERDICTS).tolist()
    assert [[confusion[label, verdict] for verdict in VERDICTS] for label in VERDICTS] == matrix
    assert accuracy(confusion).share == pytest.approx(metrics.accuracy_score(second, predicted))
    assert cohens_kappa(quality.reviewers).value == pytest.approx(metrics.cohen_kappa_score(first, second))
    for rate in (accuracy(confusion), Rate(0, 5), Rate(7, 7)):
        assert rate.interval == pytest.approx(tuple(binomtest(*rate).proportion_ci(method="wilson")))


def test_bulk_approvals_and_examples_show_nothing_about_accuracy(standin):
    deciding.approve_in_bulk(workspace_of("A"), [check_one().case_id])
    decide("A", check_one(source=example("english").source), "supported")
    assert not measure(open_workspace()).confusion


def test_wrong_agreements_are_counted_from_spot_checks_alone(standin, monkeypatch):
    decide("A", check_one(FALSE), "supported")
    monkeypatch.setenv("XVAL_SPOT_CHECK_RATE", "1")
    decide("A", check_one(TRUE), "contradicted")
    decide("A", check_one(ALSO_TRUE), "supported")
    wrong = measure(open_workspace()).wrong_agreements
    assert wrong == (1, 2) and "too few cases" in str(wrong)


def test_failures_are_counted_once_with_the_attempt_that_mended_them(standin):
    standin.script = {"gemini": [Raw(status=503), "prose"], "claude": [Raw(status=400)]}
    for _ in range(3):
        check_one()
    quality = measure(open_workspace())
    assert quality.failures == {
        ("gemini-3.8-flash", "server_error", 3): 1,
        ("gemini-3.8-flash", "invalid_reply", 3): 1,
        ("claude-sonnet-5", "bad_request", 2): 1,
    }
    assert (quality.disagreement, quality.anchoring["claude-sonnet-5"]) == ((0, 1), (1, 1))


@pytest.fixture
def golden(standin):
    for claim in xval.check(SOURCE, [TRUE, FALSE]).claims:
        decide("A", claim, claim.final_verdict)
    standin.calls.clear()
    standin.judge = lambda call, claim: (
        review("supported", TRUE) if "haiku" in call.model else literal_judge(call, claim)
    )


@pytest.mark.parametrize("batch", [False, True])
def test_an_evaluation_asks_afresh_and_lists_what_flipped(standin, golden, batch):
    setup = Setup(
        checkers="gemini,claude:claude-haiku-4-5", contract="Be brief.", claims_per_request=1, batch=batch
    )
    evaluation = plan_evaluation(open_workspace(), setup)
    evaluation.run()
    comparison = evaluation_report(open_workspace(), evaluation.id).comparison
    assert [(call.system, len(call.claims), call.batch) for call in standin.calls] == [
        ("Be brief.", 1, batch)
    ] * 4
    assert [(score.accuracy, score.earlier) for score in comparison.scores] == [
        ((2, 2), (2, 2)),
        ((1, 2), (2, 2)),
    ]
    assert [(flip.claim, flip.before, flip.now) for flip in comparison.flips] == [
        (FALSE, "contradicted", "supported")
    ]


def test_the_command_fails_on_a_regression_and_again_on_a_repeat(standin, golden):
    assert run_cli("eval", "--checkers", "claude", "--max-drop", "0", "--min-accuracy", "1").returncode == 0
    assert len(standin.calls) == 1
    for _ in range(2):
        worse = run_cli("eval", "--checkers", "claude:claude-haiku-4-5", "--max-drop", "0.1")
        assert worse.returncode == 1 and "fell by 50.0 points" in worse.stdout


def evaluated(baseline=None, **setup):
    evaluation = plan_evaluation(open_workspace(), Setup(**setup))
    evaluation.run()
    return evaluation_report(open_workspace(), evaluation.id, baseline=baseline)


def compared(report):
    return report.baseline, [(score.model, *score.earlier_models) for score in report.comparison.scores]


def test_each_model_is_compared_with_its_own_checker_in_a_baseline_that_can_be_chosen(standin, golden):
    gemini, sonnet, haiku = "gemini-3.8-flash", "claude-sonnet-5", "claude-haiku-4-5"
    assert compared(evaluated(checkers=f"claude:{haiku}")) == (0, [(haiku, sonnet)])
    assert compared(evaluated(checkers="claude,gemini")) == (0, [(sonnet, sonnet), (gemini, gemini)])
    assert compared(evaluated(checkers="claude")) == (2, [(sonnet, sonnet)])
    assert compared(evaluated(checkers="claude", baseline=1)) == (1, [(sonnet, haiku)])
    assert compared(evaluated(checkers="gemini")) == (2, [(gemini, gemini)])
    standin.calls.clear()
    refused = run_cli("eval", "--baseline", "9")
    assert (refused.returncode, standin.calls) == (2, []) and "no finished evaluation 9" in refused.stderr


@pytest.mark.parametrize(("status", "cause"), [(404, "does not know"), (401, "API key"), (400, "rejected")])
def test_a_provider_that_fails_stops_the_evaluation_which_is_no_baseline(standin, golden, status, cause):
    standin.script["claude"] = [Raw(status=status)] * 20
    with pytest.raises(HaltedError, match=cause):
        evaluated(checkers="gemini,claude:claude-mistyped")
    (stopped,) = recent_evaluations(open_workspace())
    assert not stopped.finished and cause in stopped.progress
    standin.script["claude"].clear()
    assert evaluated().baseline == 0


def test_a_provider_that_rejects_many_cases_stops_it_and_a_models_own_failure_is_named(standin, golden):
    answer = standin.respond
    standin.respond = lambda call: Raw(status=400) if FALSE in call.claims else answer(call)
    with pytest.raises(HaltedError, match="rejected the request"):
        evaluated(checkers="claude", claims_per_request=1)
    standin.respond = lambda call: Raw(stop="refusal") if FALSE in call.claims else answer(call)
    (score,) = evaluated(checkers="claude", claims_per_request=1).comparison.scores
    assert score.accuracy == (1, 2) and score.failures_in_words.startswith("1 (The model refused")
