"""When a provider may be sent the next request, as its answers have taught. All runs of a process share it."""

import math
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from time import monotonic, sleep
from typing import NamedTuple

from xval.checkers.messages import Limits, Unit, digest
from xval.checkers.roster import Checker

MINUTE = 60.0
POLL_SECONDS = 0.2  # how soon a wait can be cancelled
_PATIENCE = 150.0  # a limit by the minute has let a request through before so many seconds of refusals
_NOTICEABLE = 5.0
_REMEMBERED = 10 * MINUTE  # a limit may be raised without a word
_FEW_REQUESTS = 15


@dataclass(eq=False)
class Turn:
    at: float
    tokens: int
    round: int  # requests that were sent together are refused together, which counts once


class Wait(NamedTuple):
    """Why a request has to wait. `limit` is 0 where none was named or has shown itself."""

    seconds: float
    unit: Unit
    limit: int
    requests_a_minute: int


class Pace:
    """Keeps within the limits that were named, waits as long as it is told, and else doubles its waits."""

    def __init__(self) -> None:
        self.was_stopped = False  # the last answer was one that pauses a run
        self._changed = threading.Condition()
        self._active = self._withheld = 0
        self._last_minute: deque[Turn] = deque()
        self._limits: dict[Unit, int] = {}
        self._reached: Unit | None = None
        self._round = self._refusals = self._taken = 0
        self._waited = 0.0
        self._not_before = self._counted_from = self._named_at = self._slowed_at = -math.inf

    @property
    def limits(self) -> dict[Unit, int]:
        return self._limits if monotonic() - self._named_at < _REMEMBERED else {}

    @property
    def is_tight(self) -> bool:
        few = self.limits.get(Unit.REQUESTS, math.inf) <= _FEW_REQUESTS
        return few or monotonic() - self._slowed_at < _REMEMBERED

    def try_turn(self, tokens: int, slots: int) -> Turn | Wait | None:
        """None if all the slots are taken. A `Turn` is used in `holding_turn`, which frees its slot."""
        with self._changed:
            now = monotonic()
            while self._last_minute and self._last_minute[0].at <= now - MINUTE:
                self._last_minute.popleft()
            if (seconds := max(self._not_before, self._room_at(tokens)) - now) > 0:
                if seconds > _NOTICEABLE:
                    self._slowed_at = now
                return self._wait(seconds)
            if self._active >= max(1, slots - self._withheld):
                return None
            self._active += 1
            self._last_minute.append(turn := Turn(now, tokens, self._round))
            return turn

    def rest(self, wait: Wait | None) -> None:
        """Returns within `POLL_SECONDS`."""
        if wait:
            return sleep(min(wait.seconds, POLL_SECONDS))
        with self._changed:
            self._changed.wait(POLL_SECONDS)

    @contextmanager
    def holding_turn(self) -> Iterator[None]:
        try:
            yield
        finally:
            with self._changed:
                self._active -= 1
                self._changed.notify_all()

    def answered(self, turn: Turn, tokens: int, limits: Limits) -> None:
        with self._changed:
            self._learn(limits)
            turn.tokens, self.was_stopped = tokens, False
            self._refusals, self._waited, self._withheld = 0, 0, max(0, self._withheld - 1)

    def refused(self, turn: Turn, limits: Limits, slots: int) -> bool:
        """Takes note of a rate limit's refusal, and says whether waiting here is still worth it."""
        with self._changed:
            now = monotonic()
            self._learn(limits)
            self._reached = limits.reached
            if turn in self._last_minute:
                self._last_minute.remove(turn)
            self._taken = len(self._last_minute) or self._taken
            seconds = limits.wait
            if turn.round == self._round:
                if now - self._not_before > MINUTE:
                    self._refusals, self._waited = 0, 0
                if not seconds or self._refusals > 1:  # the provider's word has been wrong twice
                    seconds = max(seconds, min(2.0**self._refusals, MINUTE))
                self._round, self._refusals = self._round + 1, self._refusals + 1
                self._waited += seconds
                self._withheld = slots - max(1, (slots - self._withheld) // 2)
            if max(self._waited, seconds) > _PATIENCE:
                return False
            if self._waited > _NOTICEABLE:
                self._slowed_at = now
            if limits.wait:  # its own count of the minute is better than ours
                self._counted_from = now + limits.wait
            self._not_before = max(self._not_before, now + seconds)
            return True

    def stopped(self, turn: Turn) -> None:
        """Whatever mends the cause may change the limits too, so they are learned anew."""
        with self._changed:
            if turn in self._last_minute:
                self._last_minute.remove(turn)
            self.was_stopped, self._limits, self._refusals, self._waited = True, {}, 0, 0

    def _learn(self, limits: Limits) -> None:
        if limits.named:
            self._limits, self._named_at = self.limits | dict(limits.named), monotonic()

    def _room_at(self, tokens: int) -> float:
        """When enough of the last minute's requests will have left it."""
        most_requests, most_tokens = (self.limits.get(u, math.inf) for u in (Unit.REQUESTS, Unit.TOKENS))
        counted = (turn for turn in reversed(self._last_minute) if turn.at >= self._counted_from)
        for requests, turn in enumerate(counted, 2):
            tokens += turn.tokens
            if requests > most_requests or tokens > most_tokens:
                self._reached = Unit.REQUESTS if requests > most_requests else Unit.TOKENS
                return turn.at + MINUTE
        return -math.inf

    def _wait(self, seconds: float) -> Wait:
        if self._reached and (limit := self.limits.get(self._reached)):
            taken = limit if self._reached == Unit.REQUESTS else len(self._last_minute)
            return Wait(seconds, self._reached, limit, max(1, taken))
        # With no limit named, it is what was taken before the refusals began, once they have lasted.
        limit = self._taken if self.is_tight else 0
        return Wait(seconds, Unit.REQUESTS, limit, max(1, limit))


paces: dict[str, Pace] = {}


def pace_of(checker: Checker) -> Pace:
    """Providers count for each account and model."""
    return paces.setdefault(digest(checker.spec, checker.provider.endpoint, checker.key), Pace())
