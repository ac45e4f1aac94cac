"""One labelled case as a flat record. Every format has the same fields."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field, SerializationInfo, field_serializer

from xval.core.access.people import Person
from xval.core.cases import respaced
from xval.core.errors import InputError
from xval.core.evidence.anchoring import disputed_spans
from xval.core.history.log import Action, ErrorKind
from xval.core.review import Review
from xval.core.source import Excerpt, NamedSpan, Span, merged
from xval.core.verdicts import Verdict
from xval.workflows.dataset import values

SOURCE_SEPARATOR = "\n\n"
PASSAGE_SEPARATOR = " … "
UNNAMED = "Imported"
DERIVED = ("case_id", "check_id", "language")  # each install works these out, so an import passes them over

_OF_A_CHECKER = {
    "checker": "",
    "model": "_model",
    "verdict": "_verdict",
    "evidence_quote": "_quote",
    "prompt_version": "_prompt_version",
}

Label = Annotated[Verdict, BeforeValidator(values.label)]
Flag = Annotated[bool, BeforeValidator(values.flag)]
InJson = BeforeValidator(values.in_json)


def _optional(default: Any) -> Any:
    """A field that is written only where it is set."""
    return Field(default, exclude_if=lambda value: not value)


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
    recognised: tuple[Span, ...] = _optional(())
    unsure_tables: tuple[Span, ...] = _optional(())
    split: Annotated[str, BeforeValidator(values.split)] = _optional("")  # where the case's sources overlap
    # In a CSV, `characters` is the length of the source's part of the cell. Then these say how it differs.
    kept: tuple[Span, ...] = _optional(())  # of the whole source, if it was cut
    excerpt_hash: str = _optional("")
    escaped: bool = _optional(False)  # its part opens with the apostrophe that keeps it from being a formula


def starts_of(entries: Sequence[SourceEntry]) -> list[int]:
    """Where each source begins in the `source` field."""
    return list(accumulate((entry.characters + len(SOURCE_SEPARATOR) for entry in entries[:-1]), initial=0))


def _spans(value: Any) -> Any:
    """The first source needs no number."""
    spans = values.in_json(value)
    return (
        [{"source": 0} | span if isinstance(span, dict) else span for span in spans]
        if isinstance(spans, list)
        else spans
    )


class Record(BaseModel, coerce_numbers_to_str=True):
    """docs/dataset.md describes the fields.

    Colleagues' notes follow the reviewer's, under their names. The disputed words are the reviewer's, or else
    those of the checkers who gave that verdict. A claim that was only checked elsewhere is labelled
    `not_enough_information`, for the sources that were there.
    """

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
    decided_at: Annotated[str, BeforeValidator(values.moment)] = ""
    decided_by: Annotated[Action, BeforeValidator(values.how)] = Action.IMPORT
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
    sources: Annotated[list[SourceEntry], InJson] = Field(default_factory=list)
    mask_terms: Annotated[list[str], InJson] = Field(default_factory=list)
    evidence_spans: Annotated[list[Excerpt], BeforeValidator(_spans)] = Field(default_factory=list)
    disputed_words: Annotated[list[str], BeforeValidator(values.phrases)] = Field(default_factory=list)
    disputed_spans: Annotated[list[NamedSpan], InJson] = Field(default_factory=list)
    error_kind: Annotated[ErrorKind, BeforeValidator(values.error_kind)] | None = None
    correction: str = ""
    case_id: int | None = None
    check_id: int | None = None
    language: str = ""
    split: str = ""
    control_characters: str = ""  # of a CSV's `source`, which a spreadsheet changes when it saves

    @field_serializer("evidence_spans")
    def _by_position(self, spans: list[Excerpt], info: SerializationInfo) -> list[dict[str, int | None]]:
        """The hashes are in `sources`. A cell also leaves out the first source's number, and a missing page."""
        written = [{"source": s.source, "start": s.start, "end": s.end, "page": s.page} for s in spans]
        if not info.exclude_defaults:
            return written
        return [{name: value for name, value in span.items() if value or name == "start"} for span in written]

    def with_evidence(self, spans: list[Excerpt]) -> "Record":
        """With these spans, each counted from the start of its source, and the fields that follow from them."""
        starts = starts_of(self.sources)
        places = [(starts[span.source] + span.start, starts[span.source] + span.end) for span in spans]
        start, end = places[0] if places else (None, None)
        return self.model_copy(
            update={
                "evidence": PASSAGE_SEPARATOR.join(self.source[start:end] for start, end in places),
                "evidence_start": start,
                "evidence_end": end,
                "evidence_page": spans[0].page if spans else None,
                "evidence_spans": spans,
            }
        )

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
                raise InputError("The disputed words “{words}” are not in the claim.", words=words[:80])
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
