"""A model's answer on a claim, put together from its conclusions on the claim's statements."""

from dataclasses import dataclass

from xval.checkers.ondevice.conclusions import Conclusion, Reader, find
from xval.checkers.ondevice.library import Library
from xval.checkers.ondevice.models import Model
from xval.checkers.ondevice.passages import Closeness, Search
from xval.checkers.ondevice.statements import Statement, statements
from xval.core.cases import Claim
from xval.core.evidence.remarks import EXPLANATIONS, Doubt, worded
from xval.core.review import Review
from xval.core.text.language import language_of
from xval.core.verdicts import Verdict

_MOST_PLACES = 5  # from more, a claim's words can be collected whether or not it is true
_WORST_FIRST = (Verdict.CONTRADICTED, Verdict.NOT_ENOUGH_INFORMATION, Verdict.SUPPORTED)


@dataclass(frozen=True)
class Examiner:
    """One model, and the sources that it can read."""

    model: Model
    read: Reader
    library: Library
    closeness: Closeness | None = None
    reads_all: bool = True  # False when a source was left out for its language

    def answer(self, claim: Claim) -> Review:
        conclusion = self._together([self._find(statement) for statement in statements(claim)])
        language = language_of(claim.text)
        return Review(
            verdict=conclusion.verdict,
            evidence=self.library.quotes(conclusion.passage),
            conflicting_quote=" ... ".join(self.library.quotes(conclusion.conflict)),
            explanation=worded(EXPLANATIONS[conclusion.verdict], language),
            unsure=conclusion.doubt is not None,
            uncertainty=worded(conclusion.doubt, language) if conclusion.doubt else "",
        )

    def _find(self, statement: Statement) -> Conclusion:
        search = Search(self.library, statement.text, self.closeness)
        conclusion = find(self.model, self.read, self.library, search, statement.text)
        if conclusion.doubt:
            return conclusion
        # Support confirms a guess at a pronoun. Any other verdict may only show that the guess was wrong.
        if statement.dangling or (statement.guessed and conclusion.verdict is not Verdict.SUPPORTED):
            return conclusion._replace(doubt=Doubt.PRONOUN)
        if conclusion.verdict is not Verdict.SUPPORTED and statement.is_fragment:
            return conclusion._replace(doubt=Doubt.FRAGMENT)
        if conclusion.verdict is Verdict.NOT_ENOUGH_INFORMATION and not self.reads_all:
            return conclusion._replace(doubt=Doubt.UNREAD)
        return conclusion

    def _together(self, conclusions: list[Conclusion]) -> Conclusion:
        """A claim is supported only when all of it is."""
        if failed := [
            conclusion for conclusion in conclusions if conclusion.verdict is not Verdict.SUPPORTED
        ]:
            return min(failed, key=lambda found: (bool(found.doubt), _WORST_FIRST.index(found.verdict)))
        used = sorted({number for conclusion in conclusions for number in conclusion.passage})
        doubt = next((conclusion.doubt for conclusion in conclusions if conclusion.doubt), None)
        if len(self.library.quotes(tuple(used))) > _MOST_PLACES:
            doubt = doubt or Doubt.SCATTERED
        conflict = next((conclusion.conflict for conclusion in conclusions if conclusion.conflict), ())
        return Conclusion(Verdict.SUPPORTED, tuple(used), doubt, conflict)
