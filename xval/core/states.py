"""Where a claim stands, in one word and one sign, for lists, the marked draft and the report."""

from collections.abc import Iterable

from xval.core.result import ClaimResult
from xval.core.verdicts import Status, Verdict, Worded


class State(Worded):
    """From the worst to the best."""

    CONTRADICTED = "contradicted", "Contradicted"
    NO_EVIDENCE = "no_evidence", "No evidence in the source"
    OPEN = "open", "Needs a person"
    PENDING = "pending", "Not checked yet"
    WAIVED = "waived", "Waived"
    SET_ASIDE = "set_aside", "No factual claim"
    SUPPORTED = "supported", "Supported"
    COVERED = "covered", "Decided with its sentence"

    @property
    def sign(self) -> str:
        return "✕∅?…≈–✓↑"[list(State).index(self)]


_BY_VERDICT = {
    Verdict.SUPPORTED: State.SUPPORTED,
    Verdict.CONTRADICTED: State.CONTRADICTED,
    Verdict.NOT_ENOUGH_INFORMATION: State.NO_EVIDENCE,
}


def state_of(claim: ClaimResult) -> State:
    if claim.excused:
        return State.WAIVED if claim.waived else State.COVERED if claim.covered else State.SET_ASIDE
    if claim.final_verdict:
        return _BY_VERDICT[claim.final_verdict]
    return State.PENDING if claim.status == Status.PENDING and not claim.reasons else State.OPEN


def state_of_sentence(sentence: ClaimResult, parts: Iterable[ClaimResult]) -> State:
    """A sentence is no better than the worst of its parts."""
    return min(
        [state_of(sentence), *(state_of(part) for part in parts if not part.cleared)], key=list(State).index
    )
