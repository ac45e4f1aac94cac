"""The stated limits. Each refusal names its limit."""

from xval.core.errors import InputError, XvalError
from xval.core.translation import to_say

FILE_BYTES = 50 * 1024 * 1024
SOURCE_CHARACTERS = 5_000_000
DRAFT_CHARACTERS = 1_000_000
CLAIMS_PER_RUN = 2_000
CLAIM_CHARACTERS = 2_000
WHOLE_SOURCE_CHARACTERS = 60_000
PROMPT_CHARACTERS = 150_000

_PAST_THE_LIMIT = {
    "characters": to_say(
        "{what} has {amount:,} characters. The limit is {limit:,}: split it into smaller parts."
    ),
    "claims": to_say("{what} has {amount:,} claims. The limit is {limit:,}: split it into smaller parts."),
    "sources": to_say("{what} has {amount:,} sources. The limit is {limit:,}: split it into smaller parts."),
    "addresses to fetch": to_say(
        "{what} has {amount:,} addresses to fetch. The limit is {limit:,}: split it into smaller parts."
    ),
}


def require_within(what: str, amount: int, limit: int, unit: str, **values: object) -> None:
    """`what` names the thing, as `to_say("The draft")`, or as `to_say("Claim {number}")` with `values`."""
    if amount > limit:
        raise InputError(_PAST_THE_LIMIT[unit], what=XvalError(what, **values), amount=amount, limit=limit)
