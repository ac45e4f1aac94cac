"""One labelled case as a flat record. CSV and JSONL have the same fields."""

import json
import re
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field, SerializationInfo, field_serializer

from xval.core.anchoring import disputed_spans
from xval.core.cases import respaced
from xval.core.errors import InputError
from xval.core.log import VERDICT_ACTIONS, Action
from xval.core.people import Person
from xval.core.review import Review
from xval.core.source import Excerpt, NamedSpan, Span, merged
from xval.core.verdicts import Verdict

SOURCE_SEPARATOR = "\n\n"
UNNAMED = "Imported"

_OF_A_CHECKER = {
    "checker": "",
    "model": "_model",
    "verdict": "_verdict",
    "evidence_quote": "_quote",
    "prompt_version": "_prompt_version",
}
_LABELS = {
    Verdict.SUPPORTED: ("supported", "supports", "entailment", "뒷받침", "뒷받침됨", "지지", "지지됨"),
    Verdict.CONTRADICTED: (
        "contradicted",
        "contradiction",
        "refuted",
        "refutes",
        "모순",
        "모순됨",
        "반박",
        "반박됨",
    ),
    Verdict.NOT_ENOUGH_INFORMATION: (
        "notenoughinformation",
        "notenoughinfo",
        "nei",
        "neutral",
        "정보부족",
        "근거부족",
    ),
}
_YEAR_FIRST = re.compile(r"(\d{4})\D{1,2}(\d{1,2})\D{1,2}(\d{1,2})[.일]?(?:\s+(\d{1,2}):(\d\d)(?::(\d\d))?)?")


def _label(value: Any) -> Verdict:
    if isinstance(value, Verdict):
        return value
    for verdict, spellings in _LABELS.items():
        if re.sub(r"[\W_]", "", str(value).casefold()) in spellings:
            return verdict
    raise ValueError(f"{value!r} is none of supported, contradicted and not_enough_information")


def _moment(value: Any) -> str:
    try:
        match = _YEAR_FIRST.fullmatch(text := str(value).strip())
        year, month, day, hour, minute, second = map(int, match.groups("0")) if match else (0,) * 6
        moment = datetime(year, month, day, hour, minute, second) if match else datetime.fromisoformat(text)
    except ValueError:
        raise ValueError(
            f"{value!r} is not a clear date. Write the year first, as in 2027-01-31 14:05"
        ) from None
    return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC).isoformat(timespec="seconds")


def _how(value: Any) -> Action:
    code = re.sub(r"\W+", "_", str(value).strip().lower())
    if code not in VERDICT_ACTIONS:
        raise ValueError(f"{value!r} is none of {', '.join(VERDICT_ACTIONS)}")
    return Action(code)


Label = Annotated[Verdict, BeforeValidator(_label)]
Flag = Annotated[bool, BeforeValidator(lambda value: value.strip() if isinstance(value, str) else value)]
InJson = BeforeValidator(lambda value: json.loads(value) if isinstance(value, str) else value)


class SourceEntry(BaseModel):
    """Several sources stand in `source` one after another, with a blank line between them."""

    hash: str
    characters: int = Field(ge=0)
    name: str = ""
    title: str = ""
    publisher: str = ""
    date: str = ""
    url: str = ""
    official: bool = False
    confidential: bool = False
    page_unit: str = "page"
    page_starts: tuple[int, ...] = ()
    unread_pages: tuple[int, ...] = ()
    # Without these, a claim on an imported scan would clear with no person.
    recognised: tuple[Span, ...] = Field((), exclude_if=lambda spans: not spans)
    unsure_tables: tuple[Span, ...] = Field((), exclude_if=lambda spans: not spans)


def _spans(value: Any) -> Any:
    """The first source needs no number."""
    spans = json.loads(value) if isinstance(value, str) else value
    return (
        [{"source": 0} | span if isinstance(span, dict) else span for span in spans]
        if isinstance(spans, list)
        else spans
    )


def _phrases(value: Any) -> Any:
    """A cell that is no JSON list holds one phrase, as a person types it."""
    if not isinstance(value, str):
        return value
    return json.loads(value) if re.match(r'\s*\[\s*["\]]', value) else [value]


class Record(BaseModel, coerce_numbers_to_str=True):
    source: str
    claim: str
    label: Label
    context: str = ""
    evidence: str = ""
    evidence_start: int | None = None
    evidence_end: int | None = None
    evidence_page: int | None = None
    evidence_from: Literal["", "reviewer", "checkers"] = ""
    reviewer: str = ""
    note: str = ""
    decided_at: Annotated[str, BeforeValidator(_moment)] = ""
    decided_by: Annotated[Action, BeforeValidator(_how)] = Action.IMPORT
    queued_for: str = ""
    blind: Flag = False
    carried_over: Flag = False
    example: Flag = False
    high_risk: Flag = False
    confidential: Flag = False
    checker_1: str = ""
    checker_1_model: str = ""
    checker_1_verdict: Label | None = None
    checker_1_quote: str = ""
    checker_1_prompt_version: str = ""
    checker_2: str = ""
    checker_2_model: str = ""
    checker_2_verdict: Label | None = None
    checker_2_quote: str = ""
    checker_2_prompt_version: str = ""
    source_name: str = ""
    source_cut: Flag = False
    sources: Annotated[list[SourceEntry], InJson] = []
    mask_terms: Annotated[list[str], InJson] = []
    evidence_spans: Annotated[list[Excerpt], BeforeValidator(_spans)] = []
    disputed_words: Annotated[list[str], BeforeValidator(_phrases)] = []
    disputed_spans: Annotated[list[NamedSpan], InJson] = []

    @field_serializer("evidence_spans")
    def _by_position(self, spans: list[Excerpt], info: SerializationInfo) -> list[dict[str, int | None]]:
        """The hashes are in `sources`. A cell also leaves out the first source's number, and a missing page."""
        written = [{"source": s.source, "start": s.start, "end": s.end, "page": s.page} for s in spans]
        if not info.exclude_defaults:
            return written
        return [{name: value for name, value in span.items() if value or name == "start"} for span in written]

    def disputed_in(self, claim: str) -> list[Span]:
        """The disputed words in `claim`, which may be spaced otherwise. Raises `InputError` if some are not there.

        The offsets count only while they give the words, since someone may have edited either cell.
        """
        if self.label == Verdict.SUPPORTED:
            return []
        spans = [span for span in self.disputed_spans if 0 <= span.start < span.end <= len(self.claim)]
        if [self.claim[start:end] for start, end in spans] == self.disputed_words:
            return respaced(merged(spans), self.claim, claim)
        for words in self.disputed_words:
            if not disputed_spans(claim, [words]):
                raise InputError(f"The disputed words “{words[:80]}” are not in the claim.")
        return disputed_spans(claim, self.disputed_words)

    @property
    def author(self) -> str:
        """A name in a file is not the signed-in person of that name, whose own decision must stand."""
        return f"import:{Person.named(self.reviewer.strip() or UNNAMED).id}"

    @property
    def reviews(self) -> list[Review]:
        seats = [
            {field: getattr(self, f"checker_{n}{end}") for field, end in _OF_A_CHECKER.items()}
            for n in (1, 2)
        ]
        return [
            Review(evidence=list(filter(None, [s.pop("evidence_quote")])), **s) for s in seats if s["checker"]
        ]


def review_columns(reviews: list[Review]) -> dict[str, Any]:
    return {
        f"checker_{seat}{ending}": getattr(review, field)
        for seat, review in enumerate(reviews, 1)
        for field, ending in _OF_A_CHECKER.items()
    }
