"""What one run has met at its providers, which all its requests share."""

import math
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from xval.checkers.messages import Unit
from xval.checkers.pace import MINUTE, Wait
from xval.checkers.roster import Checker
from xval.core.errors import HaltedError
from xval.core.notices import Code, Notice, Progress, notice

_PACE_CODES = {
    Unit.REQUESTS: (Code.PACE_SOON, Code.PACE),
    Unit.TOKENS: (Code.TOKEN_PACE_SOON, Code.TOKEN_PACE),
}


class Watch:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._halt: HaltedError | None = None
        self._answers: Counter[str] = Counter()
        self._failures_in_a_row: Counter[str] = Counter()
        self._last_failures: dict[str, Notice] = {}
        self._waits: dict[str, tuple[int, Notice]] = {}
        self._told: Notice | None = None

    @contextmanager
    def sharing_halts(self) -> Iterator[None]:
        """The first halt stops every checker, so that none is paid while another cannot go on."""
        try:
            yield
        except HaltedError as error:
            with self._lock:
                self._halt = self._halt or error
            raise

    def raise_if_halted(self) -> None:
        if self._halt:
            raise HaltedError(*self._halt.args)

    def answers_of(self, checker: Checker) -> int:
        return self._answers[checker.spec]

    def answered(self, checker: Checker) -> None:
        with self._lock:
            self._answers[checker.spec] += 1
            self._failures_in_a_row[checker.spec] = 0

    def is_outage(self, checker: Checker, answers_before: int, why: Notice) -> bool:
        """Counts a request that failed at every try. `answers_before` is `answers_of` when it was first sent."""
        with self._lock:
            self._last_failures[checker.name] = why
            if self._answers[checker.spec] == answers_before:
                self._failures_in_a_row[checker.spec] += 1
            return self._failures_in_a_row[checker.spec] > 1

    def last_failure(self, checker: Checker) -> Notice:
        """Of the checker's own model, or of its stronger one."""
        return self._last_failures[checker.name]

    def tell_wait(self, checker: Checker, wait: Wait, requests_left: int, report: Progress) -> None:
        """Reports the longest of the checkers' waits, whenever what there is to say changes."""
        later_minutes = max(0, requests_left - 1) // wait.requests_a_minute
        minutes = math.ceil(wait.seconds / MINUTE) + later_minutes
        provider = checker.provider.label
        if wait.limit > 1:
            code = _PACE_CODES[wait.unit][minutes > 1]
            told = minutes, notice(code, provider=provider, limit=wait.limit, minutes=minutes)
        else:
            told = 0, notice(Code.SLOWED, provider=provider)
        with self._lock:
            self._waits[checker.spec] = told
            longest = max(self._waits.values(), key=lambda one: one[0])[1]
            if longest != self._told:
                self._told = longest
                report(longest)

    def finished(self, checker: Checker) -> None:
        with self._lock:
            self._waits.pop(checker.spec, None)
