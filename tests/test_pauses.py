"""What no claim is to blame for pauses the run, and it goes on once that is mended."""

import json

import pytest

import xval
from tests.standin import Raw
from tests.standin_limits import DAILY_QUOTA, NO_CREDIT, openai
from tests.support import SOURCE, TRUE, decide, finished, numbered, run_cli, wait_until, workspace_of
from xval.checkers.watch import Watch
from xval.core.access.people import Person
from xval.core.errors import HaltedError
from xval.core.source import Source
from xval.core.verdicts import Queue
from xval.workflows.checking import check, resuming
from xval.workflows.checking.preparation import prepare
from xval.workflows.checking.submission import Submission
from xval.workflows.measuring.evaluate import Setup, plan_evaluation
from xval.workflows.reviewing.desk import queue_sizes
from xval.workflows.upkeep.preferences import save_key, save_settings
from xval.workflows.workspace import open_workspace

STORY = numbered(20)
TEXT = " ".join(STORY)
EDITOR = Person.named("Editor One")


def on_the_page(visit_keys, claims=STORY):
    workspace = open_workspace(EDITOR, visit_keys)
    return check.check(workspace, prepare(workspace, Submission([Source(TEXT)], claims)))


def failing(standin, provider, reply):
    """Returns what mends it."""
    usual = standin.respond
    standin.respond = lambda call: reply if call.provider == provider else usual(call)
    return lambda: setattr(standin, "respond", usual)


@pytest.mark.parametrize(
    ("provider", "reply", "words"),
    [
        ("gemini", DAILY_QUOTA, ". To go on sooner, raise the quota at aistudio.google.com"),
        ("claude", NO_CREDIT, "add credit or raise the limit at platform.claude.com"),
        ("openai", openai(429, "insufficient_quota", "Over the quota."), "platform.openai.com"),
        ("claude", Raw(status=401), "set ANTHROPIC_API_KEY"),
        ("claude", Raw(status=429, headers={"retry-after": 3600}), "takes no more requests"),
        ("gemini", Raw(status=503), "Gemini is not answering (HTTP 503"),
        ("claude", Raw(drop=True), "Claude is not answering"),
        ("gemini", Raw(status=404), "does not know the model gemini-3.8-flash"),
    ],
)
def test_it_is_said_once_and_nobody_is_sent_a_claim(standin, provider, reply, words):
    mend = failing(standin, provider, reply)
    checkers = f"{provider},{'gemini' if provider == 'claude' else 'claude'}"
    result = xval.check(TEXT, STORY, checkers=checkers)
    assert (result.gate, {claim.status for claim in result.claims}) == ("needs_review", {"pending"})
    assert len(result.notes) == 1 and words in result.notes[0]
    assert queue_sizes(open_workspace())[Queue.WAITING] == 0
    mend()
    assert xval.check(TEXT, STORY, checkers=checkers).gate == "pass"


def test_the_other_provider_is_not_paid_meanwhile(standin, monkeypatch):
    monkeypatch.setenv("XVAL_CLAUDE_CONCURRENCY", "1")
    ended = []
    monkeypatch.setattr(Watch, "finished", lambda watch, checker: ended.append(checker))

    def respond(call):
        if call.provider == "gemini":
            return DAILY_QUOTA
        wait_until(lambda: ended)  # Claude is still at its first request when Gemini has refused
        return usual(call)

    usual, standin.respond = standin.respond, respond
    for _ in range(3):
        assert xval.check(TEXT, STORY).claims[-1].status == "pending"
    assert len(standin.to("claude")) <= 1


def test_the_command_exits_3_with_the_claims_pending(standin, tmp_path):
    failing(standin, "gemini", DAILY_QUOTA)
    (tmp_path / "source.txt").write_text(SOURCE)
    done = run_cli("check", "--source-file", tmp_path / "source.txt", "--claim", TRUE, "--json")
    result = json.loads(done.stdout)
    assert (done.returncode, result["claims"][0]["status"]) == (3, "pending")
    assert "daily quota" in result["notes"][-1]


