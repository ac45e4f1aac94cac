import os

import pytest
from hypothesis import settings

from tests.standin import StandIn, on_device_judge
from xval.checkers import gateway, ondevice, pace

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Each test has a database of its own, no keys, and no way to reach a live provider."""
    for name in list(os.environ):
        if name.startswith(("XVAL_", "GEMINI_", "GOOGLE_", "ANTHROPIC_", "CLAUDE_", "OPENAI_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("GOOGLE_GEMINI_BASE_URL", "closed://gemini")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", "closed://claude")
    monkeypatch.setenv("OPENAI_BASE_URL", "closed://openai")
    monkeypatch.setenv("XVAL_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("XVAL_SPOT_CHECK_RATE", "0")
    monkeypatch.setattr(gateway, "_FIRST_WAIT_SECONDS", 0.01)
    pace.paces.clear()  # a later stand-in may get the same port
    return tmp_path / "home"


@pytest.fixture
def standin(monkeypatch):
    """Gemini and Claude have keys, and the stand-in server answers for all three providers."""
    server = StandIn()
    for name, value in server.environment.items():
        monkeypatch.setenv(name, value)
    yield server
    server.close()


@pytest.fixture
def local(standin, monkeypatch):
    """The on-device models are simulated too."""
    monkeypatch.setattr(ondevice, "installed", lambda: True)
    monkeypatch.setattr(ondevice, "judge", on_device_judge)
