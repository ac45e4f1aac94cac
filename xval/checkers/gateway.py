"""The one way out to a provider: masked, within the spending limit, retried and recorded."""

import random
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import tenacity

from xval.checkers.messages import Problem, Prompt, Reply, Request
from xval.checkers.prices import most_tokens, usage_of
from xval.checkers.providers import client_for
from xval.checkers.providers.failures import reply_to_error
from xval.checkers.rendering import Renderer
from xval.checkers.roster import Checker
from xval.checkers.throttle import throttle_for
from xval.core.clock import now
from xval.core.errors import HaltedError, InputError
from xval.core.limits import PROMPT_CHARACTERS
from xval.core.notices import Code, notice
from xval.core.review import Attempt, Usage
from xval.core.source import Source
from xval.core.verdicts import Failure

_FIRST_WAIT_SECONDS = 0.5
_PASSING = (Failure.RATE_LIMIT, Failure.SERVER_ERROR, Failure.TIMEOUT, Failure.CONNECTION)


class Ledger(Protocol):
    def reserve(self, checker: Checker, most: Usage, seconds: float) -> int:
        """Hold `most` against the limit for a request that ends within `seconds`, and return the entry's id,
        or raise `HaltedError`."""

    def settle(self, entry: int, usage: Usage) -> None: ...


@dataclass(frozen=True)
class Gateway:
    renderer: Renderer
    ledger: Ledger
    seconds: float
    may_leave: Callable[[Iterable[str], Sequence[Source]], bool]
    raise_if_halted: Callable[[], None] = lambda: None
    tries: int = 4

    def outgoing(self, request: Request) -> Prompt:
        """All that leaves for a provider, alone or in a batch, is made here."""
        self.raise_if_halted()
        if not self.may_leave(request.texts, request.sources):
            raise HaltedError(notice(Code.MAY_NOT_LEAVE))
        prompt = self.renderer.prompt(request)
        size = len(prompt.system) + sum(map(len, prompt.texts))
        if size > PROMPT_CHARACTERS:
            raise InputError(notice(Code.TOO_LARGE, size=size, limit=PROMPT_CHARACTERS))
        return prompt

    def send(self, checker: Checker, request: Request) -> tuple[Reply, list[Attempt]]:
        """The last reply, which may be a failure, and a record of each try."""
        throttle = throttle_for(checker.name, checker.provider.endpoint)
        attempts: list[Attempt] = []

        def try_once() -> Reply:
            reply, attempt = self._call(checker, self.outgoing(request), deadline)
            attempts.append(attempt)
            if attempt.error == Failure.RATE_LIMIT:
                throttle.back_off(
                    checker.concurrency, reply.retry_after if reply.retry_after < self.seconds else 0
                )
            elif not attempt.error:
                throttle.recover()
            return reply

        with throttle.slot(checker.concurrency):
            deadline = time.monotonic() + self.seconds
            retrying = tenacity.Retrying(
                retry=tenacity.retry_if_result(
                    lambda reply: reply.problem and reply.problem.failure in _PASSING
                ),
                wait=_backoff,
                stop=tenacity.stop_after_attempt(self.tries) | tenacity.stop_before_delay(self.seconds),
                retry_error_callback=_last_reply,
            )
            return retrying(try_once), attempts

    def _call(self, checker: Checker, prompt: Prompt, deadline: float) -> tuple[Reply, Attempt]:
        client = client_for(checker.provider, checker.key)
        entry = self.ledger.reserve(checker, usage_of(checker, most_tokens(prompt)), self.seconds)
        try:
            reply = client.send(checker.model, prompt, max(1, deadline - time.monotonic()))
        except Exception as error:  # whatever a server sends, a run goes on
            reply = reply_to_error(error, checker.key)
        if not reply.problem and not reply.text.strip():
            reply = replace(reply, problem=Problem(Failure.EMPTY))
        attempt = attempt_of(checker, reply, usage_of(checker, reply.tokens))
        self.ledger.settle(entry, attempt.usage)
        return reply, attempt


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


def _last_reply(state: tenacity.RetryCallState) -> Reply:
    assert state.outcome
    reply: Reply = state.outcome.result()
    return reply


def _backoff(state: tenacity.RetryCallState) -> float:
    pause = _FIRST_WAIT_SECONDS * 2.0 ** (state.attempt_number - 1)
    return max(_last_reply(state).retry_after, pause / 2) + random.uniform(0, pause / 2)
