"""What the benchmarks share."""

import json
import os
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from tests.standin import StandIn


def rows(data, name):
    return [json.loads(line) for line in (data / f"{name}.jsonl").open(encoding="utf-8")]


@contextmanager
def simulated_providers():
    """A stand-in server and an empty database, for this process and its children."""
    server = StandIn()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(server.environment, XVAL_HOME=str(Path(folder) / "home"))
        try:
            yield server, Path(folder)
        finally:
            server.close()


def seconds(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def percentile(values, share):
    return sorted(values)[min(len(values) - 1, int(len(values) * share))]
