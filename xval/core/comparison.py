"""An evaluation's verdicts beside earlier ones, both against people's labels."""

from collections.abc import Sequence

from pydantic import BaseModel

from xval.core.metrics import Rate
from xval.core.verdicts import Verdict


class Verdicts(BaseModel):
    """What the checkers said about one case, in the order of their seats. None is a failure."""

    models: list[str]
    verdicts: list[Verdict | None]
    agreed: Verdict | None = None

    def counterpart(self, seat: int, model: str) -> int | None:
        """The seat to compare with: that of the same model, or else the same seat."""
        if model in self.models and self.models.count(model) == 1:
            return self.models.index(model)
        return seat if seat < len(self.models) else None


class JudgedCase(BaseModel):
    case_id: int
    claim: str
    label: Verdict
    now: Verdicts
    before: Verdicts | None


class Flip(BaseModel):
    case_id: int
    claim: str
    label: Verdict
    model: str
    before: Verdict | None
    now: Verdict | None


class Score(BaseModel):
    """A failure counts as wrong. `earlier` and `now_on_earlier` cover only cases with an earlier verdict."""

    model: str
    accuracy: Rate = Rate()
    failures: int = 0
    earlier: Rate = Rate()
    now_on_earlier: Rate = Rate()


class Comparison(BaseModel):
    scores: list[Score]
    true_cleared: Rate
    false_cleared: Rate
    flips: list[Flip]

    def regressions(self, min_accuracy: float | None, max_drop: float | None) -> list[str]:
        found = []
        for score in self.scores:
            drop = score.earlier.share - score.now_on_earlier.share
            if min_accuracy is not None and score.accuracy.share < min_accuracy:
                found.append(
                    f"{score.model}: accuracy is {score.accuracy.share:.1%}, below {min_accuracy:.1%}."
                )
            if max_drop is not None and drop > max_drop + 1e-9:
                found.append(f"{score.model}: accuracy fell by {drop * 100:.1f} points.")
        return found


def compare(cases: Sequence[JudgedCase]) -> Comparison:
    scores = [Score(model=model) for model in (cases[0].now.models if cases else [])]
    cleared, flips = {True: Rate(), False: Rate()}, []
    for case in cases:
        true = case.label == Verdict.SUPPORTED
        cleared[true] = cleared[true].plus(case.now.agreed == Verdict.SUPPORTED)
        for seat, (score, now) in enumerate(zip(scores, case.now.verdicts, strict=True)):
            score.accuracy = score.accuracy.plus(now == case.label)
            score.failures += now is None
            if case.before and (old_seat := case.before.counterpart(seat, score.model)) is not None:
                before = case.before.verdicts[old_seat]
                score.earlier = score.earlier.plus(before == case.label)
                score.now_on_earlier = score.now_on_earlier.plus(now == case.label)
                if before != now:
                    about = case.model_dump(include={"case_id", "claim", "label"})
                    flips.append(Flip(**about, model=score.model, before=before, now=now))
    return Comparison(scores=scores, true_cleared=cleared[True], false_cleared=cleared[False], flips=flips)
