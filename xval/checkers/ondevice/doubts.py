"""Reasons to be unsure, among them the mistakes that entailment models make with confidence."""

import re

from xval.checkers.ondevice.library import Library, Passage, stems
from xval.core.evidence.remarks import Doubt
from xval.core.ledger.figures import figures_in, values_in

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
