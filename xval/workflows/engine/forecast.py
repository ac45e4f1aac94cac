"""What a checker's requests are likely to cost, by its provider's token sizes, prices and cache rules."""

from collections.abc import Collection, Sequence
from functools import cache

from xval.checkers.contract import CONTRACT
from xval.checkers.messages import Tokens
from xval.checkers.prices import likely_tokens, usage_of
from xval.checkers.quotes import QuoteFinder
from xval.checkers.roster import Checker
from xval.core.review import Usage
from xval.workflows.engine.packets import Packet
from xval.workflows.engine.tasks import View

# In bytes of prose: a source's tags, a claim's JSON, the reply's schema, and what a review has besides words
# of its claim's length. The last, and the growth with the claim, are from some 650 reviews under the contract.
_LABEL, _ITEM, _SCHEMA, _REVIEW = 90, 25, 1_200, 300
_REVIEW_PER_CLAIM_TOKEN = 1.3
_THINKING = 0.4  # of a reply's tokens, at low effort. An allowance: it has not been measured.


def forecast(
    checker: Checker,
    packets: Sequence[Packet],
    cached: Collection[View],
    *,
    luck: float = 0,
    batch: bool = False,
) -> Usage:
    """`cached` are the prefixes that were sent a moment ago. `luck` is how often a cache that is not sure hits."""
    if not packets:
        return Usage()
    provider, sizes = checker.provider, checker.provider.token_sizes
    hits = 1 if provider.cache_is_sure else luck
    contract = likely_tokens(CONTRACT, sizes=sizes) + _SCHEMA / sizes.prose

    @cache
    def size_of(finder: QuoteFinder, view: View) -> float:
        texts = (finder.sources[excerpt.source].text[excerpt.start : excerpt.end] for excerpt in view)
        return likely_tokens(*texts, sizes=sizes) + len(view) * _LABEL / sizes.prose

    warm = set() if batch else set(cached)
    sent = output = read = written = 0.0
    for packet in packets:
        head, tail = packet.finder.renderer.split(packet.finder.sources, packet.view)
        prefix, count = contract + size_of(packet.finder, head), len(packet.tasks)
        claims = [task.claim for task in packet.tasks.values()]
        words = likely_tokens(*(claim.text for claim in claims), sizes=sizes)
        context = likely_tokens(*(claim.context for claim in claims), sizes=sizes)
        sent += prefix + size_of(packet.finder, tail) + words + context + count * _ITEM / sizes.prose
        output += (count * _REVIEW / sizes.prose + _REVIEW_PER_CLAIM_TOKEN * words) * (1 + _THINKING)
        if packet.shares_prefix and prefix >= provider.cache_from_tokens:
            if head in warm:
                read += prefix * hits
            elif provider.cache_is_sure:
                written += prefix
        if packet.warms_cache:
            warm.add(head)

    # Priced as one request of the mean size, since some prices rise with the length of a request.
    requests = len(packets)
    mean = Tokens(*(round(tokens / requests) for tokens in (sent, output, read, written)))
    return times(usage_of(checker, mean, batch=batch), requests)


def times(usage: Usage, factor: float) -> Usage:
    counts = {name: round(count * factor) for name, count in usage.model_dump(exclude={"cost"}).items()}
    return Usage(**counts, cost=usage.cost and usage.cost * factor)
