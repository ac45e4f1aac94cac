"""Runs a model over a list of claims, on all of the processor's cores."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING

from xval.checkers.ondevice.hub import model_folder
from xval.checkers.ondevice.models import Model, reads
from xval.checkers.ondevice.passages import Library
from xval.checkers.ondevice.verdict import answer
from xval.core.answer import Answer, Claim
from xval.core.verdicts import Failure

if TYPE_CHECKING:
    from xval.checkers.ondevice.entailment import Entailment

_WORKERS = min(8, os.cpu_count() or 1)


def _use_one_core() -> None:
    import torch

    torch.set_num_threads(1)


# One claim to a core, shared by all checkers and runs: threads that split one claim wait for each other.
_pool = ThreadPoolExecutor(_WORKERS, "on-device", initializer=_use_one_core)
_loaded: dict[str, "Entailment"] = {}
_loading: dict[str, threading.Lock] = {}


def judge(
    model: Model, claims: Sequence[Claim], texts: Sequence[str], progress: Callable[[str], None]
) -> Iterator[tuple[int, Answer]]:
    """Each claim's position and answer, as they become ready."""
    readable = [text for text in texts if reads(model, text)]
    wanted = []
    for index, claim in enumerate(claims):
        if readable and reads(model, claim.text):
            wanted.append(index)
        else:
            yield index, Answer(failure=Failure.LANGUAGE)
    if not wanted:
        return
    try:
        entailment = load(model.model_id, progress)
    except Exception as error:  # the hub, the disk and the weights each fail in their own way
        for index in wanted:
            yield (
                index,
                Answer(failure=Failure.UNAVAILABLE, failure_detail=f"{model.model_id}: {error}"[:300]),
            )
        return
    library = Library(readable)
    running: deque[tuple[int, Future[Answer]]] = deque()
    for index in wanted:
        running.append((index, _pool.submit(answer, model, entailment, library, claims[index])))
        if len(running) > _WORKERS:  # a short queue lets other runs take turns, and a stopped run stop
            done, future = running.popleft()
            yield done, future.result()
    for done, future in running:
        yield done, future.result()


def load(model_id: str, progress: Callable[[str], None]) -> "Entailment":
    with _loading.setdefault(model_id, threading.Lock()):
        if model_id not in _loaded:
            folder = model_folder(model_id, progress)
            progress(f"Loading the on-device model {model_id}")
            from xval.checkers.ondevice.entailment import Entailment

            _loaded[model_id] = _pool.submit(Entailment, folder).result()
        return _loaded[model_id]
