"""Gets one checker's review of each task: from the cache, from a batch, or by asking now."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from xval.checkers import ondevice
from xval.checkers.contract import CONTRACT
from xval.checkers.gateway import Gateway
from xval.checkers.messages import Problem
from xval.checkers.repair import Outcome
from xval.checkers.roster import Checker
from xval.core.citing.citation_guard import rests_on
from xval.core.clock import now
from xval.core.notices import Code, Progress, notice
from xval.core.review import Attempt, Review
from xval.core.verdicts import Verdict
from xval.store import answers
from xval.workflows.engine.batches import Batches
from xval.workflows.engine.dispatch import Dispatch, Outcomes
from xval.workflows.engine.packets import Packet, answer_keys, pack, version_of
from xval.workflows.engine.reviews import as_given, reopens, review_of
from xval.workflows.engine.tasks import Task
from xval.workflows.threads import in_parallel
from xval.workflows.workspace import Workspace

_HEAD_START_SECONDS = 0.2  # for an edit's requests, so that the rest is anchored while they are under way

Deliver = Callable[[dict[Task, Review]], None]
Reopen = Callable[[list[Task]], None]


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

    def run(
        self, checker: Checker, tasks: Sequence[Task], deliver: Deliver, reopen: Reopen = lambda _: None
    ) -> None:
        """Each review is delivered as soon as it is complete, from any thread.

        A task whose answers show that its views do not suffice goes to `reopen` instead.
        """
        keys = self.keys(checker, tasks)
        if self.batch and not checker.on_device:
            batches = Batches(self.workspace, self.gateway, self.purpose, checker, self.contract)
            with self.gateway.watch.sharing_halts():
                batches.fill_cache(keys, self.cached(keys), self.report)

        known, version, lock = self.cached(keys), version_of(checker, self.contract), threading.Lock()
        waiting = defaultdict(list)
        for task, task_keys in keys.items():
            for key in task_keys:
                waiting[key].append(task)

        def finish(answered: Iterable[Task]) -> None:
            ready = {task: [known[key] for key in keys[task]] for task in answered}
            if reopened := [task for task, parts in ready.items() if reopens(task, parts)]:
                reopen(reopened)
            if ready := {task: parts for task, parts in ready.items() if task not in reopened}:
                deliver({task: review_of(task, checker, parts, version) for task, parts in ready.items()})

        def complete(among: Iterable[Task]) -> list[Task]:
            return [task for task in dict.fromkeys(among) if all(key in known for key in keys[task])]

        def keep(outcomes: Outcomes) -> None:
            obtained = {key: as_given(outcome) for key, (_, outcome) in outcomes.items()}
            with self.workspace.database.write() as db:
                for key, (task, outcome) in outcomes.items():
                    if not outcome.problem:
                        answers.keep(db, key, task.case_id, self.purpose, obtained[key])
            # One at a time: each busy thread takes its share of the interpreter from the people who are deciding.
            with lock:
                known.update(obtained)
                finish(complete(task for key in obtained for task in waiting[key]))

        in_cache, asked = complete(keys), threading.Event()

        def ask() -> None:
            try:
                self._ask(checker, keys, set(known), keep)
            finally:
                asked.set()

        def from_cache() -> None:
            asked.wait(_HEAD_START_SECONDS)
            with lock:
                finish(in_cache)

        in_parallel(lambda job: job(), [ask, from_cache] if in_cache else [ask], 2)

    def _ask(
        self,
        checker: Checker,
        keys: dict[Task, list[str]],
        answered: set[str],
        keep: Callable[[Outcomes], None],
    ) -> None:
        if checker.on_device:
            for packet in pack(checker, keys, answered, self.contract):
                self._judge_here(checker, packet, keep)
            return
        if self.batch and (count := sum(not answered.issuperset(keys[task]) for task in keys)):
            self.report(notice(Code.FULL_PRICE, count=count, provider=checker.provider.label))
        # An evaluation measures the size of request that it was given.
        dispatch = Dispatch(self.gateway, checker, self.contract, self.report, fixed_size=self.afresh)
        dispatch.run(keys, answered, keep)

    def _judge_here(self, checker: Checker, packet: Packet, keep: Callable[[Outcomes], None]) -> None:
        self.gateway.raise_if_stopped()
        keys = list(packet.tasks)
        tasks = list(packet.tasks.values())
        for index, found in ondevice.judge(
            checker.local_model, [t.claim for t in tasks], packet.texts, self.report
        ):
            answer = self._from_citations(checker, packet, tasks[index], found)
            attempt = Attempt(at=now(), model=checker.model, model_served=checker.model, error=answer.failure)
            outcome = Outcome(answer, Problem(answer.failure) if answer.failure else None, [attempt])
            keep({keys[index]: (tasks[index], outcome)})
            self.gateway.raise_if_stopped()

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
