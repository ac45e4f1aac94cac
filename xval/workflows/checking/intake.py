"""Stores a prepared submission as a run with pending claims."""

from dataclasses import replace

from xval.core.drafts import predecessors
from xval.core.runs import Run, RunState
from xval.store import cases, claims, runs, sources
from xval.store.database import Connection
from xval.workflows.checking.parts import add_part, case_marks
from xval.workflows.checking.submission import Prepared
from xval.workflows.workspace import Workspace


def reset_failures(db: Connection, run: Run) -> None:
    by_claim = claims.reviews_by_seat(db, (claim.id for claim in claims.of_run(db, run.id)))
    for claim_id, reviews in by_claim.items():
        if failed := [seat for seat, review in reviews.items() if review.worth_retrying]:
            claims.reset(db, claim_id, failed)


def store_run(workspace: Workspace, prepared: Prepared) -> int:
    """The same input again resumes an unfinished run, and makes no new version of an unchanged draft."""
    owner = workspace.person.id
    fingerprint = prepared.fingerprint(owner)
    with workspace.database.write() as db:
        for source in prepared.sources:
            sources.save(db, source, owner)
        draft_id, previous = None, None
        if prepared.draft:
            known = (
                prepared.previous.draft_id
                if prepared.previous
                else runs.draft_named(db, owner, prepared.draft_name)
            )
            draft_id = known or runs.create_draft(db, owner, prepared.draft_name)
            previous = next(reversed(runs.versions(db, draft_id)), None)
            same = previous if previous and runs.has_fingerprint(db, previous.id, fingerprint) else None
        else:
            same = runs.unfinished(db, fingerprint)
        if same:
            reset_failures(db, same)
            runs.change(db, same.id, state=RunState.RUNNING, progress="")
            return same.id
        return _create(db, workspace, prepared, draft_id, previous)


def _create(
    db: Connection, workspace: Workspace, prepared: Prepared, draft_id: int | None, previous: Run | None
) -> int:
    owner, draft = workspace.person.id, prepared.draft
    run_id = runs.create(
        db,
        prepared.options,
        [source.hash for source in prepared.sources],
        owner=previous.owner if previous else owner,
        title=(draft and (draft.title or draft.name)) or prepared.claims[0][0].text[:80],
        fingerprint=prepared.fingerprint(owner),
        notes=prepared.notes,
        draft_id=draft_id,
        version=draft_id and ((previous and previous.version) or 0) + 1,
        draft_text=draft and draft.text,
        draft_hash=draft and draft.hash,
        draft_unread_pages=draft.unread_pages if draft else (),
    )
    _add_claims(db, workspace, runs.load(db, run_id), prepared, previous)
    if previous:
        runs.supersede(db, previous.id)
    if draft_id and prepared.options.confidential:
        runs.mark_draft_confidential(db, draft_id)
        runs.keep_secret(db, run_id, (claim.text for claim, _ in prepared.claims))
    return run_id


def _add_claims(
    db: Connection, workspace: Workspace, run: Run, prepared: Prepared, previous: Run | None
) -> None:
    """Each sentence is linked to what it was in the last version, and the editor's own claims come along."""
    earlier = claims.of_run(db, previous.id) if previous else []
    handling = claims.handling(db, (claim.id for claim in earlier))
    old = [claim for claim in earlier if claim.is_sentence]
    matches = (
        predecessors([claim.claim for claim in old], [claim.text for claim, _ in prepared.claims])
        if old
        else []
    )
    successors: dict[int | None, int | None] = {None: None}
    for position, (claim, span) in enumerate(prepared.claims):
        before = old[index] if matches and (index := matches[position]) is not None else None
        marks = case_marks(workspace, run)
        marks = replace(marks, high_risk=True) if before and before.high_risk else marks
        claim_id = claims.add(db, run.id, cases.ensure(db, claim, run.source_hashes, marks), claim.text, span)
        if before:
            rounds = handling[before.id].open_rounds + 1 if before.is_finding else 0
            claims.change(
                db,
                claim_id,
                previous_id=before.id,
                open_rounds=rounds,
                must_check=handling[before.id].must_check,
            )
            successors[before.id] = claim_id
    for part in (c for c in earlier if c.part_of in successors and (c.part_of or not c.draft_span)):
        sentence = next(iter(claims.by_ids(db, filter(None, [successors[part.part_of]]))), None)
        added = handling[part.id].added
        unchanged = any(sentence and (c.id, c.claim) == (part.part_of, sentence.claim) for c in old)
        # The extractor may word a part differently this time, which must not shed a person's rejection.
        if added or (unchanged and part.settled_by == "person" and part.fails):
            add_part(db, workspace, run, sentence, part.claim, added=added, previous_id=part.id)
