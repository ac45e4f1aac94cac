"""Reasons to be unsure, among them the mistakes that entailment models make with confidence."""

import re
from enum import Enum

from xval.checkers.ondevice.library import Library, Passage, stems
from xval.core.figures import figures_in, values_in


class Doubt(Enum):
    """In English and in Korean."""

    WEAK = "The model is not sure of this verdict.", "모델이 이 판정을 확신하지 못합니다."
    WORDING = (
        "Much of the claim's wording is not in the quoted text.",
        "주장의 표현 중 상당 부분이 인용한 부분에 없습니다.",
    )
    FIGURE = "A figure in the claim is not in the quoted text.", "주장의 수치가 인용한 부분에 없습니다."
    NAME = "A name in the claim is not in the source.", "주장에 나온 이름이 자료에 없습니다."
    OTHER_FIGURE = (
        "The model cannot tell which figure of the quoted text belongs in the claim.",
        "인용한 부분의 어느 수치가 주장에 해당하는지 모델이 가리지 못합니다.",
    )
    HEDGE = (
        "The source may give this only as an allegation or a possibility.",
        "자료는 이 내용을 의혹이나 가능성으로만 전하는 것일 수 있습니다.",
    )
    PRONOUN = (
        "The model cannot tell who or what the claim refers to.",
        "주장이 누구 또는 무엇을 가리키는지 모델이 알지 못합니다.",
    )
    FRAGMENT = (
        "This may be a heading or a remark, not a claim.",
        "주장이 아니라 제목이나 덧붙인 말일 수 있습니다.",
    )
    SCATTERED = (
        "The support is pieced together from many places.",
        "근거가 여러 곳에 흩어져 있습니다.",
    )
    UNREAD = (
        "A source is in a language that this model does not read.",
        "이 모델이 읽지 못하는 언어로 된 자료가 있습니다.",
    )


_HEDGE = re.compile(
    r"\b(?:may|might|could|likely|[Aa]lleg\w+|accus(?:e[sd]?|ing)|[Rr]eportedly|purported\w*|supposedly"
    r"|[Rr]umou?r\w*|[Uu]nconfirmed|suspected of|suspects? that|claim(?:s|ed)? (?:that|to have))\b"
    r"|혐의|의혹|주장(?:했|하|한)|소문|추정"
)
_CAUTION = re.compile(
    r"\b(?:may|might|could|can|would|possib\w+|potential\w*|likely|able|allow\w*|permit\w*|entitled|right"
    r"|risk|sa(?:id|ys?)|claim\w*|according|charge[sd]|suspect\w*|report\w*|believe\w*|suggest\w*)\b"
)
_NAME = re.compile(r"(?<=[\w,.] )[A-Z][a-z]\w+")


def doubt_about_support(statement: str, library: Library, passage: Passage) -> Doubt | None:
    """What the words show to be wrong with a passage that the model takes for support."""
    stated = values_in(library.read(passage))
    if any(figure.readings.isdisjoint(stated) for figure in figures_in(statement)):
        return Doubt.FIGURE
    if _drops_hedge(statement, library.closest(statement, passage)):
        return Doubt.HEDGE
    return None


def lacks_name(statement: str, library: Library) -> bool:
    return any(map(library.lacks, stems(" ".join(_NAME.findall(statement)))))


def _drops_hedge(statement: str, evidence: str) -> bool:
    """The evidence says "police allege X" or "may X", and the statement plainly says "X"."""
    hedge = _HEDGE.search(evidence)
    if not hedge or _HEDGE.search(statement) or _CAUTION.search(statement):
        return False
    # English puts what is hedged after the word, and Korean before it.
    before, after = evidence[: hedge.start()], evidence[hedge.end() :]
    hedged, plain = (after, before) if hedge[0].isascii() else (before, after)
    return bool((stems(hedged) - stems(plain)) & stems(statement))
