"""The order in which an editor is taken through a version: the worst finding first."""

from collections.abc import Sequence

from xval.core.history.states import State, state_of
from xval.core.result import ClaimResult
from xval.core.verdicts import Reason, Verdict

_Rank = tuple[bool, int, int]
_WITH_EXPERTS = (Reason.REFERRED, Reason.DISPUTED)


class Worklist:
    def __init__(self, claims: Sequence[ClaimResult]) -> None:
        self._claims = claims
        self._positions = {claim.id: at for at, claim in enumerate(claims)}
        self._open = sorted((self._rank(claim), claim.id) for claim in claims if not claim.cleared)

    @property
    def first(self) -> int:
        return self._open[0][1] if self._open else self._claims[0].id

    def after_skipping(self, claim: ClaimResult) -> int:
        """The next claim that is not cleared, going round. Where there is none, the next in the text."""
        others = self._open_after(claim)
        return others[0][1] if others else self._in_text_after(claim)[0].id

    def after_deciding(self, claim: ClaimResult) -> int:
        """The next claim that waits for a decision. Someone who is reading cleared claims reads on."""
        waiting = (id for (dealt_with, *_), id in self._open_after(claim) if not dealt_with)
        reading_on = self._in_text_after(claim) if claim.cleared else []
        unread = (other.id for other in reading_on if other.settled_by != "person" and not other.excused)
        return next(waiting, None) or next(unread, claim.id)

    def beside(self, claim: ClaimResult) -> list[int]:
        """The claim and its neighbours in the text."""
        at = self._positions[claim.id]
        return [other.id for other in self._claims[max(0, at - 1) : at + 2]]

    def _rank(self, claim: ClaimResult) -> _Rank:
        """Whether a person has dealt with it, how bad it is, and where it stands."""
        dealt_with = claim.settled_by == "person" or any(why in _WITH_EXPERTS for why in claim.reasons)
        state = state_of(claim)
        one_contradicts = state == State.OPEN and any(
            r.verdict == Verdict.CONTRADICTED for r in claim.reviews
        )
        badness = 1 if one_contradicts else 2 * state.rank
        return dealt_with or claim.cleared, badness, self._positions[claim.id]

    def _open_after(self, claim: ClaimResult) -> list[tuple[_Rank, int]]:
        rank = self._rank(claim)
        return [*(o for o in self._open if o[0] > rank), *(o for o in self._open if o[0] < rank)]

    def _in_text_after(self, claim: ClaimResult) -> list[ClaimResult]:
        """Going round, so the claim itself comes last."""
        at = self._positions[claim.id] + 1
        return [*self._claims[at:], *self._claims[:at]]
