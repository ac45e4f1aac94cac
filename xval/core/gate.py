"""Whether a text may go on to a sign-off. One failing claim is enough, however good the rest."""

from collections.abc import Sequence

from xval.core.result import ClaimResult
from xval.core.verdicts import Gate


def gate_of(claims: Sequence[ClaimResult], all_read: bool) -> Gate:
    if any(claim.fails for claim in claims):
        return Gate.REVISE
    if claims and all_read and all(claim.cleared for claim in claims):
        return Gate.PASS
    return Gate.NEEDS_REVIEW
