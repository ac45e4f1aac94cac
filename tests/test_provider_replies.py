"""Each adapter, fed replies and errors in its provider's own shapes through the real SDK."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import xval
from tests.standin import Raw, review
from tests.standin_limits import (
    DAILY_QUOTA,
    FREE_TIER,
    NO_CREDIT,
    anthropic,
    error,
    gemini_limit,
    google,
    google_quota,
    openai,
)
from tests.support import ALSO_TRUE, FALSE, SOURCE, TRUE, check_one, numbered
from xval.checkers.contract import Reviews
from xval.checkers.messages import Prompt, Tokens, Unit
from xval.checkers.prices import usage_of
from xval.checkers.providers import PROVIDERS, client_for
from xval.checkers.providers.failures import reply_to_error
from xval.checkers.providers.limits import limits_in
from xval.checkers.roster import Checker

PROMPT = Prompt("Judge.", "", ("[]",), Reviews, "low", 100)
KEY = "a-key-that-is-secret"


def reply_of(standin, name, raw, key=KEY):
    standin.script[name] = [raw]
    try:
        return client_for(PROVIDERS[name], key).send("gpt-6", PROMPT, 60)
    except Exception as raised:
        return reply_to_error(raised, PROVIDERS[name], key)


def openai_limit(what, rest):
    return openai(
        429, "rate_limit_exceeded", f"Rate limit reached for gpt in organization org-1 on {what}: {rest}"
    )


@pytest.mark.parametrize(
    ("name", "raw", "failure", "named", "wait"),
    [
        ("gemini", gemini_limit("5 requests per minute", "46s"), "rate_limit", {Unit.REQUESTS: 5}, 46),
        ("gemini", DAILY_QUOTA, "daily_quota", {Unit.DAILY_REQUESTS: 20}, 71_869),
        ("gemini", gemini_limit("0 requests per day", "2h"), "no_credit", {Unit.DAILY_REQUESTS: 0}, 7_200),
        ("gemini", google(429, "quota_exceeded", "Over the quota."), "daily_quota", {}, 0),
        (
            "gemini",
            google_quota("GenerateRequestsPerDayPerProjectPerModel", 250, "58s"),
            "daily_quota",
            {Unit.DAILY_REQUESTS: 250},
            58,
        ),
        (
            "gemini",
            google_quota("GenerateContentInputTokensPerModelPerMinute", 250_000, "7.5s"),
            "rate_limit",
            {Unit.TOKENS: 250_000},
            7.5,
        ),
        (
            "gemini",
            google(400, "invalid_request", "API key not valid. Pass a valid one."),
            "authentication",
            {},
            0,
        ),
        ("gemini", google(400, "jailbreak", "Blocked."), "refusal", {}, 0),
        (
            "claude",
            anthropic(
                429,
                "rate_limit_error",
                "This would exceed the rate limit of 30,000 input tokens per minute.",
                retry_after=12,
                anthropic_ratelimit_requests_limit=50,
            ),
            "rate_limit",
            {Unit.REQUESTS: 50, Unit.TOKENS: 30_000},
            12,
        ),
        (
            "claude",
            anthropic(429, "rate_limit_error", "Over 8,000 output tokens per minute."),
            "rate_limit",
            {},
            0,
        ),
        (
            "claude",
            anthropic(429, "rate_limit_error", "Capped.", {"error_code": "enforced_spend_limit_reached"}),
            "no_credit",
            {},
            0,
        ),
        (
            "claude",
            anthropic(400, "invalid_request_error", "You have reached your specified API usage limits."),
            "no_credit",
            {},
            0,
        ),
        ("claude", NO_CREDIT, "no_credit", {}, 0),
        ("claude", anthropic(402, "billing_error", "Payment failed."), "no_credit", {}, 0),
        ("claude", anthropic(529, "overloaded_error", "Overloaded"), "server_error", {}, 0),
        (
            "claude",
            anthropic(400, "invalid_request_error", "This model takes no such effort."),
            "bad_request",
            {},
            0,
        ),
        (
            "openai",
            openai_limit(
                "requests per min (RPM)", "Limit 3, Used 3, Requested 1. Please try again in 1m2.5s."
            ),
            "rate_limit",
            {Unit.REQUESTS: 3},
            62.5,
        ),
        (
            "openai",
            openai_limit("tokens per min (TPM)", "Limit 30000, Used 29990. Please try again in 120ms."),
            "rate_limit",
            {Unit.TOKENS: 30_000},
            0.12,
        ),
        (
            "openai",
            openai_limit("requests per day (RPD)", "Limit 200, Used 200."),
            "daily_quota",
            {Unit.DAILY_REQUESTS: 200},
            0,
        ),
        ("openai", openai(429, "insufficient_quota", "You exceeded your current quota."), "no_credit", {}, 0),
        (
            "openai",
            error(
                400,
                {
                    "error": {
                        "code": 400,
                        "type": "exceed_context_size_error",
                        "message": "Too long.",
                        "n_ctx": 2048,
                    }
                },
            ),
            "context_too_small",
            {},
            0,
        ),
        (
            "openai",
            error(400, {"object": "error", "message": "This model's maximum context length is 4096 tokens."}),
            "context_too_small",
            {},
            0,
        ),
    ],
)
def test_an_error_is_read_with_its_limits(standin, name, raw, failure, named, wait):
    reply = reply_of(standin, name, raw)
    assert (reply.problem.failure, reply.limits.named) == (failure, named)
    assert reply.limits.wait == pytest.approx(wait)
    assert not reply.limits.unpaid


def test_only_googles_free_tier_counts_as_unpaid(standin):
    assert reply_of(standin, "gemini", FREE_TIER).limits.unpaid
    assert reply_of(
        standin, "gemini", google_quota("GenerateRequestsPerDay-FreeTier", 20, "5s")
    ).limits.unpaid
    assert not reply_of(
        standin, "openai", openai(429, "rate_limit_exceeded", "Free tier limit.")
    ).limits.unpaid


@pytest.mark.parametrize("name", ["claude", "openai"])
def test_limits_are_read_from_the_headers_of_an_answer(standin, name):
    headers = dict(zip(PROVIDERS[name].limit_headers, (50, 30_000), strict=True))
    reply = reply_of(standin, name, Raw("{}", headers=headers))
    assert (reply.problem, reply.request_id) == (None, "req_1")
    assert reply.limits.named == {Unit.REQUESTS: 50, Unit.TOKENS: 30_000}


@given(
    st.text(),
    st.text(),
    st.lists(st.sampled_from(["retry in ", "9" * 12, "h", ",", " requests per day", "."])),
)
def test_no_header_or_body_breaks_the_reading_of_limits(header, body, pieces):
    headers = dict.fromkeys(["retry-after", *PROVIDERS["claude"].limit_headers], header)
    assert 0 <= limits_in(PROVIDERS["claude"], headers, body + "".join(pieces)).wait < 10**7


def test_a_403_keeps_its_message_but_never_the_key(standin):
    said = reply_of(standin, "claude", anthropic(403, "permission_error", f"{KEY} may not use this model."))
    assert said.problem == ("authentication", "HTTP 403: … may not use this model.")
    assert (
        reply_of(standin, "openai", openai(401, "invalid_api_key", "Wrong: a-key-t***cret")).problem.detail
        == "HTTP 401"
    )


def test_a_short_key_is_not_blanked_out_of_ordinary_words(standin):
    said = reply_of(
        standin, "openai", openai(404, "not_found", "No such model: try ollama pull."), key="ollama"
    )
    assert said.problem.detail == "HTTP 404: No such model: try ollama pull."


def test_one_jailbreak_block_fails_one_claim(standin):
    usual, blocked = standin.respond, google(400, "jailbreak", "Blocked.")
    standin.respond = lambda call: (
        blocked if call.provider == "gemini" and FALSE in call.claims else usual(call)
    )
    result = xval.check(SOURCE, [TRUE, FALSE, ALSO_TRUE])
    assert [claim.reviews[0].failure for claim in result.claims] == [None, "refusal", None]


def test_a_capital_verdict_and_none_as_a_conflicting_quote_need_no_repair(standin):
    standin.judge = lambda call, claim: review("Supported", claim, conflicting_quote="None")
    assert (check_one().status, len(standin.calls)) == ("agreement", 2)


def test_openai_shares_a_marked_prefix_and_its_cache_writes_are_booked(standin):
    claims = numbered(200)
    written, read = (xval.check(" ".join(claims), [claim], checkers="openai").usage for claim in claims[:2])
    assert (written.cached_tokens, read.cached_tokens > 1_000) == (0, True)
    plain = xval.check(" ".join(claims), claims[:1], checkers="openai:gpt-5.5")
    assert "prompt_cache_options" not in standin.calls[-1].body and plain.claims[0].reviews[0].verdict
    uncached = usage_of(Checker("openai", "gpt-6.2-sol"), Tokens(written.input_tokens, written.output_tokens))
    assert written.cost > 1.1 * uncached.cost
