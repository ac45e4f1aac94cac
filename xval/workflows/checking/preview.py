"""Before a run: what it should cost, and exactly what would be sent to whom."""

from collections.abc import Iterator
from math import ceil
from typing import NamedTuple

from xval.checkers.contract import CONTRACT
from xval.checkers.extraction import INSTRUCTIONS, extraction_exchange
from xval.checkers.gateway import Gateway
from xval.checkers.messages import Prompt, Tokens
from xval.checkers.prices import likely_tokens, total, usage_of
from xval.checkers.quotes import QuoteFinder
from xval.checkers.roster import Checker
from xval.core.answer import Claim
from xval.core.result import Usage
from xval.core.source import Span
from xval.workflows.checking.parts import SENTENCES_PER_REQUEST, extractor_among
from xval.workflows.checking.submission import Prepared
from xval.workflows.engine.judging import Judging
from xval.workflows.engine.packets import pack
from xval.workflows.engine.tasks import Task, with_views
from xval.workflows.workspace import Workspace

_SAMPLE = 40
_TOKENS_PER_REVIEW = 130
_CLAIMS_PER_SENTENCE = 2  # the sentence itself, and on average one part


class Outgoing(NamedTuple):
    recipient: str
    prompt: Prompt


def estimate(workspace: Workspace, prepared: Prepared) -> Usage:
    """Scaled up from the plan for a sample of the claims. Cached answers make a run cheaper, and repairs dearer."""
    remote = [checker for checker in prepared.checkers if not checker.on_device]
    if not remote:
        return Usage()
    claims = [claim.text for claim, _ in prepared.claims]
    extractor = extractor_among(prepared.checkers, prepared.options.author) if prepared.draft else None
    sample = _tasks(prepared, workspace.gateway("preview"), prepared.claims[:: ceil(len(claims) / _SAMPLE)])
    scale = len(claims) / len(sample) * (_CLAIMS_PER_SENTENCE if extractor else 1)
    usages = [usage_of(c, _checking_tokens(c, sample, scale), batch=prepared.options.batch) for c in remote]
    if extractor:
        instructions = ceil(len(claims) / SENTENCES_PER_REQUEST) * likely_tokens(INSTRUCTIONS)
        usages.append(
            usage_of(extractor, Tokens(instructions + 2 * likely_tokens(*claims), 2 * likely_tokens(*claims)))
        )
    return total(usages)


def outgoing(workspace: Workspace, prepared: Prepared) -> Iterator[Outgoing]:
    """The run's first requests, made by the same code that makes them for the run."""
    gateway = workspace.gateway("preview", prepared.options.mask_terms, prepared.options.confidential)
    claims = [claim for claim, _ in prepared.claims]
    gateway.renderer.number_placeholders(
        prepared.sources, claims, prepared.draft.text if prepared.draft else ""
    )
    if prepared.draft and (extractor := extractor_among(prepared.checkers, prepared.options.author)):
        for at in range(0, len(claims), SENTENCES_PER_REQUEST):
            group = dict(enumerate(claims[at : at + SENTENCES_PER_REQUEST], 1))
            yield Outgoing(
                extractor.recipient, gateway.outgoing(extraction_exchange(group).request(list(group)))
            )
    tasks = _tasks(prepared, gateway, prepared.claims)
    judging = Judging(workspace, gateway, "preview", lambda _: None)
    for checker in (checker for checker in prepared.checkers if not checker.on_device):
        keys = judging.keys(checker, tasks)
        for packet in pack(checker, keys, judging.cached(keys), CONTRACT):
            yield Outgoing(checker.recipient, gateway.outgoing(packet.exchange(CONTRACT).request(packet.ids)))


def _tasks(prepared: Prepared, gateway: Gateway, claims: list[tuple[Claim, Span | None]]) -> list[Task]:
    finder = QuoteFinder(prepared.sources, gateway.renderer)
    return with_views(
        [Task(id, 0, claim, finder) for id, (claim, _) in enumerate(claims)], draft=bool(prepared.draft)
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
