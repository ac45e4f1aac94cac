"""The on-device checkers against a stock transformers pipeline, with the same models on the same passages.

xval's time includes choosing the passages. Loading is left out for both. The pipeline runs in float32,
which is its quickest on a processor without bfloat16, and is given the better of two batch sizes.
"""

import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest.mock import patch

import psutil
import torch

from tests.benchmarks.common import rows
from xval.checkers import ondevice
from xval.checkers.ondevice.entailment import Entailment
from xval.core.cases import Claim

SETS = ("scifact", "wice", "contractnli_full", "recorded")
CLAIMS_A_SET = 6


def sample(data):
    for name in SETS:
        for row in random.Random(1).sample(rows(data, name), CLAIMS_A_SET):
            yield row["source"], Claim(random.Random(row["id"]).choice(row["claims"])["claim"])


def run(model, cases):
    for source, claim in cases:
        list(ondevice.judge(model, [claim], [source], lambda message: None))


def time_xval(cases):
    """The seconds for both checkers side by side, and for each model the pairs it read, with its readings."""
    models, readings, read = list(ondevice.MODELS.values()), {}, Entailment.__call__

    def recorded(self, passage, claim):
        if chances := read(self, passage, claim):
            readings.setdefault(self, []).append((passage, claim, chances))
        return chances

    with patch.object(Entailment, "__call__", recorded):
        for model in models:
            run(model, [("The bridge is closed.", Claim("The bridge is open."))])
        for pairs in readings.values():
            pairs.clear()
        started = time.perf_counter()
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda job: run(job[0], [job[1]]), [(m, case) for case in cases for m in models]))
    return time.perf_counter() - started, dict(zip(models, readings.values(), strict=True))


def time_pipeline(model, readings):
    from transformers import pipeline

    classify = pipeline("text-classification", model.model_id, dtype=torch.float32, device="cpu")
    pairs = [{"text": passage, "text_pair": claim} for passage, claim, _ in readings]
    classify(pairs[0])
    seconds = []
    for batch_size in (1, 8):
        started = time.perf_counter()
        labels = [found["label"] for found in classify(pairs, batch_size=batch_size)]
        seconds.append(time.perf_counter() - started)
    ours = [("entailment", "neutral", "contradiction")[c.index(max(c))] for _, _, c in readings]
    same = sum(a == b for a, b in zip(labels, ours, strict=True))
    print(f"{model.name}: pipeline {seconds[0]:.1f} s singly, {seconds[1]:.1f} s in batches of 8")
    print(f"{model.name}: the same label on {same} of {len(pairs)} passages")
    return min(seconds)


def main(data):
    cases, threads = list(sample(data)), torch.get_num_threads()
    ours, readings = time_xval(cases)
    print(f"Memory with both models: {psutil.Process().memory_info().rss / 1e9:.2f} GB")
    torch.set_num_threads(threads)
    stock = sum(time_pipeline(model, pairs) for model, pairs in readings.items())
    print(f"xval: {len(cases) / ours:.2f} claims a second. Pipeline: {len(cases) / stock:.2f}")
    print(f"{stock / ours:.1f}x, on {len(cases)} claims and {threads} cores")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
