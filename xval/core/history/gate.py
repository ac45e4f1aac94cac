"""Whether a text may go on to a sign-off, and whether a sign-off still stands."""

from collections.abc import Sequence

from xval.core.history.log import DECISIONS, Action, Step
from xval.core.history.settlement import ClaimState, settle
from xval.core.result import ClaimResult
from xval.core.verdicts import Gate


def gate_of(claims: Sequence[ClaimResult], all_read: bool) -> Gate:
    """One failing claim is enough, however good the rest."""
    if any(claim.fails for claim in claims):
        return Gate.REVISE
    if claims and all_read and all(claim.cleared for claim in claims):
        return Gate.PASS
    return Gate.NEEDS_REVIEW


def upset_since(sign_off: Step, states: Sequence[ClaimState]) -> bool:
    """Whether a decision that was signed off has been questioned since, or the pass now rests on a later one."""
    for state in (state for state in states if state.revision > sign_off.id):
        signed = {step.id for step in state.history if step.id < sign_off.id and step.action in DECISIONS}
        for step in state.bearing_steps:
            questions = step.rejects or step.action in (Action.REOPEN, Action.REFER)
            undoes = step.action == Action.UNDO and not signed.isdisjoint(step.lifts)
            if step.id > sign_off.id and (questions or undoes):
                return True
        if not settle(state.facts.before(sign_off)).claim.cleared:
            return True
    return False
