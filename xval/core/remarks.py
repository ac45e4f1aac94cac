"""The fixed sentences that on-device checkers give as explanations and doubts.

Like any model's words they are stored in the claim's language. Unlike those, they can be shown in the reader's.
"""

from enum import Enum

from xval.core.translation import say, to_say
from xval.core.verdicts import Verdict

EXPLANATIONS = {
    Verdict.SUPPORTED: (to_say("The quoted text states this."), "인용한 부분에 이 내용이 나와 있습니다."),
    Verdict.CONTRADICTED: (
        to_say("The quoted text conflicts with this."),
        "인용한 부분이 이 내용과 어긋납니다.",
    ),
    Verdict.NOT_ENOUGH_INFORMATION: (
        to_say("The closest passages do not state this."),
        "가장 가까운 대목에도 이 내용은 나와 있지 않습니다.",
    ),
}


class Doubt(Enum):
    """As stored for a claim in English, and for one in Korean."""

    WEAK = to_say("The model is not sure of this verdict."), "모델이 이 판정을 확신하지 못합니다."
    WORDING = (
        to_say("Much of the claim's wording is not in the quoted text."),
        "주장의 표현 중 상당 부분이 인용한 부분에 없습니다.",
    )
    FIGURE = (
        to_say("A figure in the claim is not in the quoted text."),
        "주장의 수치가 인용한 부분에 없습니다.",
    )
    NAME = to_say("A name in the claim is not in the source."), "주장에 나온 이름이 자료에 없습니다."
    OTHER_FIGURE = (
        to_say("The model cannot tell which figure of the quoted text belongs in the claim."),
        "인용한 부분의 어느 수치가 주장에 해당하는지 모델이 가리지 못합니다.",
    )
    HEDGE = (
        to_say("The source may give this only as an allegation or a possibility."),
        "자료는 이 내용을 의혹이나 가능성으로만 전하는 것일 수 있습니다.",
    )
    PRONOUN = (
        to_say("The model cannot tell who or what the claim refers to."),
        "주장이 누구 또는 무엇을 가리키는지 모델이 알지 못합니다.",
    )
    FRAGMENT = (
        to_say("This may be a heading or a remark, not a claim."),
        "주장이 아니라 제목이나 덧붙인 말일 수 있습니다.",
    )
    SCATTERED = (
        to_say("The support is pieced together from many places."),
        "근거가 여러 곳에 흩어져 있습니다.",
    )
    UNREAD = (
        to_say("A source is in a language that this model does not read."),
        "이 모델이 읽지 못하는 언어로 된 자료가 있습니다.",
    )


_MESSAGES = {
    stored: pair[0] for pair in [*EXPLANATIONS.values(), *(d.value for d in Doubt)] for stored in pair
}


def in_readers_language(remark: str) -> str:
    """Any other remark is a model's own, and stays as it is."""
    return say(_MESSAGES[remark]) if remark in _MESSAGES else remark
