import csv
import json
import re
import sqlite3
import threading
from pathlib import Path

import pytest

from tests.ask_support import FACT, SUMS, play, prefers, said
from tests.standin import Raw
from tests.standin_limits import Clock, gemini_limit
from tests.support import run_cli, wait_until, workspace_of
from xval.core.ask.drafting import as_draft
from xval.core.ask.models import AskOptions, Choice
from xval.core.errors import HaltedError, InputError, NotAllowedError, SetupError, StoreError
from xval.workflows.asking import ask as asking
from xval.workflows.asking import decisions as ask_decisions
from xval.workflows.asking.setup import plan
from xval.workflows.upkeep import deleting
from xval.workflows.workspace import open_workspace


@pytest.fixture(autouse=True)
def gpt_and_claude(standin, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "openai-test-key")
    monkeypatch.delenv("GEMINI_API_KEY")


def planned(question=FACT, **options):
    return plan(open_workspace(), question, AskOptions(**options))


def ask(question=FACT, **options):
    return asking.ask(open_workspace(), planned(question, **options))


def always(**opinion):
    return lambda call: {"rationale": "So it is.", "equivalent": False, "winner": "neither", **opinion}


def test_pairs_in_two_notations_agree_in_two_requests(standin):
    play(standin, openai=said("(1,4), (2,3)", "By listing."), claude=said("3 + 2 and 4 + 1", "By listing."))
    done = run_cli("ask", SUMS, "--json")
    result = json.loads(done.stdout)
    assert (done.returncode, result["consensus"], result["decided_by"]) == (0, True, "canonical_match")
    assert result["answer"] == "(1,4), (2,3)"
    assert [(one["checker"], one["score"]) for one in result["answers"]] == [("openai", 1), ("claude", 1)]
    assert len(standin.calls) == result["usage"]["requests"] == 2


def test_both_models_are_asked_the_same_at_once(standin):
    both_arrived = threading.Barrier(2, timeout=20)
    standin.respond = lambda call: (both_arrived.wait(), said("Canberra"))[1]
    assert ask().consensus
    assert len({(call.system, *call.texts) for call in standin.calls}) == 1


def test_equivalent_answers_show_the_better_scored(standin):
    blogs = "https://a.tistory.com/1 https://b.tistory.com/2 2024-05-01"
    play(standin, always(equivalent=True), openai=said("Canberra, ACT", blogs), claude=said("Canberra"))
    result = ask()
    assert (result.consensus, result.decided_by, result.answer) == (True, "judge_equivalent", "Canberra")


def test_the_judge_sees_unnamed_answers_in_both_orders_and_only_recommends(standin):
    play(standin, prefers("Canberra"), openai=said("Sydney", confidence=1), claude=said("Canberra"))
    result = ask()
    assert (result.consensus, result.tier, result.answer) == (False, "recommendation", "Canberra")
    judged = standin.calls[2:]
    assert sorted(call.data["first"]["answer"] for call in judged) == ["Canberra", "Sydney"]
    assert not any(re.search("gpt|claude|openai|confidence", call.texts[0], re.I) for call in judged)


@pytest.mark.parametrize("judge", [always(winner="first"), always(), lambda call: Raw(status=400)])
def test_a_judge_that_favours_a_position_abstains_or_fails_decides_nothing(standin, judge):
    play(standin, judge, openai=said("Sydney", confidence=0.4), claude=said("Canberra"))
    result = ask()
    assert (result.tier, result.decided_by, result.answer) == ("weak", "confidence", "Canberra")
    assert "judge" in str(result.notes[0])


def test_wrong_sums_lose_on_score_and_are_never_a_consensus(standin):
    play(
        standin,
        always(equivalent=True),
        openai=said("(1,4), (2,4)", confidence=1),
        claude=said("(1,4), (2,3)"),
    )
    result = ask(SUMS)
    assert (result.consensus, result.decided_by, result.chosen) == (False, "verifier_score", 1)
    play(standin, openai=said("(2,4)"), claude=said("4 + 2"))
    assert not ask(SUMS).consensus


