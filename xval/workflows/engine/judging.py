"""Gets one checker's review of each task: from the cache, from a batch, or by asking now."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from xval.checkers import ondevice
from xval.checkers.contract import CONTRACT
from xval.checkers.gateway import Gateway
from xval.checkers.messages import Problem
from xval.checkers.repair import Outcome, obtain
from xval.checkers.roster import Checker
from xval.core.citation_guard import rests_on
from xval.core.clock import now
from xval.core.notices import Progress
from xval.core.review import Attempt, Review
from xval.core.verdicts import Verdict
from xval.store import answers
from xval.workflows.engine.batches import Batches
from xval.workflows.engine.packets import Packet, answer_keys, pack, version_of
from xval.workflows.engine.reviews import as_given, review_of
from xval.workflows.engine.tasks import Task
from xval.workflows.threads import in_parallel
from xval.workflows.workspace import Workspace

Deliver = Callable[[dict[Task, Review]], None]


@dataclass(frozen=True)
class Judging:
    workspace: Workspace
    gateway: Gateway
    purpose: str
    report: Progress
    contract: str = CONTRACT
    afresh: bool = False  # share no cached answers with any other purpose
    batch: bool = False

    def keys(self, checker: Checker, tasks: Sequence[Task]) -> dict[Task, list[str]]:
        return answer_keys(
            checker, tasks, self.gateway.renderer, self.contract, self.purpose if self.afresh else ""
        )

    def cached(self, keys: dict[Task, list[str]]) -> dict[str, Review]:
        with self.workspace.database.read() as db:
            return answers.find(db, (key for task_keys in keys.values() for key in task_keys), self.purpose)

    def run(self, checker: Checker, tasks: Sequence[Task], deliver: Deliver) -> None:
        """Each review is delivered as soon as it is complete, from any thread."""
        keys = self.keys(checker, tasks)
        if self.batch and not checker.on_device:
            batches = Batches(self.workspace, self.gateway, self.purpose, checker, self.contract)
            batches.fill_cache(keys, self.cached(keys), self.report)

        known, version, lock = self.cached(keys), version_of(checker, self.contract), threading.Lock()
        waiting = defaultdict(list)
        for task, task_keys in keys.items():
            for key in task_keys:
                waiting[key].append(task)

        def arrived(new: dict[str, Review]) -> None:
            # One at a time: each busy thread takes its share of the interpreter from the people who are deciding.
            with lock:
                known.update(new)
                touched = dict.fromkeys(task for key in new for task in waiting[key])
                ready = {
                    task: [known[key] for key in keys[task]]
                    for task in touched
                    if all(k in known for k in keys[task])
                }
                if ready:
                    deliver({task: review_of(task, checker, parts, version) for task, parts in ready.items()})

        def ask(packet: Packet) -> None:
            for outcomes in self._outcomes(checker, packet):
                by_key = {list(packet.tasks)[id - 1]: outcome for id, outcome in outcomes.items()}
                obtained = {key: as_given(outcome) for key, outcome in by_key.items()}
                with self.workspace.database.write() as db:
                    for key in (key for key, outcome in by_key.items() if not outcome.problem):
                        answers.keep(db, key, packet.tasks[key].case_id, self.purpose, obtained[key])
                arrived(obtained)

        packets = pack(checker, keys, known, self.contract)
        arrived(dict(known))
        for first in (True, False):
            in_parallel(
                ask, [packet for packet in packets if packet.warms_cache == first], checker.concurrency
            )

    def _outcomes(self, checker: Checker, packet: Packet) -> Iterator[dict[int, Outcome[Review]]]:
        if not checker.on_device:
            yield from obtain(self.gateway, checker, packet.exchange(self.contract), packet.ids)
            return
        self.gateway.raise_if_halted()
        tasks = list(packet.tasks.values())
        for index, found in ondevice.judge(
            checker.local_model, [t.claim for t in tasks], packet.texts, self.report
        ):
            answer = self._from_citations(checker, packet, tasks[index], found)
            attempt = Attempt(at=now(), model=checker.model, model_served=checker.model, error=answer.failure)
            yield {index + 1: Outcome(answer, Problem(answer.failure) if answer.failure else None, [attempt])}
            self.gateway.raise_if_halted()

    def _from_citations(self, checker: Checker, packet: Packet, task: Task, answer: Review) -> Review:
        """An on-device model takes no instructions. If it found support elsewhere, it reads the cited sources alone."""
        cited, claim = task.cited, task.claim
        texts = [text for part, text in zip(packet.view, packet.texts, strict=True) if part.source in cited]
        if not texts or answer.verdict != Verdict.SUPPORTED:
            return answer
        if rests_on(
            cited, claim.text, task.finder.find(answer.evidence, claim.text, cited).spans, task.finder.sources
        ):
            return answer
        ((_, own),) = ondevice.judge(checker.local_model, [claim], texts, self.report)
        return own if own.verdict == Verdict.SUPPORTED and not own.unsure else answer
