"""Gets the on-device models ready while the editor is still at the form."""

import threading
from collections.abc import Sequence
from functools import partial

from xval.checkers import ondevice
from xval.checkers.roster import Checker
from xval.core.cases import Claim
from xval.core.notices import Code, Notice, notice
from xval.workflows.threads import in_background

_SAMPLE = "The bridge is open."

_begun: dict[str, threading.Lock] = {}
_news: dict[str, Notice] = {}  # of the models that are being made ready


def warm_up(checkers: Sequence[Checker], claims: Sequence[str]) -> None:
    """Loads the models that are on this computer, and downloads those that can read one of the claims.

    Each is tried once. After a failure the run itself tries again, and names the cause.
    """
    for model in (checker.local_model for checker in checkers if checker.on_device):
        wanted = any(ondevice.reads(model, claim) for claim in claims) or ondevice.is_here(model.model_id)
        if wanted and _begun.setdefault(model.model_id, threading.Lock()).acquire(blocking=False):
            _news[model.model_id] = notice(Code.LOADING, model=model.model_id)
            in_background(partial(_read_a_sample, model))


def to_download(checkers: Sequence[Checker]) -> list[Checker]:
    return [checker for checker in checkers if checker.on_device and not ondevice.is_here(checker.model)]


def is_under_way() -> bool:
    return bool(_news)


def downloads() -> list[Notice]:
    """How far the download that is under way has come."""
    return [news for news in list(_news.values()) if "done" in news.values]


def _read_a_sample(model: ondevice.Model) -> None:
    try:
        list(ondevice.judge(model, [Claim(_SAMPLE)], [_SAMPLE], partial(_news.__setitem__, model.model_id)))
    finally:
        _news.pop(model.model_id, None)
