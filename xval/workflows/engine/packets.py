"""Packs the claims that a checker has not answered yet into requests, and keys their answers."""

from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass

from xval.checkers import ondevice
from xval.checkers.contract import SCHEMA_VERSION, as_item, prompt_version, review_exchange
from xval.checkers.messages import digest
from xval.checkers.prices import likely_tokens
from xval.checkers.quotes import QuoteFinder
from xval.checkers.rendering import Renderer
from xval.checkers.repair import Exchange
from xval.checkers.roster import Checker
from xval.core.review import Review
from xval.workflows.engine.tasks import Task, View

_LONG_PREFIX = (
    8_000  # tokens. To pay for it even twice is worse than to wait for a small request that caches it.
)
CLAIMS_IN_A_HURRY = 2  # a request takes as long as its reply is
_CLAIMS_ON_AN_ADDED_SOURCE = 16  # at most. Few have anything to quote there, so their reviews are short.


@dataclass(frozen=True)
class Packet:
    """One request's worth of claims, by the keys of their answers. Their ids count from 1."""

    view: View
    tasks: dict[str, Task]
    warms_cache: bool = False
    shares_prefix: bool = True

    @property
    def ids(self) -> list[int]:
        return list(range(1, len(self.tasks) + 1))

    @property
    def finder(self) -> QuoteFinder:
        return next(iter(self.tasks.values())).finder

    @property
    def texts(self) -> list[str]:
        return [
            self.finder.sources[excerpt.source].text[excerpt.start : excerpt.end] for excerpt in self.view
        ]

    def exchange(self, contract: str) -> Exchange[Review]:
        claims = {id: task.claim for id, task in enumerate(self.tasks.values(), 1)}
        cited = {id: task.cited_numbers for id, task in enumerate(self.tasks.values(), 1)}
        return review_exchange(
            contract, self.finder, self.view, claims, cited, shares_prefix=self.shares_prefix
        )


def version_of(checker: Checker, contract: str) -> str:
    return ondevice.version(checker.local_model) if checker.on_device else prompt_version(contract)


def answer_keys(
    checker: Checker, tasks: Sequence[Task], renderer: Renderer, contract: str, salt: str
) -> dict[Task, list[str]]:
    """One key for each of a task's views, made of all that shapes the answer."""
    endpoint = "" if checker.on_device else checker.provider.endpoint
    asked = digest(checker.spec, endpoint, version_of(checker, contract), SCHEMA_VERSION, salt)
    passages: dict[tuple[QuoteFinder, View], str] = {}
    keys: dict[Task, list[str]] = {}
    for task in tasks:
        sources = task.finder.sources
        for view in task.views:
            if (task.finder, view) not in passages:
                places = [[s.hash for s in sources], [(excerpt.source, *excerpt.span) for excerpt in view]]
                passages[task.finder, view] = (
                    digest(places) if checker.on_device else renderer.prefix_digest(sources, view)
                )
        item = as_item(task.claim, task.cited_numbers)
        claim = item if checker.on_device else renderer.as_json(item)
        keys[task] = [digest(asked, passages[task.finder, view], claim) for view in task.views]
    return keys


def pack(
    checker: Checker,
    keys: dict[Task, list[str]],
    answered: Container[str],
    contract: str,
    *,
    warm: bool = True,
) -> list[Packet]:
    by_view: dict[tuple[QuoteFinder, View], dict[str, Task]] = defaultdict(dict)
    for task, task_keys in keys.items():
        for view, key in zip(task.views, task_keys, strict=True):
            if key not in answered:
                by_view[task.finder, view].setdefault(key, task)

    return [
        packet
        for (_, view), tasks in by_view.items()
        for packet in _packed(checker, view, tasks, contract, warm)
    ]


def _packed(checker: Checker, view: View, tasks: dict[str, Task], contract: str, warm: bool) -> list[Packet]:
    everything, items, size = Packet(view, tasks), list(tasks.items()), checker.claims_per_request
    if checker.on_device:
        return [everything]
    packets = []
    if all(task.earlier for task in tasks.values()):
        size = max(size, min(3 * size, _CLAIMS_ON_AN_ADDED_SOURCE))
    if hurried := warm and all(task.hurried for task in tasks.values()):
        size = min(size, CLAIMS_IN_A_HURRY)
    if len(items) <= size:  # a later version may ask about the whole again, but not about these excerpts
        return [
            Packet(
                view,
                tasks,
                shares_prefix=not all(task.excerpts_only or task.earlier for task in tasks.values()),
            )
        ]
    if warm and not hurried:
        tokens = likely_tokens(contract, *everything.texts, sizes=checker.provider.token_sizes)
        if tokens >= (checker.provider.warm_from_tokens if len(items) > 2 * size else _LONG_PREFIX):
            packets.append(Packet(view, dict([items.pop(0)]), warms_cache=True))
    return packets + [Packet(view, dict(items[at : at + size])) for at in range(0, len(items), size)]
