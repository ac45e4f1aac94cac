"""From a model's readings of a few passages to its answer on a claim."""

from typing import TYPE_CHECKING

from xval.checkers.ondevice.models import Model
from xval.checkers.ondevice.passages import Library
from xval.core.answer import Answer, Claim
from xval.core.language import language_of
from xval.core.verdicts import Verdict

if TYPE_CHECKING:
    from xval.checkers.ondevice.entailment import Entailment

_EXPLANATIONS = {
    Verdict.SUPPORTED: ("The quoted text states this.", "인용한 부분에 이 내용이 나와 있습니다."),
    Verdict.CONTRADICTED: ("The quoted text conflicts with this.", "인용한 부분이 이 내용과 어긋납니다."),
    Verdict.NOT_ENOUGH_INFORMATION: (
        "The closest passages do not state this.",
        "가장 가까운 대목에도 이 내용은 나와 있지 않습니다.",
    ),
}
_UNSURE = ("The model is not sure of this verdict.", "모델이 이 판정을 확신하지 못합니다.")


def answer(model: Model, entailment: "Entailment", library: Library, claim: Claim) -> Answer:
    korean = language_of(claim.text) == "ko"
    best = library.ranked(claim.text)[:2]
    passages = dict.fromkeys([*((n,) for n in best), *(library.covering(claim.text, n) for n in best[:1])])
    readings = {
        passage: entailment(library.read(passage), claim.text)
        for passage in passages
        if entailment.fits(library.read(passage), claim.text)
    }
    verdict, quote, sure = Verdict.NOT_ENOUGH_INFORMATION, "", False
    if readings:
        best_for = max(readings, key=lambda passage: readings[passage].supports)
        against = max(readings, key=lambda passage: readings[passage].contradicts)
        if (chance := readings[best_for].supports) > 0.5:
            verdict, quote, sure = Verdict.SUPPORTED, library.quote(best_for), chance >= model.sure_support
        elif (chance := readings[against].contradicts) > 0.5:
            verdict, quote, sure = (
                Verdict.CONTRADICTED,
                library.quote(against),
                chance >= model.sure_contradiction,
            )
        else:
            sure = min(reading.neither for reading in readings.values()) >= model.sure_absence
    return Answer(
        verdict=verdict,
        evidence_quote=quote,
        explanation=_EXPLANATIONS[verdict][korean],
        unsure=not sure,
        uncertainty="" if sure else _UNSURE[korean],
    )
