import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

import xval
from tests.support import SOURCE, TRUE, command, finished, numbered, run_cli
from xval.store import answers, spending
from xval.workflows.checking import check
from xval.workflows.workspace import open_workspace


def spent():
    with open_workspace().database.read() as db:
        return spending.this_month(db)


def test_parallel_runs_stay_inside_the_limit_and_the_rest_waits(standin, monkeypatch):
    monkeypatch.setenv("XVAL_MONTHLY_LIMIT", "0.15")
    standin.delay = lambda _: 0.05
    claims = numbered(120)
    with ThreadPoolExecutor(6) as pool:
        results = list(
            pool.map(lambda at: xval.check(" ".join(claims), claims[at : at + 20]), range(0, 120, 20))
        )
    assert 0.08 < spent().cost <= 0.15
    assert spent().cost == pytest.approx(sum(result.usage.cost for result in results))
    waiting = next(result for result in results if result.gate == "needs_review")
    assert "monthly limit of $0.15" in waiting.notes[-1] and "pending" in {
        claim.status for claim in waiting.claims
    }
    monkeypatch.setenv("XVAL_MONTHLY_LIMIT", "50")
    check.resume(open_workspace(), waiting.run_id)
    assert finished(waiting.run_id).gate == "pass"


def test_a_model_without_a_price_is_held_to_a_token_limit(standin, monkeypatch):
    result = xval.check(SOURCE, [TRUE], checkers="openai:house-model")
    assert (result.usage.cost, result.usage.cost_in_words) == (None, "unknown")
    assert spent().unpriced_tokens == result.usage.input_tokens + result.usage.output_tokens
    monkeypatch.setenv("XVAL_MONTHLY_TOKEN_LIMIT", "1000")
    assert "no known price" in xval.check(SOURCE, ["Another claim."], checkers="openai:house-model").notes[-1]
    assert len(standin.calls) == 1


def test_a_batch_costs_half_and_its_results_are_matched_by_id(standin):
    claims = numbered(12)
    source = " ".join(claims[::2])
    batched = xval.check(source, claims, batch=True)
    assert all(call.batch for call in standin.calls)
    assert [claim.final_verdict for claim in batched.claims] == ["supported", "contradicted"] * 6
    assert not batched.claims[0].reviews[0].cached
    assert batched.usage.cost == pytest.approx(xval.check(source + " ", claims).usage.cost / 2, rel=0.02)


def test_lost_batch_items_take_the_usual_path(standin):
    claims = numbered(12)
    standin.lost_in_batch = lambda call: claims[11] in call.claims
    assert xval.check(" ".join(claims), claims, batch=True).gate == "pass"
    assert sorted(call.claims for call in standin.calls if not call.batch) == [claims[6:], claims[6:]]


def test_a_batch_survives_a_restart(standin, tmp_path, monkeypatch):
    monkeypatch.setenv("XVAL_BATCH_POLL_SECONDS", "0.05")
    (tmp_path / "source.txt").write_text(SOURCE)
    arguments = ["check", "--source-file", tmp_path / "source.txt", "--claim", TRUE, "--batch"]
    standin.batches_end = False
    with subprocess.Popen(command(*arguments), stderr=subprocess.PIPE, text=True) as first:
        waits = (line for line in first.stderr if "Waiting for" in line)
        assert next(waits) and next(waits)
        first.kill()
    standin.batches_end = True
    assert run_cli(*arguments).returncode == 0
    assert len(standin.calls) == len(standin.batches) == 2


def test_a_batch_that_is_refused_does_not_run_at_full_price(standin):
    standin.batch_status = 400
    result = xval.check(SOURCE, [TRUE], batch=True)
    assert "did not take the batch (HTTP 400: No batches.)" in result.notes[-1]
    assert standin.calls == []
    standin.batch_status = 200
    assert xval.check(SOURCE, [TRUE], batch=True).gate == "pass"
    assert all(call.batch for call in standin.calls) and spent().cost < 0.01


@pytest.mark.parametrize("checker", ["gemini", "claude"])
def test_a_batch_is_found_again_after_a_stop_just_as_it_was_submitted(standin, monkeypatch, checker):
    with monkeypatch.context() as killed, pytest.raises(ZeroDivisionError):
        killed.setattr(answers, "rename_batch", lambda *_: 1 / 0)
        xval.check(SOURCE, [TRUE], batch=True, checkers=checker)
    assert (
        xval.check(SOURCE, [TRUE], batch=True, checkers=checker).claims[0].reviews[0].verdict == "supported"
    )
    assert len(standin.calls) == len(standin.batches) == 1


def test_what_did_not_fit_the_limit_goes_in_a_second_batch(standin, monkeypatch):
    monkeypatch.setenv("XVAL_MONTHLY_LIMIT", "0.08")
    claims = numbered(20)
    result = xval.check(" ".join(claims), claims, batch=True, checkers="claude")
    assert all(claim.reviews for claim in result.claims)
    assert len(standin.batches) > 1 and all(call.batch for call in standin.calls)
