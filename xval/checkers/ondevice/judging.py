"""Runs a model over a list of claims, on all of the processor's cores."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from xval.checkers.ondevice.answers import Examiner
from xval.checkers.ondevice.conclusions import Reader
from xval.checkers.ondevice.hub import model_folder
from xval.checkers.ondevice.library import Library
from xval.checkers.ondevice.models import SEARCH_MODEL_ID, Model, reads
from xval.checkers.ondevice.passages import Closeness, needs_meaning
from xval.checkers.ondevice.statements import statements
from xval.core.cases import Claim
from xval.core.notices import Code, Progress, notice
from xval.core.review import Review
from xval.core.verdicts import Failure

Loaded = TypeVar("Loaded")

_WORKERS = min(8, os.cpu_count() or 1)

# One claim to a core, shared by all checkers and runs: threads that split one claim wait for each other.
_pool = ThreadPoolExecutor(_WORKERS, "on-device")
_loaded: dict[str, Any] = {}
_loading: dict[str, threading.Lock] = {}


class _Unavailable(Exception):
    pass


def judge(
    model: Model, claims: Sequence[Claim], texts: Sequence[str], progress: Progress
) -> Iterator[tuple[int, Review]]:
    """Each claim's position and answer, as they become ready. No answer depends on the other claims."""
    library = Library([text for text in texts if reads(model, text)])
    reads_all = len(library.texts) == len(texts)
    groups: dict[bool, dict[int, Claim]] = {}
    for index, claim in enumerate(claims):
        if (library.texts or reads_all) and reads(model, claim.text):
            by_meaning = model.multilingual and any(needs_meaning(library, s.text) for s in statements(claim))
            groups.setdefault(by_meaning, {})[index] = claim
        else:
            yield index, Review(failure=Failure.LANGUAGE)
    for by_meaning, group in sorted(groups.items()):
        try:
            read = _load(model.model_id, _entailment, progress)
            closeness = _load(SEARCH_MODEL_ID, _closeness, progress) if by_meaning else None
        except _Unavailable as error:
            yield from ((i, Review(failure=Failure.UNAVAILABLE, failure_detail=str(error))) for i in group)
        else:
            yield from _answers(Examiner(model, read, library, closeness, reads_all), group)


def _answers(examiner: Examiner, claims: dict[int, Claim]) -> Iterator[tuple[int, Review]]:
    running: deque[tuple[int, Future[Review]]] = deque()
    for index, claim in claims.items():
        running.append((index, _submit(examiner.answer, claim)))
        if len(running) > 2 * _WORKERS:  # a short queue lets other runs take turns, and a stopped run stop
            done, future = running.popleft()
            yield done, future.result()
    for done, future in running:
        yield done, future.result()


def _submit(work: Callable[[Any], Loaded], argument: Any) -> Future[Loaded]:
    def on_one_core() -> Loaded:
        import torch

        torch.set_num_threads(1)
        return work(argument)

    return _pool.submit(on_one_core)


def _load(model_id: str, build: Callable[[Path], Loaded], progress: Progress) -> Loaded:
    """Once for the process. A failure is not kept, so the next run tries again."""
    with _loading.setdefault(model_id, threading.Lock()):
        if model_id not in _loaded:
            try:
                folder = model_folder(model_id, progress)
                progress(notice(Code.LOADING, model=model_id))
                _loaded[model_id] = _submit(build, folder).result()
            except Exception as error:  # the hub, the disk and the weights each fail in their own way
                raise _Unavailable(f"{model_id}: {' '.join(str(error).split())[:300]}") from error
        loaded: Loaded = _loaded[model_id]
        return loaded


def _entailment(folder: Path) -> Reader:
    from xval.checkers.ondevice.entailment import Entailment

    return Entailment(folder)


def _closeness(folder: Path) -> Closeness:
    from xval.checkers.ondevice.meaning import Meaning

    return Meaning(folder).closeness
