"""Google may read what is sent on Gemini's unpaid plan."""

import pytest

import xval
from tests.standin_limits import FREE_TIER
from tests.support import ALSO_TRUE, SOURCE, TRUE, numbered, stored_bytes
from tests.test_ask import play, said
from xval.checkers.roster import checker_named
from xval.core.access.people import Person
from xval.core.ask.models import AskOptions
from xval.core.checks import Options
from xval.core.errors import HaltedError, SetupError
from xval.core.source import Source
from xval.workflows.asking import ask
from xval.workflows.asking.setup import plan
from xval.workflows.checking import check
from xval.workflows.checking.preparation import prepare
from xval.workflows.checking.submission import Submission
from xval.workflows.plans import Word
from xval.workflows.workspace import open_workspace


@pytest.fixture(autouse=True)
def unsaid(standin, monkeypatch):
    monkeypatch.delenv("XVAL_GEMINI_PLAN")


def page(name="Editor One", **visit_keys):
    return open_workspace(Person.named(name), visit_keys)


def run(workspace, claims=(TRUE,), **options):
    return check.check(
        workspace, prepare(workspace, Submission([Source(SOURCE)], claims, options=Options(**options)))
    )


def say(workspace, *words):
    for word in words:
        workspace.plans.say(checker_named("gemini", workspace.settings, workspace.keys), word)


@pytest.mark.parametrize("words", [[], [Word.UNPAID], [Word.UNPAID, Word.AGREED, Word.WITHDRAWN]])
def test_a_page_sends_nothing_without_a_paid_plan_or_an_agreement(standin, words):
    say(page(), *words)
    assert run(page()).claims[0].status == run(page(), [ALSO_TRUE], batch=True).claims[0].status == "pending"
    play(standin, claude=said("Canberra"), gemini=said("Canberra"))
    with pytest.raises(HaltedError, match="Nothing is sent until"):
        ask.ask(page(), plan(page(), "Which city?", AskOptions(checkers="gemini,claude")))
    assert standin.calls == []


def test_the_plan_is_asked_once_for_each_key_which_is_not_stored(standin, monkeypatch, home):
    say(page(), Word.PAID)
    assert run(page("Editor Two")).gate == "pass"
    monkeypatch.setenv("GEMINI_API_KEY", "another-gemini-key")
    assert "whether the Gemini key is on a paid plan" in run(page(), [ALSO_TRUE]).notes[-1]
    assert b"gemini-test-key" not in stored_bytes(home)


def test_each_editor_agrees_for_their_own_texts(standin):
    say(page(), Word.UNPAID, Word.AGREED)
    assert run(page()).gate == "pass"
    assert run(page("Editor Two"), [ALSO_TRUE]).claims[0].status == "pending"


def test_an_unpaid_plan_gets_large_requests_from_the_start(standin):
    say(page(), Word.UNPAID, Word.AGREED)
    run(page(), numbered(60))
    assert [len(call.claims) for call in standin.to("gemini")] == [20, 20, 20]


@pytest.mark.parametrize("said_by", ["person", "environment", "nobody"])
def test_an_answer_that_shows_the_free_tier_overrides_what_was_said(standin, monkeypatch, said_by):
    if said_by == "person":
        say(page(), Word.PAID)
    elif said_by == "environment":
        monkeypatch.setenv("XVAL_GEMINI_PLAN", "paid")
    assert xval.check(SOURCE, [ALSO_TRUE]).gate == "pass", "a program is not held back by an unknown plan"
    standin.script["gemini"] = [FREE_TIER]
    for result in (xval.check(SOURCE, [TRUE]), xval.check(SOURCE, [TRUE]), run(page())):
        assert (
            result.claims[0].status == "pending" and "shows that the key is on the unpaid" in result.notes[-1]
        )
    assert len(standin.to("gemini")) == 2
    monkeypatch.setenv("XVAL_GEMINI_PLAN", "unpaid-agreed")
    assert xval.check(SOURCE, [TRUE]).gate == "pass"


def test_the_variable_speaks_only_for_the_key_in_the_environment(standin, monkeypatch):
    monkeypatch.setenv("XVAL_GEMINI_PLAN", "free")
    with pytest.raises(SetupError, match="paid or unpaid-agreed"):
        xval.check(SOURCE, [TRUE])
    monkeypatch.setenv("XVAL_GEMINI_PLAN", "paid")
    monkeypatch.delenv("GEMINI_API_KEY")
    assert run(page(gemini="an-editors-own-key")).claims[0].status == "pending"
    assert standin.calls == []
