"""Where a claim stands, in one word and one sign, for lists, the marked draft and the report."""

from collections.abc import Sequence
from functools import cached_property

from xval.core.result import ClaimResult
from xval.core.verdicts import Status, Verdict, Worded


class State(Worded):
    """From the worst to the best."""

    CONTRADICTED = "contradicted", "Contradicted"
    NO_EVIDENCE = "no_evidence", "Not enough information"
    OPEN = "open", "Needs a person"
    PENDING = "pending", "Not checked yet"
    WAIVED = "waived", "Waived"
    ELSEWHERE = "checked_elsewhere", "Checked elsewhere"
    SET_ASIDE = "set_aside", "No factual claim"
    SUPPORTED = "supported", "Supported"
    COVERED = "covered", "Decided with its sentence"

    @cached_property
    def rank(self) -> int:
        """0 for the worst."""
        return list(State).index(self)

    @property
    def sign(self) -> str:
        return "✕∅?…≈↗–✓↑"[self.rank]

    def counted(self, number: int) -> str:
        """Such as "16 need a person"."""
        return f"{number:,} {'need a person' if self == State.OPEN and number != 1 else self.words.lower()}"

    @property
    def is_cleared(self) -> bool:
        return self not in (State.CONTRADICTED, State.NO_EVIDENCE, State.OPEN, State.PENDING)


_BY_VERDICT = {
    Verdict.SUPPORTED: State.SUPPORTED,
    Verdict.CONTRADICTED: State.CONTRADICTED,
    Verdict.NOT_ENOUGH_INFORMATION: State.NO_EVIDENCE,
}


def state_of(claim: ClaimResult) -> State:
    if claim.checked_elsewhere:
        return State.ELSEWHERE
    if claim.excused:
        return State.WAIVED if claim.waived else State.COVERED if claim.covered else State.SET_ASIDE
    if claim.final_verdict:
        return _BY_VERDICT[claim.final_verdict]
    return State.PENDING if claim.status == Status.PENDING and not claim.reasons else State.OPEN


def sentence_states(claims: Sequence[ClaimResult]) -> list[tuple[ClaimResult, State]]:
    """A draft's sentences. Each is no better than the worst claim added under it."""
    states = {claim.id: state_of(claim) for claim in claims if claim.is_sentence}
    for part in claims:
        if part.part_of and not part.cleared:
            states[part.part_of] = min(states[part.part_of], state_of(part), key=lambda state: state.rank)
    return [(claim, states[claim.id]) for claim in claims if claim.id in states]
