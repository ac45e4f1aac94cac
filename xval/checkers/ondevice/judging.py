"""Runs a model over a list of claims, on all of the processor's cores."""

import os
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from xval.checkers.ondevice import loading
from xval.checkers.ondevice.answers import Examiner
from xval.checkers.ondevice.library import Library
from xval.checkers.ondevice.models import Model, reads
from xval.checkers.ondevice.passages import needs_meaning
from xval.checkers.ondevice.statements import statements
from xval.core.cases import Claim
from xval.core.notices import Progress
from xval.core.review import Review
from xval.core.verdicts import Failure

_WORKERS = min(8, os.cpu_count() or 1)

# One claim to a core, shared by all checkers and runs: threads that split one claim wait for each other.
_pool = ThreadPoolExecutor(_WORKERS, "on-device")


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
            read = loading.reader(model.model_id, progress)
            closeness = loading.closeness(progress) if by_meaning else None
        except loading.NotLoadedError as error:
            yield from ((i, Review(failure=Failure.UNAVAILABLE, failure_detail=str(error))) for i in group)
        else:
            yield from _answers(Examiner(model, read, library, closeness, reads_all), group)


def _answers(examiner: Examiner, claims: dict[int, Claim]) -> Iterator[tuple[int, Review]]:
    running: deque[tuple[int, Future[Review]]] = deque()
    for index, claim in claims.items():
        running.append((index, _pool.submit(examiner.answer, claim)))
        if len(running) > 2 * _WORKERS:  # a short queue lets other runs take turns, and a stopped run stop
            done, future = running.popleft()
            yield done, future.result()
    for done, future in running:
        yield done, future.result()
