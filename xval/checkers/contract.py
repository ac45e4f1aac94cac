"""The checkers' contract: the instructions, the form of a reply, and what makes a reply valid."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from pydantic import BaseModel

from xval.checkers.messages import Problem, Request, digest
from xval.checkers.quotes import QuoteFinder
from xval.checkers.repair import Exchange, Outcome, read_entries
from xval.core.cases import Claim
from xval.core.review import Review
from xval.core.source import Excerpt
from xval.core.verdicts import Failure, Verdict

CONTRACT = Path(__file__).with_name("contract.md").read_text(encoding="utf-8")
_LONGEST_REMARK = 800


class ReviewEntry(BaseModel, str_strip_whitespace=True):
    claim_id: int
    evidence_quote: str
    explanation: str
    verdict: Verdict
    uncertainty: str
    conflicting_quote: str = ""
    factual: bool = True


class Reviews(BaseModel):
    reviews: list[ReviewEntry]


SCHEMA_VERSION = digest(Reviews.model_json_schema())[:12]


def prompt_version(contract: str) -> str:
    return digest(contract)[:12]


def as_item(claim: Claim) -> dict[str, str]:
    return {"claim": claim.text} | ({"context": claim.context} if claim.context else {})


def review_exchange(
    contract: str, finder: QuoteFinder, excerpts: Sequence[Excerpt], claims: Mapping[int, Claim]
) -> Exchange[Review]:
    def request(ids: Sequence[int]) -> Request:
        data = [{"id": id, **as_item(claims[id])} for id in ids]
        return Request(contract, Reviews, data, finder.sources, excerpts, max_tokens=2_000 + 500 * len(ids))

    def read(text: str, ids: Sequence[int]) -> dict[int, Outcome[Review]]:
        entries = read_entries(text, ids, "reviews", "claim_id", ReviewEntry)
        return {
            id: _tested(entry.value, finder) if entry.value else Outcome(problem=entry.problem)
            for id, entry in entries.items()
        }

    return Exchange(request, read)


def _tested(entry: ReviewEntry, finder: QuoteFinder) -> Outcome[Review]:
    if max(len(entry.explanation), len(entry.uncertainty)) > _LONGEST_REMARK:
        detail = f"Keep explanation and uncertainty under {_LONGEST_REMARK} characters, and do not repeat yourself."
        return Outcome(problem=Problem(Failure.INVALID, detail))
    answer = Review(**entry.model_dump(exclude={"claim_id"}))
    if not answer.evidence_quote and answer.verdict != Verdict.NOT_ENOUGH_INFORMATION:
        return Outcome(
            answer, Problem(Failure.QUOTE_NOT_FOUND, f"The verdict {answer.verdict} needs a quote.")
        )
    for name in ("evidence_quote", "conflicting_quote"):
        quote = getattr(answer, name)
        if quote and not finder.anchor(quote, "").anchored:
            detail = (
                f"{name} “{quote[:200]}” is not there. Copy the words exactly, from one source and in its order; "
                "an ellipsis must skip more than three words."
            )
            return Outcome(answer, Problem(Failure.QUOTE_NOT_FOUND, detail))
    return Outcome(answer)
