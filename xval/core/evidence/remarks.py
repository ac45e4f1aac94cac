"""The fixed sentences that on-device checkers give as explanations and doubts.

Like any model's words they are stored in the claim's language. Unlike those, they can be shown in the reader's.
"""

from enum import StrEnum
from functools import cache

from xval.core.translation import CATALOGUES, ENGLISH, in_language, say, to_say
from xval.core.verdicts import Verdict

EXPLANATIONS = {
    Verdict.SUPPORTED: to_say("The quoted text states this."),
    Verdict.CONTRADICTED: to_say("The quoted text conflicts with this."),
    Verdict.NOT_ENOUGH_INFORMATION: to_say("The closest passages do not state this."),
}


class Doubt(StrEnum):
    WEAK = to_say("The model is not sure of this verdict.")
    WORDING = to_say("Much of the claim's wording is not in the quoted text.")
    FIGURE = to_say("A figure in the claim is not in the quoted text.")
    NAME = to_say("A name in the claim is not in the source.")
    OTHER_FIGURE = to_say("The model cannot tell which figure of the quoted text belongs in the claim.")
    HEDGE = to_say("The source may give this only as an allegation or a possibility.")
    PRONOUN = to_say("The model cannot tell who or what the claim refers to.")
    FRAGMENT = to_say("This may be a heading or a remark, not a claim.")
    SCATTERED = to_say("The support is pieced together from many places.")
    UNREAD = to_say("A source is in a language that this model does not read.")


def worded(remark: str, language: str) -> str:
    """As it is stored for a claim in that language."""
    with in_language(language):
        return say(str(remark))


def in_readers_language(stored: str) -> str:
    """Any other remark is a model's own, and stays as it is."""
    remark = _by_wording().get(stored)
    return say(remark) if remark else stored


@cache
def _by_wording() -> dict[str, str]:
    remarks = [*EXPLANATIONS.values(), *map(str, Doubt)]
    return {worded(remark, language): remark for remark in remarks for language in (ENGLISH, *CATALOGUES)}
