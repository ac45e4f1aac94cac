"""Anchoring on generated quotes, on real models' quotes, and in a million characters."""

import random
import sys
import time
from collections import Counter
from pathlib import Path

from tests.benchmarks.common import rows
from xval import anchor


def main(data):
    tally = Counter()
    for case in rows(data, "quote_cases"):
        spans = [list(span) for span in anchor(case["quote"], case["source"]).spans] or None
        kind = "honest quotes at the right offsets" if case["spans"] else "altered quotes refused"
        tally[kind, spans == case["spans"]] += 1
    for row in rows(data, "recorded"):
        for claim in row["claims"]:
            for answer in claim["recorded"].values():
                if answer and answer["evidence_quote"]:
                    tally[
                        "real quotes anchored", anchor(answer["evidence_quote"], row["source"]).anchored
                    ] += 1
    for kind in dict.fromkeys(kind for kind, _ in tally):
        print(f"{kind}: {tally[kind, True]} of {tally[kind, True] + tally[kind, False]}")

    joined = "\n\n".join(
        row["source"] for name in ("klue_nli_stitched", "wice", "scifact") for row in rows(data, name)
    )
    for size in (100_000, 1_000_000):
        text = joined[:size]
        lines = random.Random(1).sample([line for line in text.splitlines() if 60 < len(line) < 300], 40)
        started = time.perf_counter()
        found = sum(anchor(line, text).anchored for line in lines)
        print(f"{found} of 40 quotes in {len(text):,} characters: {time.perf_counter() - started:.3f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