def test_remarks_are_stored_as_codes_and_given_to_programs_as_sentences(standin, home):
    standin.respond = lambda _: said("Canberra", "It is the capital.")
    done = run_cli("ask", "What is the capital of Australia?", "--json")
    assert "failed Citations" in json.loads(done.stdout)["notes"][1]
    (stored,) = sqlite3.connect(home / "xval.db").execute("SELECT result FROM questions").fetchone()
    assert '"failed_verifier"' in stored and not [
        w for w in ("consensus.", "needed", "checked") if w in stored
    ]


def test_missing_citations_are_asked_for_with_the_exact_shortfall(standin):
    play(standin, openai=said("Canberra"), claude=said("Canberra"))
    standin.script["claude"] = [said("Canberra", "https://example.org/act, as of 2024-05-01.")]
    result = ask()
    assert result.consensus
    assert [len(one.rounds) for one in result.answers] == [1, 2]
    assert standin.to("claude")[1].data["shortfall"] == ["At least 2 different links are needed; found 1."]


def test_citations_are_asked_for_only_once(standin):
    play(standin, openai=said("Canberra", "I recall."), claude=said("Canberra", "I recall."))
    assert (ask().tier, len(standin.calls)) == ("weak", 4)


@pytest.mark.parametrize(
    ("reply", "failure"),
    [(Raw(status=401), "authentication"), (Raw(stop="refusal"), "refusal"), ("not JSON", "invalid_reply")],
)
def test_one_answer_is_no_consensus(standin, reply, failure):
    play(standin, openai=reply, claude=said("Canberra"))
    result = ask()
    assert (result.consensus, result.decided_by, result.answer) == (False, "only_answer", "Canberra")
    assert result.answers[0].failure == failure
    play(standin, openai=reply, claude=reply)
    assert (ask().tier, ask().answer) == ("no_answer", None)


def test_an_invalid_reply_is_repaired(standin):
    play(standin, openai=said("Canberra"), claude=said("Canberra"))
    standin.script["openai"] = [Raw(status=500), said("Canberra", confidence=90)]
    result = ask()
    assert result.consensus
    assert [one.error for one in result.answers[0].rounds[0].attempts] == [
        "server_error",
        "invalid_reply",
        None,
    ]
    assert "must be from 0 to 1" in standin.to("openai")[2].texts[0]


def test_no_round_carries_personal_data_and_answers_are_unmasked(standin):
    play(
        standin, always(rationale="[NAME_1] it is."), openai=said("[PHONE_1]", "[NAME_1]"), claude=said("No")
    )
    standin.script["openai"] = ["[PHONE_1]?"]
    result = ask("김철수의 번호 010-1234-5678은 맞나?", mask_terms=["김철수"])
    assert len(standin.calls) == 6  # two answers, a repair, a second round, and the judge twice
    assert not any(re.search(r"김철수|1234-5678|TEXT_", "".join(call.texts)) for call in standin.calls)
    assert (result.answers[0].answer, result.opinions[0].rationale) == ("010-1234-5678", "김철수 it is.")


@pytest.mark.parametrize(
    ("keys", "options", "names"),
    [
        ("OPENAI ANTHROPIC", {}, "openai claude openai"),
        ("OPENAI ANTHROPIC GEMINI", {}, "openai claude gemini"),
        ("ANTHROPIC GEMINI", {}, "claude gemini claude"),
        ("OPENAI ANTHROPIC GEMINI", {"checkers": "gemini,claude"}, "gemini claude gemini"),
        ("ANTHROPIC", {"checkers": "openai:a,openai:b", "judge": "claude"}, "openai openai claude"),
    ],
)
def test_who_answers_and_who_judges(standin, monkeypatch, keys, options, names):
    for provider in ("OPENAI", "ANTHROPIC", "GEMINI"):
        monkeypatch.setenv(f"{provider}_API_KEY", "a-test-key" if provider in keys else "")
    standin.respond = lambda call: always()(call) if "first" in call.data else said(call.model)
    result = ask(**options)
    assert " ".join(one.checker for one in [*result.answers, result.opinions[0]]) == names
    assert not any(one.failure for one in [*result.answers, *result.opinions])


