"""Before a run: what it should cost, and exactly what would be sent to whom."""

from collections.abc import Iterator
from math import ceil
from typing import NamedTuple

from xval.checkers.contract import CONTRACT
from xval.checkers.gateway import Gateway
from xval.checkers.messages import Prompt, Tokens
from xval.checkers.prices import likely_tokens, total, usage_of
from xval.checkers.quotes import QuoteFinder
from xval.checkers.roster import Checker
from xval.core.checks import Entry
from xval.core.review import Usage
from xval.workflows.checking.preparation import Prepared
from xval.workflows.engine.judging import Judging
from xval.workflows.engine.packets import pack
from xval.workflows.engine.tasks import Task, with_views
from xval.workflows.workspace import Workspace

_SAMPLE = 40
_TOKENS_PER_REVIEW = 130


class Outgoing(NamedTuple):
    recipient: str
    prompt: Prompt


def estimate(workspace: Workspace, prepared: Prepared) -> Usage:
    """Scaled up from the plan for a sample of the claims. Cached answers make a run cheaper, and repairs dearer."""
    remote = [checker for checker in prepared.checkers if not checker.on_device]
    if not remote:
        return Usage()
    claims = prepared.entries
    sample = _tasks(prepared, workspace.gateway("preview"), claims[:: ceil(len(claims) / _SAMPLE)])
    scale = len(claims) / len(sample)
    return total(
        [usage_of(c, _checking_tokens(c, sample, scale), batch=prepared.options.batch) for c in remote]
    )


def outgoing(workspace: Workspace, prepared: Prepared) -> Iterator[Outgoing]:
    """The run's first requests, made by the same code that makes them for the run."""
    gateway = workspace.gateway("preview", prepared.mask_terms)
    claims = [entry.claim for entry in prepared.entries]
    gateway.renderer.number_placeholders(
        prepared.sources, claims, prepared.draft.text if prepared.draft else ""
    )
    tasks = _tasks(prepared, gateway, prepared.entries)
    judging = Judging(workspace, gateway, "preview", lambda _: None)
    for checker in (checker for checker in prepared.checkers if not checker.on_device):
        keys = judging.keys(checker, tasks)
        for packet in pack(checker, keys, judging.cached(keys), CONTRACT):
            yield Outgoing(checker.recipient, gateway.outgoing(packet.exchange(CONTRACT).request(packet.ids)))


def _tasks(prepared: Prepared, gateway: Gateway, entries: list[Entry]) -> list[Task]:
    finder = QuoteFinder(prepared.sources, gateway.renderer)
    return with_views(
        [Task(id, 0, e.claim, finder, cites=e.cites) for id, e in enumerate(entries)],
        draft=bool(prepared.draft),
    )


def _checking_tokens(checker: Checker, tasks: list[Task], scale: float) -> Tokens:
    keys = {task: [f"{task.id} {part}" for part in range(len(task.views))] for task in tasks}
    sent = read = written = reviews = 0
    warmed = set()
    for packet in pack(checker, keys, (), CONTRACT):
        prefix = likely_tokens(CONTRACT, *packet.texts)
        sent += prefix + likely_tokens(*(words for task in packet.tasks.values() for words in task.claim))
        read, written = (read + prefix, written) if packet.view in warmed else (read, written + prefix)
        reviews += len(packet.tasks)
        warmed |= {packet.view} if packet.warms_cache else set()
    return Tokens(*(round(count * scale) for count in (sent, reviews * _TOKENS_PER_REVIEW, read, written)))
