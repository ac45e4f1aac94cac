"""What goes to a checker, and what comes back before code has tested it."""

from typing import NamedTuple

from pydantic import BaseModel

from xval.core.verdicts import Failure, Verdict


class Claim(NamedTuple):
    text: str
    context: str = ""  # the draft's words that tell what the claim refers to; never evidence


class Answer(BaseModel):
    """A verdict with its quote, or a failure with its cause."""

    verdict: Verdict | None = None
    failure: Failure | None = None
    failure_detail: str = ""
    evidence_quote: str = ""
    conflicting_quote: str = ""  # a passage that says the opposite of the evidence
    explanation: str = ""
    uncertainty: str = ""
    unsure: bool = False  # set by on-device checkers alone
    factual: bool = True
