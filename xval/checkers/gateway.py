"""The one way out to a provider: masked, allowed, within the spending limit, paced, retried and recorded."""

import random
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from xval.checkers.messages import Problem, Prompt, Reply, Request, Tokens
from xval.checkers.pace import POLL_SECONDS, Pace, Turn, Wait, pace_of
from xval.checkers.pauses import SHARED, pause_notice, pauses_at_once
from xval.checkers.prices import most_tokens, usage_of
from xval.checkers.providers import Client, client_for
from xval.checkers.providers.deadline import within
from xval.checkers.providers.failures import reply_to_error
from xval.checkers.rendering import Renderer
from xval.checkers.roster import Checker
from xval.checkers.watch import Watch
from xval.core.clock import now
from xval.core.errors import HaltedError, InputError
from xval.core.limits import PROMPT_CHARACTERS
from xval.core.notices import Code, notice
from xval.core.review import Attempt, Usage
from xval.core.source import Source
from xval.core.verdicts import Failure

_FIRST_WAIT_SECONDS = 0.5
_PASSING = (Failure.SERVER_ERROR, Failure.TIMEOUT, Failure.CONNECTION)


class Ledger(Protocol):
    def reserve(self, checker: Checker, most: Usage, seconds: float) -> int:
        """Hold `most` against the limit for a request that ends within `seconds`, and return the entry's id,
        or raise `HaltedError`."""

    def settle(self, entry: int, usage: Usage) -> None: ...


class Plans(Protocol):
    def require(self, checker: Checker) -> None:
        """Raise `HaltedError` if the provider may read what is sent with this key, and that is not agreed."""

    def is_unpaid(self, checker: Checker) -> bool: ...

    def note_unpaid(self, checker: Checker) -> None: ...


