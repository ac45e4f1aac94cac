"""Replays real answers of Claude and Gemini through the SDKs, anchoring, the guards and adjudication."""

import sys
from collections import Counter
from pathlib import Path

import xval
from tests.benchmarks.common import rows, simulated_providers
from tests.standin import review


def main(data):
    cleared, total, answers = Counter(), Counter(), {}

    def judge(call, _):
        answer = answers[call.provider]
        return answer and review(answer["verdict"], answer["evidence_quote"])

    with simulated_providers() as (server, _):
        server.judge = judge
        for row in rows(data, "recorded"):
            for claim in row["claims"]:
                answers.update(claim["recorded"])
                true = claim["label"] == "supported"
                total[true] += 1
                cleared[true] += xval.check(row["source"], [claim["claim"]]).gate == "pass"
    print(f"true claims cleared: {cleared[True]} of {total[True]}")
    print(f"false claims let through: {cleared[False]} of {total[False]}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
