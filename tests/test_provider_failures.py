import pytest

import xval
from tests.standin import Raw, literal_judge, review
from tests.support import ALSO_TRUE, FALSE, SOURCE, TRUE, check_one, finished, numbered
from xval.workflows.checking import check
from xval.workflows.workspace import open_workspace

INVENTED = {
    "reviews": [{"claim_id": 1, **review("supported", "The Harbour Bridge opened to trains in 1998.")}]
}


@pytest.fixture(params=["gemini", "claude", "openai"])
def provider(request, standin, monkeypatch):
    """The provider under test takes the first seat, beside one that works."""
    monkeypatch.setenv(
        "XVAL_CHECKERS", f"{request.param},{'gemini' if request.param == 'claude' else 'claude'}"
    )
    return request.param


@pytest.mark.parametrize(
    ("reply", "failure", "requests"),
    [
        (Raw(status=400), "bad_request", 1),
        (Raw('{"reviews": [{"cla', stop="cut_off"), "cut_off", 3),
        (Raw(""), "empty_reply", 3),
        ("I think it is supported.", "invalid_reply", 3),
        ({"reviews": [{"claim_id": 1, **review("probably", TRUE)}]}, "invalid_reply", 3),
        (
            {"reviews": [{"claim_id": 1, **review(v, TRUE)} for v in ("supported", "contradicted")]},
            "invalid_reply",
            3,
        ),
        (
            {"reviews": [{"claim_id": 1, **review("supported", TRUE, explanation="so " * 999)}]},
            "invalid_reply",
            3,
        ),
        (Raw(stop="refusal"), "refusal", 1),
        ({"reviews": [{"claim_id": 7, **review("supported", TRUE)}]}, "claim_left_out", 3),
    ],
)
def test_a_reply_that_stays_unusable_goes_to_a_person_with_its_cause(
    standin, provider, reply, failure, requests
):
    standin.script[provider] = [reply] * 10
    claim = check_one()
    assert (claim.status, claim.final_verdict, claim.reasons) == ("human_review", None, ["checker_failed"])
    assert (claim.reviews[0].verdict, claim.reviews[0].failure) == (None, failure)
    assert len(standin.to(provider)) == len(claim.reviews[0].attempts) == requests


@pytest.mark.parametrize(
    ("reply", "words", "requests"),
    [
        (Raw(status=404), "does not know the model", 1),
        (Raw(status=500), "HTTP 500", 4),
        (Raw(status=529), "HTTP 529", 4),
        (Raw(status=503, headers={"retry-after": "Fri, 01 Jan 2100 00:00:00 GMT"}), "HTTP 503", 1),
        (Raw(drop=True), "is not answering", 4),
        (Raw(html=True), "is not answering", 1),
    ],
)
def test_a_lone_request_that_the_provider_fails_waits_for_it(standin, provider, reply, words, requests):
    standin.script[provider] = [reply] * 10
    result = xval.check(SOURCE, [TRUE])
    assert (result.claims[0].status, result.claims[0].reasons) == ("pending", [])
    assert words in result.notes[-1] and len(standin.to(provider)) == requests
    standin.script[provider] = []
    assert check_one().status == "agreement"


def test_an_invented_quote_is_shown_against_the_nearest_passage(standin, provider):
    standin.script[provider] = [INVENTED] * 3
    claim = check_one()
    assert (claim.status, claim.reasons) == ("human_review", ["quote_not_found"])
    nearest = claim.reviews[0].nearest
    assert SOURCE[nearest.start : nearest.end] == TRUE
    assert check_one().status == "agreement", "the failure must not be cached"


@pytest.mark.parametrize(
    ("reply", "error"),
    [
        (Raw(status=429), "rate_limit"),
        (Raw(status=503), "server_error"),
        (Raw("{", stop="cut_off"), "cut_off"),
        (INVENTED, "quote_not_found"),
    ],
)
def test_a_single_fault_is_mended(standin, provider, reply, error):
    standin.script[provider] = [reply]
    claim = check_one()
    assert claim.status == "agreement"
    assert [attempt.error for attempt in claim.reviews[0].attempts] == [error, None]


def test_retry_after_is_honoured(standin):
    standin.script["claude"] = [Raw(status=429, headers={"retry-after": 1})]
    check_one()
    first, second = standin.to("claude")
    assert second.at - first.at >= 1


def test_a_server_that_never_answers_times_out(standin, provider, monkeypatch):
    monkeypatch.setenv("XVAL_REQUEST_SECONDS", "1")
    standin.delay = lambda _: 5
    assert "did not answer within 1 seconds" in xval.check(SOURCE, [TRUE]).notes[-1]


def test_a_repair_returns_the_reply_and_asks_only_for_what_failed(standin):
    standin.script["claude"] = [
        INVENTED | {"reviews": [*INVENTED["reviews"], {"claim_id": 2, **review("supported", ALSO_TRUE)}]}
    ]
    assert xval.check(SOURCE, [TRUE, ALSO_TRUE]).gate == "pass"
    first, repair = standin.to("claude")
    assert repair.claims == [TRUE]
    assert "Not there: “The Harbour Bridge opened to trains" in repair.texts[1]
    assert [call.body["output_config"]["effort"] for call in (first, repair)] == ["low", "medium"]


def test_a_cut_off_reply_gets_more_room(standin, provider):
    standin.script[provider] = [Raw("{", stop="cut_off")]
    check_one()
    first, second = standin.to(provider)
    assert second.max_tokens > first.max_tokens


def test_one_refusal_does_not_sink_the_other_claims(standin, provider):
    usual = standin.respond
    standin.respond = lambda call: Raw(stop="refusal") if FALSE in call.claims else usual(call)
    result = xval.check(SOURCE, [TRUE, FALSE, ALSO_TRUE])
    assert [claim.status for claim in result.claims] == ["agreement", "human_review", "agreement"]


def test_a_stronger_model_is_tried_once_and_recorded(standin, monkeypatch):
    monkeypatch.setenv("XVAL_CLAUDE_STRONGER_MODEL", "claude-opus-5")
    standin.script["claude"] = ["no"] * 3
    reviewed = check_one().reviews[1]
    assert (reviewed.verdict, reviewed.model_served) == ("supported", "claude-opus-5")
    assert [attempt.stronger_model for attempt in reviewed.attempts] == [False, False, False, True]


def test_failed_claims_are_retried_alone(standin):
    standin.judge = lambda call, claim: (
        None if (call.provider, claim) == ("claude", TRUE) else literal_judge(call, claim)
    )
    result = xval.check(SOURCE, [TRUE, ALSO_TRUE])
    standin.judge = literal_judge
    standin.calls.clear()
    check.retry_failed(open_workspace(), result.run_id)
    assert finished(result.run_id).gate == "pass"
    assert [(call.provider, call.claims) for call in standin.calls] == [("claude", [TRUE])]


def test_runs_share_a_providers_concurrency(standin, monkeypatch):
    from concurrent.futures import ThreadPoolExecutor

    monkeypatch.setenv("XVAL_GEMINI_CONCURRENCY", "2")
    standin.delay = lambda _: 0.2
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda claim: check_one(claim, checkers="gemini"), numbered(6)))
    assert standin.most_active == 2
