"""Checkers that run on this computer: entailment models that pick passages, judge and quote."""

from xval.checkers.ondevice.judging import judge
from xval.checkers.ondevice.models import MODELS, Model, installed, reads, version

__all__ = ["MODELS", "Model", "installed", "judge", "reads", "version"]
