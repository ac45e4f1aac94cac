"""An evaluation's verdicts beside earlier ones, both against people's labels."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product

from pydantic import BaseModel

from xval.core.measuring.metrics import Rate
from xval.core.review import Review
from xval.core.translation import say, say_list
from xval.core.verdicts import Failure, Verdict


class Verdicts(BaseModel):
    """What the checkers said about one case, in the order of their seats. None is a failure."""

    models: list[str]
    verdicts: list[Verdict | None]
    agreed: Verdict | None = None
    checkers: list[str] = []
    failures: dict[int, Failure] = {}  # by seat

    @classmethod
    def of(cls, reviews: Sequence[Review], agreed: Verdict | None = None) -> "Verdicts":
        return cls(
            models=[review.model or review.checker for review in reviews],
            checkers=[review.checker for review in reviews],
            verdicts=[review.verdict for review in reviews],
            agreed=agreed,
            failures={
                seat: review.failure
                for seat, review in enumerate(reviews)
                if review.failure and not review.verdict
            },
        )

    def counterparts(self, earlier: "Verdicts") -> dict[int, int]:
        """For each seat, the earlier one to compare with: the same model's, or else the same checker's.

        A new checker is compared with the one whose place it took. If it stands alone, that cannot be told.
        """
        found: dict[int, int] = {}
        for now, then in ((self.models, earlier.models), (self.checkers, earlier.checkers)):
            for (seat, name), (old_seat, old_name) in product(enumerate(now), enumerate(then)):
                if name == old_name and seat not in found and old_seat not in found.values():
                    found[seat] = old_seat
        new = [seat for seat in range(len(self.models)) if seat not in found]
        old = [seat for seat in range(len(earlier.models)) if seat not in found.values()]
        return found | dict(zip(new, old, strict=True)) if len(new) == len(old) else found


class JudgedCase(BaseModel):
    case_id: int
    claim: str
    label: Verdict
    now: Verdicts
    before: Verdicts


class Flip(BaseModel):
    case_id: int
    claim: str
    label: Verdict
    model: str
    earlier_model: str
    before: Verdict | None
    now: Verdict | None

    @property
    def in_words(self) -> list[str]:
        """The label, the earlier verdict and the new one."""
        return [each.words if each else say("no verdict") for each in (self.label, self.before, self.now)]


class Score(BaseModel):
    """A failure counts as wrong. `earlier` and `now_on_earlier` cover only cases with an earlier verdict."""

    model: str
    accuracy: Rate = Rate()
    failures: int = 0
    causes: list[Failure] = []  # of the failures
    earlier: Rate = Rate()
    now_on_earlier: Rate = Rate()
    earlier_models: list[str] = []

    @property
    def failures_in_words(self) -> str:
        causes = "; ".join(cause.words for cause in self.causes)
        return f"{self.failures:,} ({causes})" if causes else f"{self.failures:,}"

    @property
    def earlier_in_words(self) -> str:
        if not self.earlier_models:
            return say("No earlier checker corresponds to this one.")
        about = {
            "models": say_list(self.earlier_models),
            "earlier": self.earlier,
            "now": self.now_on_earlier.brief,
        }
        if self.earlier.cases == self.accuracy.cases:
            return say("{models}: {earlier}", **about)
        return say("{models}: {earlier}. Now, on the same cases: {now}", **about)


class Comparison(BaseModel):
    scores: list[Score]
    true_cleared: Rate
    false_cleared: Rate
    flips: list[Flip]
    earlier_accuracy: dict[str, Rate]  # of every earlier model, on the cases that it shares with this run

    @property
    def in_words(self) -> list[str]:
        """What the scores leave unsaid. One checker alone clears nothing."""
        compared = {model for score in self.scores for model in score.earlier_models}
        others = [
            say("Also in the baseline: {model}, {rate}", model=model, rate=rate)
            for model, rate in self.earlier_accuracy.items()
            if model not in compared
        ]
        cleared = [
            say("True claims cleared: {rate}", rate=self.true_cleared),
            say("False claims cleared: {rate}", rate=self.false_cleared),
        ]
        return others + cleared if len(self.scores) > 1 else others

    def regressions(self, min_accuracy: float | None, max_drop: float | None) -> list[str]:
        found = []
        for score in self.scores:
            drop = score.earlier.share - score.now_on_earlier.share
            if min_accuracy is not None and score.accuracy.share < min_accuracy:
                found.append(
                    say(
                        "{model}: accuracy is {share:.1%}, below {least:.1%}.",
                        model=score.model,
                        share=score.accuracy.share,
                        least=min_accuracy,
                    )
                )
            if max_drop is not None and drop > max_drop + 1e-9:
                found.append(
                    say(
                        "{model}: accuracy fell by {points:.1f} points.", model=score.model, points=drop * 100
                    )
                )
        return found


def compare(cases: Sequence[JudgedCase]) -> Comparison:
    scores = [Score(model=model) for model in (cases[0].now.models if cases else [])]
    cleared, flips = {True: Rate(), False: Rate()}, []
    earlier: defaultdict[str, Rate] = defaultdict(Rate)
    for case in cases:
        true, before = case.label == Verdict.SUPPORTED, case.before
        cleared[true] = cleared[true].plus(case.now.agreed == Verdict.SUPPORTED)
        for score, now in zip(scores, case.now.verdicts, strict=True):
            score.accuracy = score.accuracy.plus(now == case.label)
            score.failures += now is None
        for seat, cause in case.now.failures.items():
            scores[seat].causes = sorted({*scores[seat].causes, cause})
        for model, then in zip(before.models, before.verdicts, strict=True):
            earlier[model] = earlier[model].plus(then == case.label)
        for seat, old_seat in sorted(case.now.counterparts(before).items()):
            score, now = scores[seat], case.now.verdicts[seat]
            model, then = before.models[old_seat], before.verdicts[old_seat]
            score.earlier = score.earlier.plus(then == case.label)
            score.now_on_earlier = score.now_on_earlier.plus(now == case.label)
            score.earlier_models = sorted({*score.earlier_models, model})
            if then != now:
                about = case.model_dump(include={"case_id", "claim", "label"})
                flips.append(Flip(**about, model=score.model, earlier_model=model, before=then, now=now))
    return Comparison(
        scores=scores,
        true_cleared=cleared[True],
        false_cleared=cleared[False],
        flips=flips,
        earlier_accuracy=earlier,
    )
