"""How far a version is on its way to sign-off, and what it rests on."""

from collections import Counter
from collections.abc import Sequence

from pydantic import BaseModel

from xval.core.history.states import State, sentence_states, state_of
from xval.core.result import ClaimResult
from xval.core.translation import say, to_say
from xval.core.verdicts import Gate, Worded


class Stage(Worded):
    CHECKING = "pending", to_say("Not checked yet")
    REVISE = "revise", to_say("Revise")
    NEEDS_REVIEW = "needs_review", to_say("Needs review")
    PASS = "pass", to_say("Pass")
    SIGNED_OFF = "signed_off", to_say("Signed off")


class Summary(BaseModel, frozen=True):
    gate: Gate
    signed_off: bool
    counts: dict[State, int]

    @property
    def stage(self) -> Stage:
        if self.signed_off:
            return Stage.SIGNED_OFF
        return Stage.CHECKING if State.PENDING in self.counts else Stage(self.gate.value)

    @property
    def open(self) -> int:
        return sum(count for state, count in self.counts.items() if not state.is_cleared)

    @property
    def is_qualified(self) -> bool:
        """It passes, but partly on a person's word instead of the sources."""
        return self.gate == Gate.PASS and not self.counts.keys().isdisjoint((State.WAIVED, State.ELSEWHERE))

    @property
    def tone(self) -> str:
        """The CSS class that colours it."""
        return "qualified" if self.is_qualified else self.stage

    @property
    def in_words(self) -> str:
        if not self.is_qualified:
            return self.stage.words
        return say("Signed off with exceptions") if self.signed_off else say("Pass with exceptions")

    @property
    def counts_in_words(self) -> str:
        """Such as "2 supported, 16 waived"."""
        order = sorted(self.counts, key=lambda state: (state != State.SUPPORTED, state.rank))
        return ", ".join(state.counted(self.counts[state]) for state in order)


def counts_of(claims: Sequence[ClaimResult]) -> dict[State, int]:
    """A sentence counts once, together with the claims added under it."""
    loose = (state_of(claim) for claim in claims if claim.draft_span is None)
    return Counter([*(state for _, state in sentence_states(claims)), *loose])