def test_with_one_model_it_says_what_it_needs(monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    monkeypatch.delenv("OPENAI_BASE_URL")
    with pytest.raises(SetupError, match=r"needs two models.*only claude.*OPENAI_API_KEY"):
        planned()


@pytest.mark.parametrize(
    "bad",
    [
        *({"question": " "}, {"question": "x" * 2001}, {"pattern": "("}, {"checkers": "claude"}),
        *({"checkers": "claude,claude"}, {"checkers": "claude,local-english"}, {"judge": "nobody"}),
    ],
)
def test_bad_input_is_refused(bad):
    with pytest.raises(InputError):
        planned(**bad)


def test_domain_weights_come_from_the_settings(standin, monkeypatch):
    play(standin, openai=said("Canberra"), claude=said("Canberra"))
    monkeypatch.setenv("XVAL_CITATION_DOMAINS", "example.org=0, abs.gov.au = 0.5")
    assert ask().answers[0].findings[0].score == pytest.approx(0.85)
    monkeypatch.setenv("XVAL_CITATION_DOMAINS", "example.org=7")
    with pytest.raises(SetupError, match="from 0 to 1"):
        planned()


def test_the_documented_verifier_works(standin, home):
    manual = (Path(__file__).parents[1] / "docs" / "ask.md").read_text(encoding="utf-8")
    (home / "verifiers").mkdir(parents=True)
    (home / "verifiers" / "plausible_year.py").write_text(re.search("```python\n(.*?)```", manual, re.S)[1])
    for year, ok in [("1974", True), ("9974", False)]:
        play(standin, openai=said(year), claude=said(year))
        result = ask("In what year did the Seoul subway open?")
        last = result.answers[0].findings[-1]
        assert (last.verifier, last.ok, last.evidence, result.consensus) == ("Plausible year", ok, [year], ok)

    (home / "verifiers" / "broken.py").write_text("def (")
    with pytest.raises(SetupError, match=r"broken\.py could not be loaded"):
        planned()


def test_the_limit_stops_a_question_which_goes_on_without_paying_twice(standin, monkeypatch):
    play(standin, prefers("Canberra"), openai=said("Sydney"), claude=said("Canberra"))
    monkeypatch.setenv("XVAL_MONTHLY_TOKEN_LIMIT", "0")  # only the judge has no known price
    with pytest.raises(HaltedError):
        ask(judge="openai:unpriced")
    workspace = open_workspace()
    (waiting,) = asking.listing(workspace, True, 0, 10)
    assert "monthly limit" in str(asking.show(workspace, waiting.id).stopped)
    assert (len(standin.calls), asking.under_way(workspace, waiting.id)) == (2, False)

    monkeypatch.delenv("XVAL_MONTHLY_TOKEN_LIMIT")
    asking.resume(open_workspace(), waiting.id)
    wait_until(lambda: not asking.under_way(workspace, waiting.id))
    assert (asking.show(workspace, waiting.id).result.answer, len(standin.calls)) == ("Canberra", 4)


def test_decisions_are_appended_and_exported(standin, tmp_path):
    play(standin, prefers("Canberra"), openai=said("=Sydney"), claude=said("Canberra"))
    first, editor = ask(), workspace_of("Editor")

    def decide(choice, **details):
        ask_decisions.decide(editor, asking.show(editor, first.id).result, choice, **details)
        return asking.count(editor, waiting=True)

    with pytest.raises(NotAllowedError):
        ask_decisions.decide(open_workspace(), first, Choice.REJECTED)
    with pytest.raises(InputError, match="empty"):
        decide(Choice.WROTE, own=" ")
    waiting = [decide(Choice.PICKED, picked=0), decide(Choice.REOPENED), decide(Choice.WROTE, own="캔버라")]
    assert waiting == [0, 1, 0]
    with pytest.raises(InputError, match="decided meanwhile"):
        ask_decisions.decide(workspace_of("Other"), first, Choice.REJECTED)
    for sql in ("UPDATE question_decisions SET note = 'x'", "DELETE FROM question_decisions"):
        with pytest.raises(StoreError, match="append-only"), editor.database.write() as db:
            db.execute(sql)

    for name in ("a.csv", "a.jsonl"):
        assert "3 decisions" in run_cli("export", tmp_path / name, "--answers").stdout
    rows = csv.DictReader((tmp_path / "a.csv").read_text(encoding="utf-8-sig").splitlines())
    assert [(row["choice"], row["answer"], row["current"]) for row in rows] == [
        ("picked", "'=Sydney", "false"),
        ("reopened", "", "false"),
        ("wrote", "캔버라", "true"),
    ]
    record = json.loads((tmp_path / "a.jsonl").read_bytes().splitlines()[0])
    assert (record["answer"], record["picked_checker"], record["reviewer"]) == ("=Sydney", "openai", "Editor")

    deleting.delete_questions(editor, [first.id])
    assert ask_decisions.count(editor) == 0
    assert b"Australia" not in editor.database.path.read_bytes()


def test_the_command_explains_itself_and_a_dry_run_sends_nothing(standin):
    play(standin, prefers("Canberra"), openai=said("Sydney"), claude=said("Canberra"))
    assert "Is [EMAIL_1] real?" in run_cli("ask", "Is a@example.org real?", "--dry-run").stdout
    assert not standin.calls
    printed = run_cli("ask", FACT).stdout
    assert printed.startswith("[Recommendation only] Canberra")
    assert "Nothing here was checked against a source" in printed


def finished(id):
    wait_until(lambda: not asking.under_way(open_workspace(), id))
    return asking.show(open_workspace(), id).result


def test_trying_again_asks_only_the_model_that_failed(standin):
    play(standin, openai=said("Canberra"), claude=Raw(status=401))
    first = ask()
    assert first.can_be_completed
    play(standin, claude=said("Canberra"))
    asking.resume(open_workspace(), first.id)
    assert finished(first.id).consensus
    assert [call.provider for call in standin.calls].count("openai") == 1
    with pytest.raises(InputError, match="asked again meanwhile"):
        ask_decisions.decide(workspace_of("Editor One"), first, Choice.REJECTED)


def test_a_decision_stands_above_the_models_and_outlasts_a_retry(standin):
    play(standin, openai=said("Sydney"), claude=Raw(status=401))
    first = ask()
    ask_decisions.decide(workspace_of("Editor One"), first, Choice.WROTE, own="Canberra")
    play(standin, openai=said("Perth"), claude=said("Perth"))
    asking.resume(open_workspace(), first.id)
    assert (finished(first.id).answer, finished(first.id).standing_answer) == ("Sydney", "Canberra")
    assert finished(asking.ask_again(open_workspace(), first.id)).answer == "Perth"
    settled = asking.listing(open_workspace(), False, 0, 10)
    assert [one.result.standing_answer for one in settled] == ["Perth", "Canberra"]


@pytest.mark.parametrize(
    ("question", "asked"),
    [
        ("When did it open? Answer with the year only. Cite two sources.", "When did it open"),
        ("I am writing on ferries.\nWhen did it open?\nKeep it short!", "When did it open"),
        ("In one word, when did it open (answer as YYYY)?", "when did it open"),
        ("Answer briefly: when did it open? Can you cite sources?", "when did it open"),
        ("Name the year it opened. Do not guess.", "Name the year it opened"),
        ("When did it open? Who built it?", "When did it open; Who built it"),
        ("When did Bern, Switzerland (the city) open it?", "When did Bern, Switzerland (the city) open it"),
        ("Use of the tunnel began when?", "Use of the tunnel began when"),
        (
            "서울 지하철은 언제 개통했나요? 연도만 답하세요. 출처를 밝혀 주세요.",
            "서울 지하철은 언제 개통했나요",
        ),
        ("개통 연도를 알려 주세요. 숫자로만 답해 주세요.", "개통 연도를 알려 주세요"),
    ],
)
def test_the_draft_of_an_answer_holds_the_question_and_none_of_its_instructions(question, asked):
    assert as_draft(question, "1974") == f"{asked} — 1974"


def test_the_pace_is_shown_while_a_question_waits(standin, monkeypatch):
    Clock(monkeypatch)
    play(standin, openai=said("Canberra"), claude=said("Canberra"))
    standin.script["claude"] = [gemini_limit("5 requests per minute", "30s")]
    usual, shown = standin.respond, []
    standin.respond = lambda call: shown.append(str(asking.show(open_workspace(), 1).stopped)) or usual(call)
    assert ask().consensus
    assert "Claude allows 5 requests a minute: about a minute left." in shown
