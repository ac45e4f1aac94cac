"""Pages that are fetched again: the version that they make, and whether the evidence still stands."""

from collections.abc import Iterator
from dataclasses import replace

from xval.core.citing.addresses import page_key
from xval.core.citing.unavailable import Unavailable
from xval.core.evidence.anchoring import anchor
from xval.core.history.settlement import ClaimState
from xval.core.notices import Code, Notice, Progress, notice
from xval.core.source import Excerpt, Source
from xval.core.translation import say
from xval.store import checks, facts, sources
from xval.workflows.checking import check
from xval.workflows.checking.preparation import Prepared, prepare
from xval.workflows.checking.submission import Submission, as_submitted
from xval.workflows.fetching import links
from xval.workflows.fetching.snapshots import fetch_all
from xval.workflows.reviewing.steps import Receipt
from xval.workflows.workspace import Workspace

_ABOUT_CHANGES = (Code.PAGES_CHANGED, Code.EVIDENCE_STANDS, Code.EVIDENCE_GONE)


def latest_content(workspace: Workspace, version_id: int) -> Submission:
    with workspace.database.read() as db:
        latest_id = checks.load(db, version_id, workspace.person).latest_id
        return as_submitted(db, checks.load(db, latest_id, workspace.person))


def addresses_of(content: Submission) -> list[str]:
    """The pages that were fetched, and the cited ones that have no source. An editor's own copy stays."""
    unread = [cite.label for cite in links.citations_of(content) if cite.on_the_web and cite.source is None]
    return [*(source.url for source in content.sources if source.fetched_at and source.url), *unread]


def fetch_again(workspace: Workspace, version_id: int, report: Progress = lambda _: None) -> Receipt:
    """Makes a version only if a page has changed, or can be read at last. One that is gone keeps its snapshot."""
    content = latest_content(workspace, version_id)
    outcomes = fetch_all(addresses_of(content), report)
    anew = {
        old.hash: replace(new, official=old.official, confidential=old.confidential)
        for old in content.sources
        if old.fetched_at and isinstance(new := outcomes.get(old.url), Source) and new.hash != old.hash
    }
    edited = replace(
        content,
        sources=[anew.get(source.hash, source) for source in content.sources],
        cited={key: anew[known].hash if known in anew else known for key, known in content.cited.items()},
    )
    held = {source.url for source in content.sources}
    edited = links.with_outcomes(
        edited, {page_key(url): got for url, got in outcomes.items() if url not in held}
    )
    failed = [f"{url}: {why.words}" for url, why in outcomes.items() if isinstance(why, Unavailable)]
    failures = [say("These could not be fetched. Any earlier snapshot is kept."), *failed] if failed else []

    if {source.hash for source in edited.sources} == {source.hash for source in content.sources}:
        unchanged = say(
            "No page that could be fetched has changed, so the evidence stands and there is no new version."
        )
        return Receipt("\n".join([unchanged, *failures]), attention=bool(failed))
    prepared = with_change_notes(workspace, prepare(workspace, edited))
    notes = about_changes(prepared.notes)
    return Receipt(
        "\n".join([say("Fetched again, as a new version."), *map(str, notes), *failures]),
        attention=bool(failed) or any(note.code == Code.EVIDENCE_GONE for note in notes),
        version_id=check.start(workspace, prepared),
    )


def about_changes(notes: list[Notice]) -> list[Notice]:
    return [note for note in notes if note.code in _ABOUT_CHANGES]


def with_change_notes(workspace: Workspace, prepared: Prepared) -> Prepared:
    """With notes on the pages whose snapshots differ from those of the version before."""
    previous, present = prepared.previous, {source.hash for source in prepared.sources}
    snapshots = {page_key(source.url): source for source in prepared.sources if source.fetched_at}
    if not previous or not snapshots:
        return prepared
    with workspace.database.read() as db:
        dropped = [
            sources.load(db, h, previous.described_by) for h in previous.source_hashes if h not in present
        ]
        changed = [(old, new) for old in dropped if (new := snapshots.get(page_key(old.url)))]
        states = facts.of_version(db, previous.id) if changed else []
    if not changed:
        return prepared
    # The old words are not quoted, since they must go when the old snapshot is deleted.
    gone = {
        state.claim.id: notice(Code.EVIDENCE_GONE, claim=state.claim.claim)
        for old, new in changed
        for state in states
        for words in {old.text[e.start : e.end] for e in _evidence(state) if e.source_hash == old.hash}
        if not anchor(words, new.text).anchored
    }
    pages = notice(Code.PAGES_CHANGED, pages=", ".join(new.url for _, new in changed))
    return replace(
        prepared, notes=[*prepared.notes, pages, *(gone.values() or [notice(Code.EVIDENCE_STANDS)])]
    )


def _evidence(state: ClaimState) -> Iterator[Excerpt]:
    for review in state.claim.reviews:
        yield from review.spans
    for step in state.history:
        yield from step.marks
