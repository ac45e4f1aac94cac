"""Before a run: what it should cost, and exactly what would be sent to whom."""

from collections.abc import Iterator
from math import ceil
from typing import NamedTuple

from xval.checkers.contract import CONTRACT
from xval.checkers.extraction import INSTRUCTIONS, extraction_exchange
from xval.checkers.messages import Prompt, Tokens
from xval.checkers.prices import likely_tokens, total, usage_of
from xval.checkers.quotes import QuoteFinder
from xval.checkers.roster import Checker
from xval.core.language import language_of
from xval.core.limits import WHOLE_SOURCE_CHARACTERS
from xval.core.result import Usage
from xval.documents.passages import BUDGET
from xval.workflows.judging import Judging
from xval.workflows.packets import pack
from xval.workflows.parts import SENTENCES_PER_REQUEST, extractor_among
from xval.workflows.submission import Prepared
from xval.workflows.tasks import CLAIMS_PER_SEARCH, Task, with_views
from xval.workflows.workspace import Workspace

_TOKENS_PER_REVIEW = 130
_CLAIMS_PER_SENTENCE = 2  # the sentence itself, and on average one part


class Outgoing(NamedTuple):
    recipient: str
    prompt: Prompt


def estimate(prepared: Prepared) -> Usage:
    """From sizes alone, so that it is instant. Cached answers make a run cheaper, and repairs dearer."""
    claims = [claim.text for claim, _ in prepared.claims]
    extractor = extractor_among(prepared.checkers, prepared.options.author) if prepared.draft else None
    usages = [
        usage_of(
            checker,
            _checking_tokens(prepared, checker, claims, bool(extractor)),
            batch=prepared.options.batch,
        )
        for checker in prepared.checkers
        if not checker.on_device
    ]
    if extractor:
        instructions = ceil(len(claims) / SENTENCES_PER_REQUEST) * likely_tokens(INSTRUCTIONS)
        usages.append(
            usage_of(extractor, Tokens(instructions + 2 * likely_tokens(*claims), 2 * likely_tokens(*claims)))
        )
    return total(usages)


def outgoing(workspace: Workspace, prepared: Prepared) -> Iterator[Outgoing]:
    """The run's first requests, made by the same code that makes them for the run."""
    gateway = workspace.gateway("preview", prepared.options.mask_terms, prepared.options.confidential)
    finder = QuoteFinder(prepared.sources, gateway.renderer)
    claims = [claim for claim, _ in prepared.claims]
    gateway.renderer.number_placeholders(prepared.sources, claims)
    if prepared.draft and (extractor := extractor_among(prepared.checkers, prepared.options.author)):
        for at in range(0, len(claims), SENTENCES_PER_REQUEST):
            group = dict(enumerate(claims[at : at + SENTENCES_PER_REQUEST], 1))
            yield Outgoing(
                _recipient(extractor), gateway.outgoing(extraction_exchange(group).request(list(group)))
            )
    tasks = with_views(
        [Task(id, 0, claim, finder) for id, claim in enumerate(claims)], draft=bool(prepared.draft)
    )
    judging = Judging(workspace, gateway, "preview", lambda _: None)
    for checker in (checker for checker in prepared.checkers if not checker.on_device):
        keys = judging.keys(checker, tasks)
        for packet in pack(checker, keys, judging.cached(keys), CONTRACT):
            yield Outgoing(
                _recipient(checker), gateway.outgoing(packet.exchange(CONTRACT).request(packet.ids))
            )


def _recipient(checker: Checker) -> str:
    return f"{checker.provider.endpoint or checker.provider.company} ({checker.model})"


def _checking_tokens(prepared: Prepared, checker: Checker, claims: list[str], with_parts: bool) -> Tokens:
    texts = [source.text for source in prepared.sources]
    length, source_tokens = sum(map(len, texts)), likely_tokens(*texts)
    count = len(claims) * (_CLAIMS_PER_SENTENCE if with_parts else 1)
    same_language = {language_of(text) for text in texts} == {language_of(" ".join(claims))}
    searched = length > WHOLE_SOURCE_CHARACTERS and same_language
    requests = ceil(count / min(checker.claims_per_request, CLAIMS_PER_SEARCH if searched else count))
    readings = 1 if searched else ceil(length / BUDGET)
    prefix = readings * likely_tokens(CONTRACT) + int(
        source_tokens * (min(1, BUDGET / length) if searched else 1)
    )
    cached = not searched and requests > 2 and prefix >= checker.provider.warm_from_tokens
    return Tokens(
        requests * prefix + readings * likely_tokens(*claims) * count // len(claims),
        readings * count * _TOKENS_PER_REVIEW,
        cache_read=(requests - 1) * prefix if cached else 0,
        cache_write=prefix if cached else requests * prefix,
    )
