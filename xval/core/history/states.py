"""Where a claim stands, in one word and one sign, for lists, the marked draft and the report."""

from collections.abc import Sequence
from functools import cached_property

from xval.core.result import ClaimResult
from xval.core.translation import say, say_count, to_say
from xval.core.verdicts import Status, Verdict, Worded


class State(Worded):
    """From the worst to the best."""

    CONTRADICTED = "contradicted", to_say("Contradicted")
    NO_EVIDENCE = "no_evidence", to_say("Not enough information")
    OPEN = "open", to_say("Needs a person")
    PENDING = "pending", to_say("Not checked yet")
    WAIVED = "waived", to_say("Waived")
    ELSEWHERE = "checked_elsewhere", to_say("Checked elsewhere")
    SET_ASIDE = "set_aside", to_say("No factual claim")
    SUPPORTED = "supported", to_say("Supported")
    COVERED = "covered", to_say("Decided with its sentence")

    @cached_property
    def rank(self) -> int:
        """0 for the worst."""
        return list(State).index(self)

    @property
    def sign(self) -> str:
        return "✕∅?…≈↗–✓↑"[self.rank]

    def counted(self, number: int) -> str:
        """Such as "16 need a person"."""
        if self == State.OPEN:
            return say_count("{count:,} needs a person", "{count:,} need a person", number)
        return say(_COUNTED[self], count=number)

    @property
    def is_cleared(self) -> bool:
        return self not in (State.CONTRADICTED, State.NO_EVIDENCE, State.OPEN, State.PENDING)


_COUNTED = {
    State.CONTRADICTED: to_say("{count:,} contradicted"),
    State.NO_EVIDENCE: to_say("{count:,} not enough information"),
    State.PENDING: to_say("{count:,} not checked yet"),
    State.WAIVED: to_say("{count:,} waived"),
    State.ELSEWHERE: to_say("{count:,} checked elsewhere"),
    State.SET_ASIDE: to_say("{count:,} with no factual claim"),
    State.SUPPORTED: to_say("{count:,} supported"),
    State.COVERED: to_say("{count:,} decided with its sentence"),
}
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
