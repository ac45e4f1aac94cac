import json

from tests.standin import Raw, review
from tests.standin_limits import DAILY_QUOTA
from xval.workflows.upkeep.doctor import diagnose
from xval.workflows.workspace import open_workspace


def diagnoses():
    return {one.subject: one for one in diagnose(open_workspace())}


def test_it_names_the_model_served_and_the_limits(standin, monkeypatch):
    monkeypatch.delenv("XVAL_GEMINI_PLAN")
    usual = standin.respond

    def respond(call):
        call.model += "-20270101"
        return Raw(json.dumps(usual(call)), headers={"anthropic-ratelimit-requests-limit": 50})

    standin.respond = respond
    found = diagnoses()
    assert found["claude"].ok and found["claude"].message.startswith(
        "claude-sonnet-5-20270101 checked a claim"
    )
    assert "Limits: 50 requests a minute." in found["claude"].message
    assert found["gemini"].ok and "set XVAL_GEMINI_PLAN" in found["gemini"].message


def test_an_answer_is_not_enough(standin):
    wrong = {"claude": review("supported", "It carries trains."), "openai": review("not_enough_information")}
    standin.judge = lambda call, claim: wrong[call.provider]
    standin.script["gemini"] = [DAILY_QUOTA]
    found = diagnoses()
    assert not any(found[name].ok for name in ("gemini", "claude", "openai"))
    assert "20 requests per day" in found["gemini"].message
    assert found["claude"].message.startswith("claude-sonnet-5 could not show")
    assert "plainly true" in found["openai"].message


def test_both_models_of_a_pair_are_tried(standin, monkeypatch):
    monkeypatch.setenv("XVAL_CHECKERS", "openai:one,openai:two")
    diagnoses()
    assert [call.model for call in standin.to("openai")] == ["one", "two"]
