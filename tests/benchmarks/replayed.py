"""Replays each set's recorded `answer` in both seats, through the SDKs, anchoring, the ledger and adjudication.

One model gave these answers, so this measures the code and not two models.
"""

import sys
from collections import Counter
from pathlib import Path

import xval
from tests.benchmarks.common import rows, simulated_providers
from tests.standin import review
from xval.core.cases import respaced


def tidy(text):
    return " ".join(text.split())


def replay(server, row):
    """A sentence that the set divided otherwise has no answer, and counts as not cleared."""
    answers = {tidy(claim["claim"]): claim["answer"] for claim in row["claims"]}
    server.judge = lambda _, claim: answers.get(tidy(claim)) or review("not_enough_information")
    server.calls.clear()


def claim_lists(server, data, name):
    tally = Counter()
    for row in rows(data, name):
        replay(server, row)
        result = xval.check(row["source"], [claim["claim"] for claim in row["claims"]])
        cleared = {tidy(claim.claim): claim.cleared for claim in result.claims}
        tally["repairs"] += sum(len(call.texts) > 2 for call in server.calls)
        for claim in row["claims"]:
            kinds = ["true claims"] if claim["label"] == "supported" else ["false claims", claim.get("kind")]
            tally.update((kind, cleared[tidy(claim["claim"])]) for kind in kinds if kind)
    for kind in dict.fromkeys(key[0] for key in tally if isinstance(key, tuple)):
        print(f"{name}, {kind} cleared: {tally[kind, True]} of {tally[kind, True] + tally[kind, False]}")
    print(f"{name}, repair requests: {tally['repairs']}")


def drafts(server, data):
    tally = Counter()
    for row in rows(data, "ragtruth_summary"):
        replay(server, row)
        result, marked = xval.check_draft(row["source"], row["draft"]), row["unsupported_spans"]
        known = {tidy(claim["claim"]): claim["answer"]["factual"] for claim in row["claims"]}
        tally.update(
            ("sentences without a recorded answer", claim.claim not in known) for claim in result.claims
        )
        if not marked:
            factual = [claim for claim in result.claims if known.get(claim.claim, True)]
            tally.update(("clean drafts' factual sentences cleared", claim.cleared) for claim in factual)
            continue
        tally["flawed drafts that pass", result.gate == "pass"] += 1
        disputed = [
            (claim.draft_span.start + start, claim.draft_span.start + end)
            for claim in result.claims
            for start, end in respaced(claim.disputed, claim.claim, row["draft"][slice(*claim.draft_span)])
        ]
        for start, end in marked:
            tally[
                "marked spans that disputed words overlap", any(a < end and start < b for a, b in disputed)
            ] += 1
    for kind in dict.fromkeys(kind for kind, _ in tally):
        print(f"ragtruth_summary, {kind}: {tally[kind, True]} of {tally[kind, True] + tally[kind, False]}")


def main(data):
    with simulated_providers() as (server, _):
        claim_lists(server, data, "figures")
        drafts(server, data)
        claim_lists(server, data, "recorded")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
