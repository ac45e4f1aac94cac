"""Under a rate limit, a check waits instead of failing."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import xval
from tests.standin import Raw
from tests.standin_limits import REFUSALS, Account, Clock, anthropic
from tests.support import TRUE, check_one, finished, numbered, wait_until
from tests.test_ask import ask, play, said
from xval.checkers import pace
from xval.core.checks import Options
from xval.core.source import Source
from xval.workflows.checking import check
from xval.workflows.checking.preparation import prepare
from xval.workflows.checking.results import show_version
from xval.workflows.checking.submission import Submission
from xval.workflows.workspace import open_workspace

STORY = numbered(60)


@pytest.fixture
def clock(monkeypatch):
    return Clock(monkeypatch)


def checked(claims=STORY, checkers=""):
    """The result, and all that was said on the way."""
    told, workspace = [], open_workspace()
    submission = Submission([Source(" ".join(STORY))], claims, options=Options(checkers=checkers))
    return check.check(workspace, prepare(workspace, submission), told.append), list(map(str, told))


@pytest.mark.parametrize("refusal", REFUSALS)
def test_a_story_finishes_at_five_requests_a_minute(standin, clock, refusal):
    account = Account(standin, "gemini", REFUSALS[refusal])
    result, _ = checked()
    assert {claim.status for claim in result.claims} == {"agreement"}
    assert sum(account.sizes) == 60, "no claim is paid for twice"
    assert account.refused > 0


def test_what_is_left_after_a_refusal_goes_in_larger_requests(standin, clock, monkeypatch):
    monkeypatch.setenv("XVAL_GEMINI_CONCURRENCY", "1")
    account = Account(standin, "gemini", REFUSALS["nothing"], requests=1)
    checked(STORY[:30], "gemini")
    assert account.sizes == [6, 20, 4]


@pytest.mark.parametrize("refusal", ["body", "nothing"])
def test_the_pace_is_told_with_the_time_that_is_left(standin, clock, monkeypatch, refusal):
    monkeypatch.setenv("XVAL_GEMINI_CONCURRENCY", "1")  # so that nothing is under way while the clock runs
    monkeypatch.setattr("xval.workflows.engine.dispatch.CLAIMS_UNDER_A_TIGHT_LIMIT", 2)
    monkeypatch.setenv("XVAL_GEMINI_CLAIMS_PER_REQUEST", "2")
    Account(standin, "gemini", REFUSALS[refusal])
    _, told = checked(STORY[:40], "gemini")
    assert "Gemini allows 5 requests a minute: about 3 minutes left." in told
    assert [words for words in told if "allows" in words][-1].endswith("about a minute left.")


def test_a_named_limit_is_kept_without_being_refused_again(standin, clock, monkeypatch):
    monkeypatch.setenv("XVAL_GEMINI_CONCURRENCY", "1")
    account = Account(standin, "gemini", REFUSALS["body"])
    assert all(check_one(claim, checkers="gemini").reviews[0].verdict for claim in STORY[:11])
    assert account.refused == 1


def test_a_limit_on_tokens_is_learned_too(standin, clock, monkeypatch):
    monkeypatch.setenv("XVAL_CLAUDE_CONCURRENCY", "1")
    message = "This request would exceed the rate limit of 5,000 input tokens per minute."
    Account(
        standin,
        "claude",
        lambda wait: anthropic(429, "rate_limit_error", message, retry_after=int(wait) + 1),
        99,
        5_000,
    )
    result, told = checked()
    assert result.gate == "pass"
    assert any(words.startswith("Claude allows 5,000 tokens a minute: about") for words in told)


def test_runs_at_once_share_a_pace_and_another_key_has_its_own(standin, clock, monkeypatch):
    account = Account(standin, "gemini", REFUSALS["body"])
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(lambda at: checked(STORY[at : at + 20])[0], (0, 20, 40)))
    assert [result.gate for result in results] == ["pass"] * 3 and sum(account.sizes) == 60
    more = numbered(80)[60:]
    checked(more, "gemini")
    assert account.sizes[-1] == 20
    monkeypatch.setenv("GEMINI_API_KEY", "another-key")
    account.taken.clear()
    checked(numbered(100)[80:92], "gemini")
    assert account.sizes == [6, 6]


def test_a_passing_refusal_does_not_slow_later_checks(standin, clock):
    standin.script["gemini"] = [Raw(status=429)]
    check_one()
    checked(STORY[:12])
    assert [len(call.claims) for call in standin.to("gemini")[2:]] == [6, 6]


def test_refusals_without_end_pause_the_check(standin, clock):
    standin.script["gemini"] = [Raw(status=429)] * 99
    result = xval.check(TRUE, [TRUE])
    assert result.claims[0].status == "pending" and "takes no more requests" in result.notes[-1]
    assert len(standin.to("gemini")) == 8


def test_a_wait_can_be_cancelled(standin, monkeypatch):
    monkeypatch.setattr(pace, "monotonic", lambda: 0.0)  # the wait would never end
    standin.script["gemini"] = [Raw(status=429, headers={"retry-after": 60})]
    workspace, ids = open_workspace(), []
    run = threading.Thread(target=lambda: ids.append(checked([STORY[0]])[0].run_id), daemon=True)
    run.start()
    wait_until(lambda: standin.to("gemini") and show_version(workspace, 1).version.progress)
    check.cancel(workspace, 1)
    run.join(60)
    assert finished(ids[0]).claims[0].status == "pending" and len(standin.to("gemini")) == 1


def test_a_question_waits_for_its_turn(standin, clock):
    play(standin, openai=said("Canberra"), claude=said("Canberra"))
    standin.script["claude"] = [Raw(status=429)] * 6
    assert ask(checkers="openai,claude").consensus
