import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from tests.model_hub import ModelHub
from tests.support import wait_until
from xval.checkers import ondevice
from xval.checkers.ondevice import hub, loading
from xval.core.evidence import remarks
from xval.core.evidence.remarks import Doubt

pytestmark = pytest.mark.skipif(not ondevice.installed(), reason="the on-device extra is not installed")

# Each waits, when it is told that its download begins, until the other's has begun too.
FETCH_BOTH = """
import sys, threading
from concurrent.futures import ThreadPoolExecutor
from xval.checkers.ondevice.hub import model_folder
both = threading.Barrier(2)
def tell(news):
    both.wait() if news.code == "download" else sys.stdout.write(f"{news}\\n")
list(ThreadPoolExecutor(2).map(lambda name: model_folder(name, tell), ["a/large", "a/small"]))
"""


def test_models_download_once_smallest_first_with_progress_and_no_telemetry(tmp_path):
    server = ModelHub(lambda path: 60 if "large" in path else 30)
    server.release.set()
    environment = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    environment |= {"HF_ENDPOINT": server.url, "HF_HOME": str(tmp_path)}

    def fetch():
        return subprocess.check_output([sys.executable, "-c", FETCH_BOTH], env=environment, text=True)

    told, asked = fetch(), len(server.requests)
    assert (fetch(), len(server.requests)) == ("", asked)
    server.shutdown()
    assert told.index("a/small: 30 MB of 30 MB. About") < told.index("a/large: 10 MB of 60 MB. About")
    assert all("/resolve/" in path and "torch" not in agent for _, path, agent in server.requests)


def test_progress_only_moves_forward_and_its_estimate_covers_the_models_that_wait(monkeypatch):
    clock, told = SimpleNamespace(now=0), []
    monkeypatch.setattr(hub, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(hub, "_wanted_mb", {"a/b": 100, "a/next": 200})
    bar = hub._bar("a/b", 100, told.append)
    received, written = bar(total=100e6, initial=20e6), bar(total=100e6)
    clock.now = 20
    received.update(20e6)
    written.update(20e6)
    clock.now = 21
    received.update(64e6)
    written.update(80e6)
    assert [str(message).split(": ")[1] for message in told] == [
        "40 MB of 100 MB. About 5 min left in all.",
        "100 MB of 100 MB. About 50 s left in all.",
    ]


def test_a_run_that_joins_a_load_is_told_of_it_and_loads_nothing_again(tmp_path):
    built, go_on, first, second = [], threading.Event(), [], []
    model = loading._Model(str(tmp_path), lambda folder: built.append(folder) or go_on.wait(120))
    with ThreadPoolExecutor() as pool:
        for told in (first, second):
            pool.submit(model.get, told.append)
            wait_until(lambda told=told: told and built)
        go_on.set()
    assert built == [tmp_path]
    assert [news.code for news in first] == [news.code for news in second] == ["loading", "loaded"]


def test_a_stored_remark_is_shown_in_the_readers_language_and_a_models_own_as_it_is():
    korean = remarks.worded(Doubt.NAME, "ko")
    assert "이름" in korean and remarks.in_readers_language(korean) == Doubt.NAME
    assert remarks.in_readers_language("{없음}") == "{없음}"
