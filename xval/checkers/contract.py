"""The checkers' contract: the instructions, the form of a reply, and what makes a reply valid."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, BeforeValidator

from xval.checkers.messages import Problem, Request, digest
from xval.checkers.quotes import QuoteFinder
from xval.checkers.repair import Exchange, Outcome, read_entries
from xval.core.cases import Claim
from xval.core.evidence.uncertainty import is_doubt
from xval.core.ledger.models import Working
from xval.core.ledger.repair import working_problem
from xval.core.review import Review
from xval.core.source import Excerpt
from xval.core.verdicts import Failure, Verdict

CONTRACT = Path(__file__).with_name("contract.md").read_text(encoding="utf-8")
_LONGEST_REMARK = 800
_MOST_ITEMS = 24  # in any of a review's lists; the contract asks for far fewer


class ReviewEntry(BaseModel, str_strip_whitespace=True):
    claim_id: int
    evidence: list[str]
    workings: list[Working] = []
    disputed_words: list[str] = []
    explanation: str
    verdict: Annotated[Verdict, BeforeValidator(lambda said: said.lower() if isinstance(said, str) else said)]
    uncertainty: str
    conflicting_quote: str = ""
    factual: bool = True


class Reviews(BaseModel):
    reviews: list[ReviewEntry]


SCHEMA_VERSION = digest(Reviews.model_json_schema())[:12]


def prompt_version(contract: str) -> str:
    return digest(contract)[:12]


def as_item(claim: Claim, cited: Sequence[int] = ()) -> dict[str, object]:
    """`cited` are the numbers that the prompt gives the sources."""
    item = {"claim": claim.text, "context": claim.context, "cites": list(cited)}
    return {name: value for name, value in item.items() if value}


def review_exchange(
    contract: str,
    finder: QuoteFinder,
    excerpts: Sequence[Excerpt],
    claims: Mapping[int, Claim],
    cited: Mapping[int, Sequence[int]] | None = None,
    *,
    shares_prefix: bool = True,
) -> Exchange[Review]:
    def request(ids: Sequence[int]) -> Request:
        data = [{"id": id, **as_item(claims[id], cited[id] if cited else ())} for id in ids]
        room = 2_000 + 600 * len(ids)
        return Request(
            contract, Reviews, data, finder.sources, excerpts, max_tokens=room, shares_prefix=shares_prefix
        )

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
    if max(len(entry.evidence), len(entry.workings), len(entry.disputed_words)) > _MOST_ITEMS:
        return Outcome(problem=Problem(Failure.INVALID, "The lists are too long. Give only what decides it."))
    answer = Review(**entry.model_dump(exclude={"claim_id"}))
    answer.evidence = list(dict.fromkeys(filter(None, answer.evidence)))
    if not is_doubt(answer.conflicting_quote):  # "None" is no quote
        answer.conflicting_quote = ""
    return Outcome(answer, _problem(answer, finder))


def _problem(answer: Review, finder: QuoteFinder) -> Problem | None:
    if not answer.evidence and answer.verdict != Verdict.NOT_ENOUGH_INFORMATION:
        return Problem(Failure.QUOTE_NOT_FOUND, f"The verdict {answer.verdict} needs a quote.")
    found = finder.find(answer.evidence, "")
    if missing := found.missing + finder.find([answer.conflicting_quote], "").missing:
        quotes = ", ".join(f"“{quote[:200]}”" for quote in missing)
        how = "Copy the words exactly, from one place. Never leave out just a few words, in a quote or between two."
        return Problem(Failure.QUOTE_NOT_FOUND, f"Not there: {quotes}. {how}")
    problems = [working_problem(working, found.spans, finder.sources) for working in answer.workings]
    return Problem(Failure.BAD_WORKING, " ".join(filter(None, problems))) if any(problems) else None
