"""Checkers that run on this computer: entailment models that pick passages, judge and quote."""

import os

from xval.checkers.ondevice.hub import is_here
from xval.checkers.ondevice.judging import judge
from xval.checkers.ondevice.models import MODELS, Model, installed, reads, version

__all__ = ["MODELS", "Model", "installed", "is_here", "judge", "reads", "version"]

# Both libraries report on their use unless this is set before they load.
os.environ.update(HF_HUB_DISABLE_TELEMETRY="1", ORT_DISABLE_TELEMETRY="1")
