"""One case as a reviewer sees it, and the way through the queue."""

import time
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from xval.core.decisions import Decision, Standing, standing_of
from xval.core.errors import InputError
from xval.core.result import ClaimResult, Review
from xval.core.settlement import settle
from xval.core.source import Source, Span
from xval.core.verdicts import Status, Verdict
from xval.documents.pdf_pages import Page, highlighted_pages
from xval.store import cases, claims, decisions, queue, sources
from xval.store.database import Connection
from xval.store.queue import Filter as Filter
from xval.workflows.workspace import Workspace

COUNT_UP_TO = 1_000
_ON_SCREEN_SECONDS = 120

# Who is looking at what. It locks nothing: it only keeps colleagues from moving in step.
_on_screen: defaultdict[Path, dict[str, tuple[int, float]]] = defaultdict(dict)


@dataclass(frozen=True)
class Desk:
    case: cases.Case
    claim: ClaimResult
    history: list[Decision]
    standing: Standing
    sources: dict[str, Source]  # by hash
    with_pdf: set[str]
    blind: bool = False

    @property
    def revision(self) -> int:
        """Tells later whether anyone has decided since this was shown."""
        return self.history[-1].id if self.history else 0

    @property
    def being_checked(self) -> bool:
        return bool(self.claim.id) and self.claim.status == Status.PENDING

    @property
    def proposal(self) -> Verdict | None:
        """The verdict that there is to approve: none where the models differ."""
        verdicts = {review.verdict for review in self.claim.reviews if review.verdict}
        finished = self.claim.status not in (Status.PENDING, Status.SET_ASIDE)
        return verdicts.pop() if len(verdicts) == 1 and finished and not self.blind else None


def desk_of(db: Connection, workspace: Workspace, case_id: int, claim_id: int | None = None) -> Desk:
    found = cases.by_ids(db, [case_id], workspace.person)
    if not found:
        raise InputError("That claim does not exist, or it is confidential and not shared with you.")
    case, history = found[0], decisions.history(db, case_id)
    standing = standing_of(history)
    checked = claims.by_ids(db, [claim_id or case.claim_id or cases.latest_claim_id(db, case_id) or 0])
    if checked and checked[0].case_id == case_id:
        claim = checked[0]
    else:  # an imported case, which no model here has read
        claim = ClaimResult(id=0, case_id=case_id, claim=case.claim.text, context=case.claim.context)
        settle(claim, standing, False, False)
    texts = {hash: sources.load(db, hash) for hash in case.source_hashes}
    return Desk(case, claim, history, standing, texts, {hash for hash in texts if sources.has_pdf(db, hash)})


def open_desk(workspace: Workspace, case_id: int, claim_id: int | None = None) -> Desk:
    """With `claim_id`, as part of a run whose verdicts are on the screen anyway."""
    person = workspace.person.id
    with workspace.database.read() as db:
        desk, seen = (
            desk_of(db, workspace, case_id, claim_id),
            decisions.has_seen_verdicts(db, case_id, person),
        )
    _on_screen[workspace.database.path][person] = case_id, time.monotonic()
    if claim_id is None and desk.case.queue.blind and person not in desk.standing.votes:
        return replace(desk, blind=True)
    if not seen:
        with workspace.database.write() as db:
            decisions.note_cases_seen(db, [case_id], person)
    return desk


def next_case(workspace: Workspace, wanted: Filter, after: Desk | None = None) -> int | None:
    """The case that follows `after`, going round to the start. It prefers one that no colleague has open."""
    person, recently = workspace.person, time.monotonic() - _ON_SCREEN_SECONDS
    screens = list(_on_screen[workspace.database.path].items())
    with workspace.database.read() as db:
        if after is None:
            return queue.following(db, person, wanted, queue.START)
        taken = [case for who, (case, at) in screens if who != person.id and at > recently]
        for avoid in (taken, []) if taken else ([],):
            for position in ((after.case.urgency, after.case.id), queue.START):
                if found := queue.following(db, person, wanted, position, [after.case.id, *avoid]):
                    return found
    return None


def lane_sizes(workspace: Workspace) -> Counter[str]:
    with workspace.database.read() as db:
        return queue.lane_sizes(db, workspace.person)


def size_in_words(workspace: Workspace, wanted: Filter) -> str:
    if not wanted.narrows:
        return f"{lane_sizes(workspace)[wanted.lane]:,}"
    with workspace.database.read() as db:
        size = queue.size(db, workspace.person, wanted, COUNT_UP_TO + 1)
    return f"over {COUNT_UP_TO:,}" if size > COUNT_UP_TO else f"{size:,}"


def original_pages(
    workspace: Workspace, desk: Desk, colours: list[tuple[int, int, int]]
) -> list[tuple[str, Page]]:
    """The PDF pages that hold the evidence, each with its caption. `colours` go with the reviews."""

    def marks(review: Review, hash: str) -> list[Span]:
        return [
            Span(s.start, s.end) for s in review.spans + review.conflicting_spans if s.source_hash == hash
        ]

    pages = []
    for hash in desk.with_pdf:
        spans = [
            (span, colour)
            for review, colour in zip(desk.claim.reviews, colours, strict=True)
            for span in marks(review, hash)
        ]
        with workspace.database.read() as db:
            source = replace(desk.sources[hash], pdf=sources.pdf_of(db, hash))
        pages += [(f"{source.label}, page {page.number}", page) for page in highlighted_pages(source, spans)]
    return pages
