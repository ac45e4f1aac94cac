"""Asks until each item has a valid reply: the model gets its own output back, with the exact errors.

It gets two repairs, with more reasoning effort, and with more room after a cut-off. A quote that does not anchor
and a faulty formula go back too. If they stay so, the verdict is kept for a person to see.
"""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ValidationError

from xval.checkers.gateway import Gateway
from xval.checkers.messages import Feedback, Problem, Reply, Request
from xval.checkers.roster import Checker
from xval.core.review import Attempt
from xval.core.verdicts import Failure

T = TypeVar("T")
M = TypeVar("M", bound=BaseModel)

REPAIRS = 2
_MENDABLE = (
    Failure.CUT_OFF,
    Failure.EMPTY,
    Failure.INVALID,
    Failure.LEFT_OUT,
    Failure.QUOTE_NOT_FOUND,
    Failure.BAD_WORKING,
)


@dataclass
class Outcome(Generic[T]):
    """Valid when there is no problem. A flawed value is kept beside its problem, for a person to see."""

    value: T | None = None
    problem: Problem | None = None
    attempts: list[Attempt] = field(default_factory=list)


@dataclass(frozen=True)
class Exchange(Generic[T]):
    """How to ask about some items by id, and how to read a reply's text for each of them."""

    request: Callable[[Sequence[int]], Request]
    read: Callable[[str, Sequence[int]], dict[int, Outcome[T]]]

    def outcomes(self, reply: Reply, attempts: list[Attempt], ids: Sequence[int]) -> dict[int, Outcome[T]]:
        read = (
            {id: Outcome[T](problem=reply.problem) for id in ids}
            if reply.problem
            else self.read(reply.text, ids)
        )
        for outcome in read.values():
            error, detail = outcome.problem or (None, "")
            outcome.attempts = [
                *attempts[:-1],
                attempts[-1].model_copy(update={"error": error, "error_detail": detail}),
            ]
        return read


def obtain(
    gateway: Gateway,
    checker: Checker,
    exchange: Exchange[T],
    ids: Sequence[int],
    earlier: dict[int, Outcome[T]] | None = None,
) -> Iterator[dict[int, Outcome[T]]]:
    """Yield each id's final outcome once, as soon as it is known."""
    latest = {id: (earlier or {}).get(id, Outcome()) for id in ids}
    models = [checker] * (1 + REPAIRS)
    if checker.stronger_model:
        models.append(replace(checker, model=checker.stronger_model))
    feedback, room = None, 1
    for round, model in enumerate(models):
        request = exchange.request(ids)
        request = replace(
            request, feedback=feedback, effort=min(round, 2), max_tokens=request.max_tokens * room
        )
        reply, attempts = gateway.send(model, request)
        for attempt in attempts:
            attempt.stronger_model = round > REPAIRS
        for id, outcome in exchange.outcomes(reply, attempts, ids).items():
            value = latest[id].value if outcome.value is None else outcome.value
            latest[id] = Outcome(value, outcome.problem, latest[id].attempts + outcome.attempts)

        failure = reply.problem and reply.problem.failure
        if failure == Failure.REFUSAL and len(ids) > 1:
            for id in ids:  # one claim's refusal must not sink the others
                yield from obtain(gateway, checker, exchange, [id], latest)
            return
        problems = {
            id: problem for id in ids if (problem := latest[id].problem) and problem.failure in _MENDABLE
        }
        if round == len(models) - 1:
            problems = {}
        if finished := {id: latest[id] for id in ids if id not in problems}:
            yield finished
        if not problems:
            return
        ids = list(problems)
        errors = [
            f"id {id}: {problem.failure.message}. {problem.detail}".strip()
            for id, problem in problems.items()
        ]
        feedback = Feedback(reply.text, errors)
        room = min(room * 2, 4) if failure == Failure.CUT_OFF else room


def read_entries(
    text: str, ids: Sequence[int], list_name: str, id_name: str, entry: type[M]
) -> dict[int, Outcome[M]]:
    """Read `{list_name: [{id_name: 1, ...}]}`. Entries are matched by id, and each stands or falls alone."""
    try:
        entries = json.loads(without_fence(text))[list_name]
        assert isinstance(entries, list)
    except (ValueError, KeyError, TypeError, AssertionError, RecursionError) as error:
        cause = str(error) if isinstance(error, ValueError) else f'no "{list_name}" list'
        return {id: Outcome(problem=Problem(Failure.INVALID, f"JSON error: {cause}.")) for id in ids}
    return {id: _one_entry([item for item in entries if _id_of(item, id_name) == id], entry) for id in ids}


def without_fence(text: str) -> str:
    return re.sub(r"\A\s*```(?:json)?|```\s*\Z", "", text)


def validated(text: str, schema: type[M]) -> Outcome[M]:
    try:
        return Outcome(schema.model_validate_json(without_fence(text)))
    except ValidationError as error:
        causes = "; ".join(f"{'.'.join(map(str, item['loc']))}: {item['msg']}" for item in error.errors())
        return Outcome(problem=Problem(Failure.INVALID, causes))


def _id_of(item: Any, id_name: str) -> int | None:
    id = item.get(id_name) if isinstance(item, dict) else None
    return id if type(id) is int else None


def _one_entry(items: list[Any], entry: type[M]) -> Outcome[M]:
    if not items:
        return Outcome(problem=Problem(Failure.LEFT_OUT))
    if any(item != items[0] for item in items):
        return Outcome(problem=Problem(Failure.INVALID, "There are several entries for this id. Give one."))
    return validated(json.dumps(items[0]), entry)
