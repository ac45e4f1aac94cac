"""Stores a prepared submission as a version with pending claims."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice

from xval.core.access.fingerprints import prints_of
from xval.core.cases import words_key
from xval.core.checks import RunState, Version
from xval.core.clock import now
from xval.core.history.log import Action, Step
from xval.core.markdown.display import as_a_source, opens_with_heading
from xval.core.source import Source
from xval.store import cases, checks, claims, index, log, secrets, sources
from xval.store.database import Connection, Database
from xval.workflows.checking.draft_files import keep_draft_file
from xval.workflows.checking.entries import with_markup
from xval.workflows.checking.examples import is_example
from xval.workflows.checking.preparation import Prepared, prepare
from xval.workflows.checking.submission import version_before
from xval.workflows.workspace import Workspace

_PRINTS_AT_ONCE = 2_000


def store_version(
    workspace: Workspace,
    prepared: Prepared,
    step: Step | None = None,
    first: Callable[[Connection], object] = lambda _: None,
) -> int:
    """Returns the version's id. An unchanged submission makes none: it sets the latest one going again.

    `step` is what the person did to bring the version about, and is logged together with it.
    `first` writes what must be saved before the version, and only if the version is.
    """
    while True:
        with workspace.database.read() as db:
            prepared = replace(prepared, to_mark=_unmarked(db, prepared.to_mark))
        _keep_prints(workspace.database, prepared.to_mark)
        with workspace.database.write() as db:
            latest = version_before(db, workspace.person, prepared.given)
            if (latest and latest.id) == (prepared.previous and prepared.previous.id):
                first(db)
                version = _store(db, workspace, prepared)
                keep_draft_file(db, version.id, prepared.draft)
                if step:
                    where = {"check_id": version.check_id, "version_id": version.id}
                    index.record(db, [step.model_copy(update=where | {"private": version.confidential})])
                return version.id
        prepared = prepare(workspace, prepared.given)  # a colleague saved in between


def save_sources(
    db: Connection, texts: Sequence[Source], person: str, private_to: str | None, mask_terms: Sequence[str]
) -> int:
    """Store the sources, mark the confidential ones, and return the id of their set."""
    for source in texts:
        sources.save(db, source, person, private_to, mask_terms)
        index.record_origin(db, source)
    for source in _unmarked(db, [source for source in texts if source.confidential]):
        secrets.keep_prints(db, prints_of(source.text))
        _mark(db, source)
    return sources.set_of(db, [source.hash for source in texts])


def mark_in_turns(database: Database, texts: Sequence[Source]) -> None:
    """Marks sources ahead of `save_sources`, where they are too long to be read within one turn at writing."""
    _keep_prints(database, texts)
    for source in texts:
        with database.write() as db:
            _mark(db, source)


def ask_failures_again(db: Connection, version: Version) -> None:
    ids = [entry.id or 0 for entry in claims.entries(db, version.id)]
    failed = {
        place: seats
        for place, reviews in claims.reviews(db, ((version.id, id) for id in ids)).items()
        if (seats := [seat for seat, review in reviews.items() if review.worth_retrying])
    }
    for place, seats in failed.items():
        claims.ask_again(db, place, seats)
    index.refresh_claims(db, version.id, (claim_id for _, claim_id in failed))


def _store(db: Connection, workspace: Workspace, prepared: Prepared) -> Version:
    person, previous, terms = workspace.person, prepared.previous, prepared.options.mask_terms
    if previous and prepared.unchanged:
        private_to = person.id if prepared.private and not previous.private else previous.described_by
        save_sources(db, prepared.sources, person.id, private_to, terms)
        if not previous.confidential or previous.private:
            ask_failures_again(db, previous)
        checks.set_state(db, previous.id, RunState.RUNNING)
        return previous

    check_id = previous.check_id if previous else checks.create(db, person.id, prepared.given.name)
    private_to = (
        checks.make_private(db, check_id, person.id, marked=prepared.marked) if prepared.private else None
    )
    for source in prepared.to_mark:
        _mark(db, source)
    origin = cases.Origin(
        save_sources(db, prepared.sources, person.id, private_to, terms),
        [source.hash for source in prepared.sources],
        person.id,
        private_to,
        all(map(is_example, prepared.sources)),
        workspace.settings.spot_check_rate,
    )
    marker, marked_before = checks.high_risk_since(db, check_id) or (person, set())
    version_id = checks.add_version(
        db, _row(db, workspace, prepared) | {"check_id": check_id, "source_set": origin.source_set}
    )
    case_ids = _cases(db, prepared, check_id, origin)
    claims.add(db, version_id, prepared.entries, case_ids)

    if prepared.options.high_risk:
        # Each claim is marked once, so that a mark which was taken off stays off.
        mark = Step.by(marker, Action.HIGH_RISK)
        mark.check_id, mark.version_id, mark.private = check_id, version_id, prepared.private
        held = zip(prepared.entries, case_ids, strict=True)
        for case_id in {id for entry, id in held if entry.id not in marked_before}:
            log.append(db, mark.model_copy(update={"case_id": case_id}))
    index.refresh_check(db, check_id)
    if prepared.marked:
        _keep_secret(db, person.id, check_id, prepared)
    return checks.unguarded(db, version_id)


def _row(db: Connection, workspace: Workspace, prepared: Prepared) -> dict[str, object]:
    draft, previous = prepared.draft, prepared.previous
    return {
        "number": previous.number + 1 if previous else 1,
        "created_at": now(),
        "person": workspace.person.id,
        "name": workspace.person.name,
        "private": prepared.private,
        "text_hash": prepared.text_hash,
        "title": checks.stored_title(db, previous.id) if previous else _first_title(prepared),
        "options": prepared.options.model_dump(mode="json"),
        "checkers": [checker.spec for checker in prepared.checkers],
        "economy": prepared.economy,
        "setup": prepared.setup,
        "notes": [note.model_dump(mode="json") for note in prepared.notes],
        "draft_unread_pages": draft.unread_pages if draft else [],
        "citations": [cite.model_dump(mode="json") for cite in prepared.citations],
        "draft_text": draft and draft.text,
    }


def _first_title(prepared: Prepared) -> str:
    draft, opening = prepared.draft, prepared.entries[0].claim.text[:80]
    if not draft:
        return prepared.given.name or opening
    heading = opening if opens_with_heading(draft.text) else ""
    return draft.title or heading or draft.name or prepared.given.name or opening


def _cases(db: Connection, prepared: Prepared, check_id: int, origin: cases.Origin) -> list[int]:
    """Each claim's case, which follows the cases that the claim was, or for a new claim, that its words were."""
    past: defaultdict[int | str, list[int]] = defaultdict(list)
    for row in claims.past_of(db, check_id):
        past[row["id"]].append(row["case_id"])
        past[words_key(row["text"])].append(row["case_id"])
    ids = []
    for entry in prepared.entries:
        ids.append(cases.ensure(db, entry.claim, origin))
        for earlier in (entry.id or words_key(entry.claim.text), *entry.draws_on):
            cases.follow(db, ids[-1], past[earlier])
        # What was decided on the editor's own open check of it holds in their confidential one too.
        if prepared.private and (in_the_open := cases.find(db, entry.claim, origin.source_hashes, None)):
            cases.follow(
                db, ids[-1], [in_the_open] if claims.is_held_by(db, in_the_open, origin.person) else []
            )
    return ids


