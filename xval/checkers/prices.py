"""What tokens cost, from genai-prices' offline list."""

from xval.checkers.messages import Prompt, Tokens
from xval.checkers.providers.profiles import PROVIDERS, TokenSizes
from xval.checkers.roster import Checker
from xval.core.review import Usage

_FIGURES = b"0123456789.,%$()-|"
_DENSEST = min(provider.token_sizes for provider in PROVIDERS.values())


def usage_of(checker: Checker, tokens: Tokens, *, batch: bool = False) -> Usage:
    import genai_prices

    counts = genai_prices.Usage(
        input_tokens=max(tokens.input, tokens.cache_read + tokens.cache_write),
        output_tokens=tokens.output,
        cache_read_tokens=tokens.cache_read,
        cache_write_tokens=tokens.cache_write,
    )
    context = {"processing": "batch"} if batch else None
    try:
        price = genai_prices.calc_price(
            counts, checker.model, provider_id=checker.provider.company.lower(), price_context=context
        )
        cost = float(price.total_price)
    except LookupError:
        cost = None
    return Usage(
        requests=1,
        input_tokens=tokens.input,
        cached_tokens=tokens.cache_read,
        output_tokens=tokens.output,
        cost=cost,
    )


def likely_tokens(*texts: str, sizes: TokenSizes = _DENSEST) -> int:
    text = "".join(texts)
    latin = text.encode("ascii", "ignore")
    prose = len(latin.translate(None, _FIGURES))
    other = len(text.encode()) - len(latin)
    return round(prose / sizes.prose + (len(latin) - prose) / sizes.figures + other / sizes.other_scripts)


def most_tokens(prompt: Prompt) -> Tokens:
    """A generous bound for one request: half more than the likely input, none of it cached, and the longest reply."""
    sent = likely_tokens(prompt.system, *prompt.texts) * 3 // 2 + 500
    return Tokens(sent, prompt.max_tokens, cache_write=sent)


def total(usages: list[Usage]) -> Usage:
    counts = {
        name: sum(getattr(usage, name) for usage in usages) for name in Usage.model_fields if name != "cost"
    }
    costs = [usage.cost for usage in usages if usage.cost is not None]
    return Usage(**counts, cost=sum(costs) if len(costs) == len(usages) else None)
