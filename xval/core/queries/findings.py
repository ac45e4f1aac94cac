"""Which claims make a query for the writer, and what each query holds."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from xval.core.citing.citations import Cite
from xval.core.history.log import Action, Step
from xval.core.history.settlement import ClaimState
from xval.core.ledger.models import Figure
from xval.core.queries.passages import Passage, passages_for
from xval.core.result import ClaimResult
from xval.core.source import Excerpt, Source, Span, merged
from xval.core.text.alignment import Alignment
from xval.core.translation import to_say
from xval.core.verdicts import Reason, Verdict, Worded


class Question(Worded):
    # Settled, by a person or by two models that agree
    CONTRADICTED = (
        "contradicted",
        to_say("The source says otherwise. Please correct it, or send what it rests on."),
    )
    NO_EVIDENCE = "no_evidence", to_say("The sources do not show this. Where does it come from?")

    # Not settled, so these state no verdict
    OPEN = "open", to_say("Not confirmed yet. Can you show where this comes from?")
    QUOTATION = (
        "quotation",
        to_say("The quoted words were not found in the sources. Where do they come from?"),
    )
    CONFLICT = "conflict", to_say("The sources seem to differ on this. Which one holds?")
    WRONG_CITATION = (
        "wrong_citation",
        to_say("Is this the right citation? It was found in another source instead."),
    )
    UNREAD_CITATION = "unread_citation", to_say("What this cites could not be read. Can you send a copy?")


_BY_REASON = {
    Reason.CITATION_NOT_SUPPORTING: Question.WRONG_CITATION,
    Reason.SOURCES_CONFLICT: Question.CONFLICT,
    Reason.SPEECH_MISSING: Question.QUOTATION,
    Reason.FIGURE_MISSING: Question.OPEN,
    Reason.REJECTED_BEFORE: Question.OPEN,
}


@dataclass(frozen=True)
class Query:
    number: int
    state: ClaimState
    sentence: ClaimResult  # the claim itself, or the sentence that it was added under
    point: str  # the words of a claim that the editor added under the sentence
    disputed: list[Span]  # in the sentence
    question: Question
    passages: list[Passage]
    figures: list[Figure]
    cites: list[Cite]  # those that are in question
    note: Step | None


@dataclass(frozen=True)
class Queries:
    asked: list[Query]  # in the order of the text
    unfinished: int  # other claims that are not cleared, on which the writer could not help


def queries_on(
    states: Sequence[ClaimState], sources: Mapping[str, Source], split_by_model: Collection[int | None] = ()
) -> Queries:
    """`split_by_model` holds the ids of the claims that a model worded, which only format 1 made."""
    claims = {state.claim.id: state.claim for state in states}
    asked: list[Query] = []
    unfinished = 0
    reported: set[str] = set()
    for state in states:
        claim, note = state.claim, _note(state)
        unread = [cite for cite in _unread(claim) if not claim.cleared or cite.key not in reported]
        question = _question(state, note) or (Question.UNREAD_CITATION if unread else None)
        if not question:
            unfinished += not claim.cleared
            continue
        if unread and question == Question.OPEN and not any(review.spans for review in claim.reviews):
            question = Question.UNREAD_CITATION
        reported |= {cite.key for cite in unread}
        sentence, disputed = claims.get(claim.part_of or claim.id, claim), _disputed(state)
        asked.append(
            Query(
                number=len(asked) + 1,
                state=state,
                sentence=sentence,
                point=claim.claim if claim.part_of and claim.id not in split_by_model else "",
                disputed=Alignment(claim.claim, sentence.claim).exactly(disputed)
                if claim.part_of
                else disputed,
                question=question,
                passages=[] if claim.cleared else passages_for(claim.claim, _evidence(state), sources),
                figures=[f for f in claim.figures if _in_question(f, disputed) and not claim.cleared],
                cites=claim.cites if question == Question.WRONG_CITATION else unread,
                note=note,
            )
        )
    return Queries(asked, unfinished)


def _question(state: ClaimState, note: Step | None) -> Question | None:
    """None where only the desk has work to do, as after a failed call or for a high-risk mark."""
    claim = state.claim
    if claim.cleared:
        return None
    if claim.fails:
        return Question.CONTRADICTED if claim.final_verdict == Verdict.CONTRADICTED else Question.NO_EVIDENCE
    if state.standing.rejections:
        return Question.OPEN
    if state.standing.read_by_a_person:  # who approved it, which outranks a checker's doubt
        return None
    by_reason = next((question for reason, question in _BY_REASON.items() if reason in claim.reasons), None)
    return by_reason or (Question.OPEN if claim.doubted or claim.disputed or note else None)


def _note(state: ClaimState) -> Step | None:
    """The latest that a person here wrote on these words, alone or with a rejection. Others are for the desk."""
    standing = state.standing
    rejections = [step for step in (*standing.votes.values(), standing.ruling) if step and step.rejects]
    upheld = [s for s in rejections if standing.verdict in (None, s.verdict) and s.action != Action.ELSEWHERE]
    steps = [
        step for step in (*upheld, *standing.all(Action.NOTE)) if step.note.strip() and not step.imported
    ]
    return max(steps, key=lambda step: step.id, default=None)


def _unread(claim: ClaimResult) -> list[Cite]:
    """Where the models cleared the claim, only a citation that was tried and failed. A person closes the matter."""
    if claim.excused or (claim.cleared and claim.settled_by == "person"):
        return []
    wanted = claim.is_finding or Reason.CITATION_UNAVAILABLE in claim.reasons
    return [cite for cite in claim.cites if cite.source is None and (cite.unavailable or wanted)]


def _disputed(state: ClaimState) -> list[Span]:
    claim = state.claim
    if claim.cleared:
        return []
    if rejections := state.standing.rejections:
        return merged(state.facts.disputed_by(rejections[0]))
    return claim.disputed or merged(Span(f.start, f.end) for f in claim.figures if not f.way)


def _evidence(state: ClaimState) -> list[Excerpt]:
    """What a person marked, or else what the checkers quoted against it, or else all that they quoted."""
    reviews = state.claim.reviews
    marked = [mark for step in state.standing.rejections if step.marked_by_person for mark in step.marks]
    against = [span for review in reviews if review.verdict != Verdict.SUPPORTED for span in review.spans]
    quoted = against or [span for review in reviews for span in review.spans]
    return marked or [*quoted, *(span for review in reviews for span in review.conflicting_spans)]


def _in_question(figure: Figure, disputed: Sequence[Span]) -> bool:
    """A figure "as printed" is left out: that line would speak for words that a person disputes."""
    return not figure.way and (not disputed or any(map(Span(figure.start, figure.end).overlaps, disputed)))
