"""What the on-device checkers get right, through `xval.check` and `xval.check_draft`.

Thresholds are chosen on the even rows of each set, so the odd rows are the fairer test.
Name sets after the folder to run only those.
"""

import os
import sys
import tempfile
from collections import Counter
from pathlib import Path

import xval
from tests.benchmarks.common import rows

ENGLISH = ("slips", "figures", "scifact", "wice", "contractnli_full", "recorded")
KOREAN = "klue_nli_stitched"
DRAFTS = "ragtruth_summary"


def checked(row):
    result = xval.check(row["source"], [claim["claim"] for claim in row["claims"]])
    return zip(row["claims"], result.claims, strict=True)


def english(row):
    for labelled, claim in checked(row):
        cleared, refused = claim.final_verdict == "supported", claim.final_verdict not in (None, "supported")
        if labelled["label"] == "supported":
            yield "true claims cleared", cleared
            yield "true claims sent to revise", refused
        else:
            yield "false claims let through", cleared
            yield "false claims sent to revise", refused
        for review in claim.reviews:
            if review.evidence_quote:
                yield "quotes anchored", review.anchored


def korean(row):
    for labelled, claim in checked(row):
        review = next(review for review in claim.reviews if review.checker == "local-multilingual")
        yield "right, unsure verdicts included", review.verdict == labelled["label"]
        if not review.unsure:
            yield "right, when sure", review.verdict == labelled["label"]
        if labelled["label"] != "supported":
            yield (
                "false claims called supported, and sure",
                review.verdict == "supported" and not review.unsure,
            )


def draft(row):
    result = xval.check_draft(row["source"], row["draft"])
    marked = row["unsupported_spans"]
    flagged = [claim.draft_span for claim in result.claims if claim.final_verdict != "supported"]
    if marked:
        yield "flawed drafts that pass", result.gate == "pass"
        for start, end in marked:
            yield "marked spans in flagged sentences", any(s.start < end and start < s.end for s in flagged)
    else:
        yield "clean drafts sent to revise", result.gate == "revise"
        for claim in result.claims:
            yield "clean drafts' sentences cleared", claim.final_verdict == "supported"


def share(tally, kind):
    total = tally[kind, True] + tally[kind, False]
    return f"{tally[kind, True]} of {total} ({tally[kind, True] / max(1, total):.1%})"


def main(data, names=()):
    measures = {**dict.fromkeys(ENGLISH, english), DRAFTS: draft, KOREAN: korean}
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(XVAL_HOME=home, XVAL_CHECKERS="local-english,local-multilingual")
        for name in names or measures:
            halves = Counter(), Counter()
            for number, row in enumerate(rows(data, name)):
                halves[number % 2].update(measures[name](row))
            whole = halves[0] + halves[1]
            for kind in sorted({kind for kind, _ in whole}):
                even, odd = (share(half, kind) for half in halves)
                print(f"{name}, {kind}: {share(whole, kind)}; even rows {even}; odd rows {odd}", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
