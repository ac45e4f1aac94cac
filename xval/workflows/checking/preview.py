"""Before a run: what it should cost, and exactly what would be sent to whom."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from xval.checkers.contract import CONTRACT
from xval.checkers.messages import Prompt
from xval.checkers.prices import total
from xval.checkers.quotes import QuoteFinder
from xval.checkers.roster import Checker
from xval.core.review import Usage
from xval.store import readings
from xval.workflows.checking.preparation import Prepared
from xval.workflows.engine.forecast import forecast, times
from xval.workflows.engine.judging import Judging
from xval.workflows.engine.packets import Packet, pack
from xval.workflows.engine.planning import Planner
from xval.workflows.engine.tasks import Task
from xval.workflows.workspace import Workspace

_MOST_SEARCHED = 100_000_000  # claims times characters: past a few seconds' search, a sample is planned
_SMALLEST_SAMPLE = 60
_RUN = 6  # neighbouring claims share passages, so they are sampled together


class Outgoing(NamedTuple):
    recipient: str
    prompt: Prompt


def estimate(workspace: Workspace, prepared: Prepared) -> Usage:
    """Of the requests that have no cached answer. It counts on no cache that is not sure, and on no repairs."""
    if all(checker.on_device for checker in prepared.checkers):
        return Usage()
    run = _Rehearsal(workspace, prepared)
    recalled = run.planner.recall(run.tasks)
    count = sum(map(len, recalled.open.values()))
    most = max(_SMALLEST_SAMPLE, _MOST_SEARCHED // sum(len(source.text) for source in prepared.sources))
    if (every := count // most) <= 1:
        return run.forecast([*recalled.ready, *run.planner.complete(recalled)])
    sample = {
        covered: [task for at, task in enumerate(tasks) if at // _RUN % every == 0]
        for covered, tasks in recalled.open.items()
    }
    sampled = run.forecast(run.planner.complete(replace(recalled, open=sample)))
    return total([run.forecast(recalled.ready), times(sampled, count / sum(map(len, sample.values())))])


def outgoing(workspace: Workspace, prepared: Prepared) -> Iterator[Outgoing]:
    """The run's first requests, made by the same code that makes them for the run."""
    run = _Rehearsal(workspace, prepared)
    recalled = run.planner.recall(run.tasks)
    planned = {task.id: task for task in [*recalled.ready, *run.planner.complete(recalled)]}
    for checker, packets in run.packets([planned[task.id] for task in run.tasks]):
        for packet in packets:
            yield Outgoing(
                checker.recipient, run.gateway.outgoing(packet.exchange(CONTRACT).request(packet.ids))
            )


class _Rehearsal:
    """A run up to its first request. It stores nothing."""

    def __init__(self, workspace: Workspace, prepared: Prepared) -> None:
        self.gateway = workspace.gateway("preview", prepared.mask_terms)
        renderer, previous = self.gateway.renderer, prepared.previous
        with workspace.database.read() as db:
            history = readings.source_history(db, previous.check_id, previous.id + 1) if previous else {}
        renderer.arrange(prepared.sources, list(history.values()))
        claims = [entry.claim for entry in prepared.entries]
        renderer.number_placeholders(prepared.sources, claims, prepared.draft.text if prepared.draft else "")
        finder = QuoteFinder(prepared.sources, renderer)
        # A new claim has no id until it is stored.
        self.tasks = [
            Task(e.id or -at, 0, e.claim, finder, cites=e.cites) for at, e in enumerate(prepared.entries, 1)
        ]
        self._judging = Judging(
            workspace, self.gateway, "preview", lambda _: None, batch=prepared.options.batch
        )
        self._remote = [checker for checker in prepared.checkers if not checker.on_device]
        self.planner = Planner(self._judging, prepared.checkers, finder, claims, history)

    def packets(self, tasks: Sequence[Task]) -> Iterator[tuple[Checker, list[Packet]]]:
        for checker in self._remote:
            keys = self._judging.keys(checker, tasks)
            yield (
                checker,
                pack(checker, keys, self._judging.cached(keys), CONTRACT, warm=not self._judging.batch),
            )

    def forecast(self, tasks: Sequence[Task]) -> Usage:
        cached, batch = self.planner.chooser.cached, self._judging.batch
        return total(
            [forecast(checker, packets, cached, batch=batch) for checker, packets in self.packets(tasks)]
        )