def _keep_prints(database: Database, texts: Sequence[Source]) -> None:
    """In short turns before the version is stored, since a long source has very many."""
    waiting = iter(sorted(print_ for text in texts for print_ in prints_of(text.text)))

    def keep_some(db: Connection) -> bool:
        secrets.keep_prints(db, some := list(islice(waiting, _PRINTS_AT_ONCE)))
        return bool(some)

    if texts:
        database.write_in_turns(keep_some)


def _unmarked(db: Connection, texts: Sequence[Source]) -> list[Source]:
    """Those of the texts, and of their attachments, that have no mark yet."""
    covered = {each.hash: each for text in texts for each in (text, *sources.attachments_of(db, text))}
    return [text for text in covered.values() if not secrets.is_marked(db, text)]


def _mark(db: Connection, text: Source) -> None:
    if secrets.mark(db, text):
        index.refresh_source(db, text.wording)


def _keep_secret(db: Connection, person: str, check_id: int, prepared: Prepared) -> None:
    """The mark covers every version of the check, and the editor's own earlier checks of the same claims.

    Like a source, a sentence that a colleague uses openly stays open, unless the draft itself is marked.
    """
    draft, wordings = prepared.draft, [source.wording for source in prepared.sources]
    words = {row["text"]: words_key(row["text"]) for row in claims.past_of(db, check_id)}
    if draft:
        # It may also be, or have been, given as a source, which is read without markup.
        _mark(db, draft)
        _mark(db, Source(as_a_source(draft.text)))
    for other in checks.owned_with_words(db, person, words.values(), wordings):
        checks.make_private(db, other, person, marked=True)
        index.refresh_check(db, other)
    known = set() if draft and draft.confidential else checks.open_to_colleagues(db, person, words.values())
    secret = [entry for entry in prepared.entries if words_key(entry.claim.text) not in known]
    said = [text for text, key in words.items() if key not in known]
    secrets.keep_claims(db, [*said, *with_markup(secret, draft)], prepared.sources)