@dataclass(frozen=True)
class Gateway:
    renderer: Renderer
    ledger: Ledger
    plans: Plans
    seconds: float  # for a request with its retries, but without its waits for a turn
    may_leave: Callable[[Iterable[str], Sequence[Source]], bool]
    raise_if_halted: Callable[[], None] = lambda: None
    tries: int = 4  # with one, a rate limit is not waited out either
    pauses: bool = True  # else what would pause the work is the request's failure
    waiting: Callable[[Checker, Request, Wait], None] = lambda *_: None  # may raise, to withdraw the request
    watch: Watch = field(default_factory=Watch)

    def outgoing(self, request: Request, to: Checker | None = None) -> Prompt:
        """All that leaves for a provider, alone or in a batch, is made here. A preview goes to nobody."""
        self.raise_if_halted()
        if not self.may_leave(request.texts, request.sources):
            raise HaltedError(notice(Code.MAY_NOT_LEAVE))
        if to:
            self.plans.require(to)
        prompt = self.renderer.prompt(request)
        size = len(prompt.system) + sum(map(len, prompt.texts))
        if size > PROMPT_CHARACTERS:
            raise InputError(notice(Code.TOO_LARGE, size=size, limit=PROMPT_CHARACTERS))
        return prompt

    def send(self, checker: Checker, request: Request) -> tuple[Reply, list[Attempt]]:
        """The last reply, which may be a failure, and a record of each try. Raises `HaltedError` to pause."""
        attempts: list[Attempt] = []
        client = client_for(checker.provider, checker.key)  # loading an SDK must not use up a turn
        pace, seconds_left, faults, answers_before = pace_of(checker), self.seconds, 0, 0
        while True:
            turn = self._turn(pace, checker, request)
            answers_before = answers_before if faults else self.watch.answers_of(checker)
            # A halt is shared before the turn ends, so that no request follows the one that met it.
            with pace.holding_turn(), self.watch.sharing_halts():
                prompt = self.outgoing(request, checker)
                reply, attempt, took = self._call(client, checker, prompt, seconds_left)
                attempts.append(attempt)
                if self._is_to_wait(pace, turn, checker, reply):
                    continue
                faults += 1
                backoff = _backoff(faults, reply)
                seconds_left -= took + backoff
                if attempt.error not in _PASSING or faults == self.tries or seconds_left <= 0:
                    self._conclude(pace, turn, checker, prompt, reply, answers_before)
                    return reply, attempts
            self.sleep(backoff)

    def raise_if_stopped(self) -> None:
        """By a person, or by a pause at any of the run's providers."""
        self.watch.raise_if_halted()
        self.raise_if_halted()

    def sleep(self, seconds: float) -> None:
        """Ends at once, with `HaltedError`, when the work is halted."""
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            self.raise_if_stopped()
            time.sleep(min(left, POLL_SECONDS))

    def _turn(self, pace: Pace, checker: Checker, request: Request) -> Turn:
        shared = len(request.instructions) + sum(excerpt.end - excerpt.start for excerpt in request.excerpts)
        characters = sum(map(len, request.texts)) + (shared if checker.provider.counts_cached_tokens else 0)
        while True:
            self.raise_if_stopped()
            given = pace.try_turn(characters // 4, checker.concurrency)
            if isinstance(given, Turn):
                return given
            if given:
                self.waiting(checker, request, given)
            pace.rest(given)

    def _call(
        self, client: Client, checker: Checker, prompt: Prompt, seconds: float
    ) -> tuple[Reply, Attempt, float]:
        most = usage_of(checker, most_tokens(prompt))
        entry = self.ledger.reserve(checker, most, seconds)
        began = time.monotonic()
        try:
            reply = within(seconds, lambda: client.send(checker.model, prompt, seconds))
        except Exception as error:  # whatever a server sends, a run goes on
            reply = reply_to_error(error, checker.provider, checker.key)
        if not reply.problem and not reply.text.strip():
            reply = replace(reply, problem=Problem(Failure.EMPTY))
        attempt = attempt_of(checker, reply, most if reply.unseen else usage_of(checker, reply.tokens))
        self.ledger.settle(entry, attempt.usage)
        return reply, attempt, time.monotonic() - began

    def _is_to_wait(self, pace: Pace, turn: Turn, checker: Checker, reply: Reply) -> bool:
        if reply.limits.unpaid:
            self.plans.note_unpaid(checker)
            self.plans.require(checker)
        limited = reply.problem is not None and reply.problem.failure == Failure.RATE_LIMIT
        return limited and pace.refused(turn, reply.limits, checker.concurrency) and self.tries > 1

    def _conclude(
        self, pace: Pace, turn: Turn, checker: Checker, prompt: Prompt, reply: Reply, answers_before: int
    ) -> None:
        failure = reply.problem.failure if reply.problem else None
        if failure in SHARED:
            why = pause_notice(checker, prompt, reply, self.seconds)
            if not self.watch.is_outage(checker, answers_before, why):
                return
        elif not (failure and pauses_at_once(checker, failure)):
            self.watch.answered(checker)
            return pace.answered(turn, _counted(checker, reply.tokens), reply.limits)
        pace.stopped(turn)
        if self.pauses:
            raise HaltedError(pause_notice(checker, prompt, reply, self.seconds))


def attempt_of(checker: Checker, reply: Reply, usage: Usage) -> Attempt:
    error, detail = reply.problem or (None, "")
    return Attempt(
        at=now(),
        model=checker.model,
        model_served=reply.model,
        request_id=reply.request_id,
        usage=usage,
        error=error,
        error_detail=detail,
    )


def _backoff(faults: int, reply: Reply) -> float:
    pause = _FIRST_WAIT_SECONDS * 2.0 ** (faults - 1)
    return max(reply.limits.wait, pause / 2) + random.uniform(0, pause / 2)


def _counted(checker: Checker, tokens: Tokens) -> int:
    return tokens.input if checker.provider.counts_cached_tokens else tokens.input - tokens.cache_read
