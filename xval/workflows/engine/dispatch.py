"""Sends a provider the claims that it has not answered, in fewer requests where its limits are tight."""

import threading
from collections.abc import Callable, Collection
from dataclasses import replace

from xval.checkers.gateway import Gateway
from xval.checkers.messages import Request
from xval.checkers.pace import Wait, pace_of
from xval.checkers.pauses import SHARED
from xval.checkers.repair import Outcome, obtain
from xval.checkers.roster import Checker
from xval.core.errors import HaltedError
from xval.core.notices import Progress
from xval.core.review import Review
from xval.workflows.engine.packets import Packet, pack
from xval.workflows.engine.tasks import Task
from xval.workflows.threads import in_parallel

CLAIMS_UNDER_A_TIGHT_LIMIT = 20  # a reply to more would come near the deadline of a request

Outcomes = dict[str, tuple[Task, Outcome[Review]]]  # by the keys of their answers


class _WithdrawnError(Exception):
    """A waiting request gives its claims back, to go in a larger one."""


def as_paced(gateway: Gateway, checker: Checker) -> Checker:
    """An unpaid plan allows few requests a day, so it counts as tight before any is refused."""
    tight = pace_of(checker).is_tight or gateway.plans.is_unpaid(checker)
    return replace(checker, claims_per_request=CLAIMS_UNDER_A_TIGHT_LIMIT) if tight else checker


class Dispatch:
    def __init__(
        self, gateway: Gateway, checker: Checker, contract: str, report: Progress, *, fixed_size: bool
    ) -> None:
        self.gateway = replace(gateway, waiting=self._waiting)
        self.checker, self.contract, self.report, self.fixed_size = checker, contract, report, fixed_size
        self._lock = threading.Lock()
        self._done: set[str] = set()
        self._held: Outcomes = {}  # the provider's failures, whose attempts go with the next answer
        self._requests_left = 0
        self._may_grow = False

    def run(
        self, keys: dict[Task, list[str]], answered: Collection[str], keep: Callable[[Outcomes], None]
    ) -> None:
        """`keep` gets each key's outcome once, from any thread. What the provider fails to answer pauses the run."""
        self._done = set(answered)
        try:
            while packets := self._pack(keys):
                done_before = len(self._done)
                try:
                    for first in (True, False):
                        some = [packet for packet in packets if packet.warms_cache == first]
                        in_parallel(lambda packet: self._ask(packet, keep), some, self.checker.concurrency)
                except _WithdrawnError:
                    continue
                if len(self._done) == done_before:  # else the provider is up, and they get another round
                    raise HaltedError(self.gateway.watch.last_failure(self.checker))
        finally:
            self.gateway.watch.finished(self.checker)

    def _pack(self, keys: dict[Task, list[str]]) -> list[Packet]:
        sized = self.checker if self.fixed_size else as_paced(self.gateway, self.checker)
        is_tight = sized is not self.checker
        # Under a tight limit, a request that only warms the cache would use up a turn.
        packets = pack(sized, keys, self._done, self.contract, warm=not is_tight)
        self._requests_left = len(packets)
        self._may_grow = len(packets) > 1 and not self.fixed_size and not is_tight
        return packets

    def _ask(self, packet: Packet, keep: Callable[[Outcomes], None]) -> None:
        items = list(packet.tasks.items())
        for outcomes in obtain(self.gateway, self.checker, packet.exchange(self.contract), packet.ids):
            final: Outcomes = {}
            with self._lock:
                for id, outcome in outcomes.items():
                    key, task = items[id - 1]
                    if key in self._held:
                        outcome.attempts[:0] = self._held.pop(key)[1].attempts
                    unanswered = outcome.problem and outcome.problem.failure in SHARED
                    (self._held if unanswered else final)[key] = task, outcome
                self._done.update(final)
            if final:
                keep(final)
        with self._lock:
            self._requests_left -= 1

    def _waiting(self, checker: Checker, request: Request, wait: Wait) -> None:
        if self._may_grow and not request.feedback and pace_of(self.checker).is_tight:
            raise _WithdrawnError
        self.gateway.watch.tell_wait(checker, wait, self._requests_left, self.report)
