"""People decide at random. Quality must then equal a count from the exported log that uses none of xval's rules."""

import json
import random
from collections import Counter, defaultdict
from contextlib import suppress

import pytest

import xval
from tests.standin import review
from tests.support import act, current, decide, edit, numbered, undo, workspace_of
from xval.core.errors import NotAllowedError
from xval.core.history.log import Action
from xval.workflows.dataset import history
from xval.workflows.measuring.quality import measure
from xval.workflows.reviewing import deciding, undoing
from xval.workflows.reviewing.desk import Filter

VERDICTS = ["supported", "supported", "supported", "contradicted", "not_enough_information"]
EDITORS = ["Editor A", "Editor B", "Editor C"]


def work(chance, standin):
    claims = numbered(40)
    usual = {claim: chance.choice(VERDICTS) for claim in claims}
    other = {claim: chance.choice([usual[claim]] * 9 + VERDICTS) for claim in claims}
    doubt = {claim: chance.choice([""] * 5 + ["It may be another depot."]) for claim in claims}
    standin.judge = lambda call, claim: review(
        (usual if "claude" in call.model else other)[claim], claim, uncertainty=doubt[claim]
    )
    # The claims live through a version before anyone decides, and through another afterwards.
    source = " ".join(claims)
    result = edit("Expert", xval.check(source, claims), sources=[source, "A second source."])
    for _ in range(110):
        claim, name, roll = chance.choice(result.claims), chance.choice(EDITORS), chance.random()
        verdict = chance.choice([usual[claim.claim]] * 3 + VERDICTS)
        with suppress(NotAllowedError):
            if roll < 0.55:
                decide(name, claim, verdict)
                if chance.random() < 0.3:  # a second look, now that the verdicts are shown
                    decide(name, claim, chance.choice([verdict, usual[claim.claim]]))
            elif roll < 0.65:
                act(name, claim, Action.REFER)
            elif roll < 0.78:
                disputed = [
                    each for each in current(result).claims if {"disputed", "referred"} & set(each.reasons)
                ]
                decide("Expert", chance.choice([claim, *disputed]), verdict, as_expert=True)
            elif undoing.last_undoable(workspace_of(name)):
                undo(name)
    deciding.approve_in_bulk(
        workspace_of("Editor A"), deciding.agreed_cases(workspace_of("Editor A"), Filter())
    )
    return result, source


def counted(log):
    undone = {id for event in log if event["action"] == "undone" for id in event["lifts"]}
    steps = defaultdict(list)
    for event in log:
        if (
            event["step_id"]
            and event["step_id"] not in undone
            and event["action"] not in ("undone", "bulk_approval")
        ):
            steps[event["case_id"]].append(event)
    count = Counter()
    for claim in {event["claim_id"]: event for event in log if event["action"] == "checked"}.values():
        verdicts = [step for step in steps[claim["case_id"]] if step["verdict"]]
        rulings = [step["verdict"] for step in verdicts if step["action"] == "expert_ruling"]
        latest = {step["reviewer"]: step for step in verdicts if step["action"] != "expert_ruling"}
        votes = [step["verdict"] for step in sorted(latest.values(), key=lambda step: step["step_id"])]
        label = rulings[-1] if rulings else votes[0] if len(set(votes)) == 1 else None

        reasons = set(claim["reasons"]) | {"disputed" for _ in list(set(votes))[1:]}
        reasons |= {"referred" for step in steps[claim["case_id"]] if step["action"] == "referred"}
        count.update({"claims": 1, "needed": bool(reasons), "disagreed": len(set(claim["verdicts"])) > 1})
        for reason in reasons:
            count[reason, "claims"] += 1
            count[reason, "labelled"] += bool(label)
            count[reason, "overturned"] += label not in (None, *claim["verdicts"])
            count[reason, "rejected"] += label not in (None, "supported")
        if len(votes) > 1:
            count["reviewers", *votes[:2]] += 1
        for model, verdict in zip(claim["models"], claim["verdicts"], strict=True):
            count[model, label, verdict] += bool(label)
        if claim["spot_check"] and claim["status"] == "agreement":
            count["open spot checks"] += not label
            kinds = {"spot": True, "cleared": claim["verdicts"][0] == "supported"}
            kinds["blind"] = bool(verdicts) and verdicts[0]["blind"]
            for kind in filter(kinds.get, kinds) if label else ():
                count.update({(kind, "read"): 1, (kind, "wrong"): label != claim["verdicts"][0]})
    return +count


def shown(quality):
    count = Counter(dict(zip(("needed", "claims"), quality.needed_a_person, strict=True)))
    count.update(
        {
            "disagreed": quality.by_reason["models_disagree"].claims,
            "open spot checks": quality.open_spot_checks,
        }
    )
    for reason, outcomes in quality.by_reason.items():
        count[reason, "claims"], count[reason, "overturned"] = outcomes.claims, outcomes.overturned.hits
        count[reason, "rejected"], count[reason, "labelled"] = outcomes.rejected
    count.update({("reviewers", *votes): cases for votes, cases in quality.reviewers.items()})
    for model, confusion in quality.confusion.items():
        count.update({(model, *pair): cases for pair, cases in confusion.items()})
    rates = {
        "spot": quality.wrong_agreements,
        "blind": quality.wrong_agreements_blind,
        "cleared": quality.wrongly_cleared,
    }
    for kind, rate in rates.items():
        count[kind, "wrong"], count[kind, "read"] = rate
    return +count


@pytest.mark.parametrize("seed", range(3))
def test_quality_equals_an_independent_count_from_the_exported_log(standin, monkeypatch, seed):
    monkeypatch.setenv("XVAL_SPOT_CHECK_RATE", "0.5")
    monkeypatch.setattr("xval.store.cases.random", random.Random(seed))
    result, source = work(random.Random(seed), standin)
    log = list(map(json.loads, history.export_lines(workspace_of("Expert"), False, ".jsonl")))
    expected = counted(log)
    assert shown(measure(workspace_of("Expert"))) == expected
    assert {"undone", "referred", "expert_ruling", "bulk_approval"} <= {event["action"] for event in log}
    assert expected["disputed", "claims"] and 0 < expected["spot", "wrong"] < expected["spot", "read"]

    edit("Expert", result, sources=[source, "A second source.", "A third source."])
    later = shown(measure(workspace_of("Expert")))
    lasting = [key for key in expected if key == "claims" or key[0] in ("spot", "cleared", "claude-sonnet-5")]
    assert [later[key] for key in lasting] == [expected[key] for key in lasting]
