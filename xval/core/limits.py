"""The stated limits. Each refusal names its limit."""

from xval.core.errors import InputError

FILE_BYTES = 50 * 1024 * 1024
SOURCE_CHARACTERS = 5_000_000
DRAFT_CHARACTERS = 1_000_000
CLAIMS_PER_RUN = 2_000
CLAIM_CHARACTERS = 2_000
WHOLE_SOURCE_CHARACTERS = 60_000
PROMPT_CHARACTERS = 150_000


def require_within(what: str, amount: int, limit: int, unit: str) -> None:
    if amount > limit:
        raise InputError(
            f"{what} has {amount:,} {unit}. The limit is {limit:,}: split it into smaller parts."
        )