def test_a_request_that_fails_while_others_are_answered_is_no_outage(standin):
    standin.script["claude"] = [Raw(status=500)] * 4
    result = xval.check(TEXT, STORY)
    assert (result.gate, result.notes) == ("pass", [])
    errors = {attempt.error for claim in result.claims for attempt in claim.reviews[1].attempts}
    assert errors == {"server_error", None}


def test_a_request_that_fails_to_the_end_leaves_its_own_claims_pending(standin):
    usual = standin.respond
    standin.respond = lambda call: Raw(status=500) if STORY[-1] in call.claims else usual(call)
    result = xval.check(TEXT, STORY)
    assert {claim.status for claim in result.claims} == {"agreement", "pending"}
    assert len(result.notes) == 1 and queue_sizes(open_workspace())[Queue.WAITING] == 0


def test_a_check_goes_on_when_the_quota_is_renewed(standin, monkeypatch):
    mend = failing(standin, "gemini", DAILY_QUOTA)
    result = on_the_page({})
    mend()
    assert resuming.resume_mended() == []
    monkeypatch.setattr(resuming, "now", lambda: "2999-01-01")
    assert resuming.resume_mended() == [result.run_id]
    assert finished(result.run_id).gate == "pass"


@pytest.mark.parametrize("saved", [True, False])
def test_a_check_goes_on_with_a_new_key(standin, monkeypatch, saved):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    usual, visit = standin.respond, {"claude": "the-wrong-key"}
    standin.respond = lambda call: Raw(status=401) if call.key == "the-wrong-key" else usual(call)
    result = on_the_page(visit)
    visit.clear()
    assert resuming.resume_mended() == [], "there is no key to try"
    save_key(open_workspace(EDITOR), "claude", "the-right-key") if saved else visit.update(
        claude="the-right-key"
    )
    assert resuming.resume_mended() == [result.run_id]
    assert finished(result.run_id).gate == "pass"


def test_a_lowered_limit_stops_a_running_check_and_a_raised_one_resumes_it(standin, monkeypatch):
    monkeypatch.setenv("XVAL_CLAUDE_CONCURRENCY", "1")
    usual = standin.respond

    def respond(call):
        save_settings(workspace_of("Admin"), {"monthly_limit": 0})
        return usual(call)

    standin.respond = respond
    result = on_the_page({})
    assert "monthly limit of $0.00" in result.notes[-1] and len(standin.to("claude")) <= 1
    standin.respond = usual
    save_settings(workspace_of("Admin"), {"monthly_limit": 60})
    assert resuming.resume_mended() == [result.run_id]
    assert finished(result.run_id).gate == "pass"


def test_a_cancelled_check_and_a_commands_are_not_resumed_by_the_server(standin, monkeypatch):
    monkeypatch.setenv("XVAL_MONTHLY_LIMIT", "0")
    xval.check(SOURCE, [TRUE])
    check.cancel(open_workspace(), on_the_page({}).run_id)
    monkeypatch.delenv("XVAL_MONTHLY_LIMIT")
    assert resuming.resume_mended() == []


def test_a_colleague_without_a_key_resumes_with_the_makers(standin, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    mend = failing(standin, "claude", NO_CREDIT)
    result = on_the_page({"claude": "the-makers-key"})
    mend()
    check.resume(open_workspace(Person.named("Editor Two"), {}), result.run_id)
    assert finished(result.run_id).gate == "pass"
    assert {call.key for call in standin.to("claude")} == {"the-makers-key"}


def test_an_evaluation_stops_with_the_cause_and_goes_on_later(standin):
    decide("A", xval.check(SOURCE, [TRUE]).claims[0], "supported")
    mend = failing(standin, "claude", Raw(status=401))
    first = plan_evaluation(open_workspace(), Setup())
    with pytest.raises(HaltedError, match="did not accept the API key"):
        first.run()
    mend()
    assert plan_evaluation(open_workspace(), Setup()).id == first.id
