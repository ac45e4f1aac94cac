"""A version as it stands now, with people's decisions applied."""

from dataclasses import dataclass
from functools import cached_property

from xval.core.checks import RunState, Version
from xval.core.history.gate import gate_of, upset_since
from xval.core.history.log import Action, Step, in_force
from xval.core.history.progress import Summary, counts_of
from xval.core.history.settlement import ClaimState
from xval.core.result import Result, SourceSummary
from xval.core.source import Source
from xval.core.translation import say, say_time, to_say
from xval.core.verdicts import Gate
from xval.store import checks, claims, facts, log, seen, sources, spending
from xval.store.database import Connection
from xval.workflows.workspace import Workspace

_NO_TEXT = {
    "page": to_say("{name}: no text could be read on page {numbers}."),
    "slide": to_say("{name}: no text could be read on slide {numbers}."),
    "sheet": to_say("{name}: no text could be read on sheet {numbers}."),
}


@dataclass(frozen=True)
class View:
    version: Version
    result: Result
    states: list[ClaimState]
    sources: dict[str, Source]  # by hash
    pages_read: Step | None  # by someone who vouches for the pages that had no text
    sign_off: Step | None  # the latest, which may be void
    signed_off: bool
    stamps: dict[int, int | None]  # by claim, to tell later which have changed

    @property
    def revision(self) -> int:
        return max((state.revision for state in self.states), default=0)

    @cached_property
    def summary(self) -> Summary:
        return Summary(
            gate=self.result.gate, signed_off=self.signed_off, counts=counts_of(self.result.claims)
        )

    @property
    def in_words(self) -> str:
        return self.summary.in_words

    @property
    def sign_off_in_words(self) -> str:
        if self.sign_off is None:
            return say("Not signed off. A pass is no permission to publish until a person signs off.")
        signed = say(
            "Signed off by {name} on {time}.", name=self.sign_off.name, time=say_time(self.sign_off.at)
        )
        standing = (
            say("It rests on: {counts}.", counts=self.summary.counts_in_words)
            if self.signed_off
            else say("That sign-off is void: the text, a source or a decision changed.")
        )
        return " ".join(filter(None, [signed, self.result.citations_in_words, standing]))


def show_version(
    workspace: Workspace, version_id: int, after_request: int = 0, earlier: View | None = None
) -> View:
    """For putting on a screen: from now on this person's decisions on its claims are not blind.

    With the `earlier` screen's view, only the claims that have changed since are read again.
    """
    person = workspace.person
    with workspace.database.read() as db:
        view = view_of(db, checks.load(db, version_id, person), after_request, earlier)
        known = seen.has_seen_version(db, version_id, person.id)
    if not known:
        with workspace.database.write(flush=False) as db:
            seen.note_version(db, version_id, person.id)
    return view


def view_of(db: Connection, version: Version, after_request: int = 0, earlier: View | None = None) -> View:
    """The usage counts the requests past the id `after_request`."""
    stamps = facts.stamps(db, version.id)
    states = _states(db, version.id, stamps, earlier)
    texts = {hash: sources.load(db, hash, version.described_by) for hash in version.source_hashes}
    steps = in_force(log.on_versions(db, version.check_id))[::-1]
    pages_read = next(
        (s for s in steps if s.action == Action.PAGES_READ and s.version_id == version.id), None
    )
    result = _result(db, version, states, texts, pages_read, after_request)

    sign_offs = (s for s in steps if s.action == Action.SIGN_OFF and (s.version_id or 0) <= version.id)
    sign_off = next(sign_offs, None)
    if sign_off and not _same_content(db, sign_off.version_id or 0, version.id):
        sign_off = None  # it was another text's
    stands = (
        sign_off is not None
        and result.gate == Gate.PASS
        and _same_content(db, version.id, version.latest_id)
        and not upset_since(sign_off, states)
    )
    return View(version, result, states, texts, pages_read, sign_off, stands, stamps)


def _states(
    db: Connection, version_id: int, stamps: dict[int, int | None], earlier: View | None
) -> list[ClaimState]:
    if not earlier or earlier.version.id != version_id:
        return facts.of_version(db, version_id)
    changed = [id for id, stamp in stamps.items() if stamp is None or stamp != earlier.stamps.get(id)]
    states = {
        state.claim.id: state for state in [*earlier.states, *facts.of_version(db, version_id, changed)]
    }
    return [states[id] for id in stamps]


def _same_content(db: Connection, first_id: int, last_id: int) -> bool:
    """Whether the two versions, and all between, differ in no more than their options or checkers."""
    if first_id == last_id:
        return True
    first = checks.unguarded(db, first_id)
    between = [v for v in checks.unguarded_versions(db, first.check_id) if first_id < v.id <= last_id]

    def content(version: Version) -> object:
        held = [entry.claim.text for entry in claims.entries(db, version.id)]
        return version.draft_text, set(version.source_hashes), held

    signed = content(first)
    return all(content(version) == signed for version in between)


def _result(
    db: Connection,
    version: Version,
    states: list[ClaimState],
    texts: dict[str, Source],
    pages_read: Step | None,
    after_request: int,
) -> Result:
    gaps = [(source.label, source.page_unit, source.unread_pages) for source in texts.values()]
    unread = [
        say(_NO_TEXT.get(unit, _NO_TEXT["page"]), name=name, numbers=", ".join(map(str, pages)))
        for name, unit, pages in [*gaps, (say("The draft"), "page", tuple(version.draft_unread_pages))]
        if pages
    ]
    notes = list(map(str, version.notes))
    if pages_read:
        notes, unread = [*notes, *unread, say("{name} read those pages instead.", name=pages_read.name)], []
    if version.state == RunState.WAITING:
        notes.append(str(version.progress))
    found = [state.claim for state in states]
    return Result(
        run_id=version.id,
        check_id=version.check_id,
        version=version.number,
        gate=gate_of(found, all_read=not unread),
        claims=found,
        usage=spending.usage_for(db, version.purpose, after_request),
        checkers=version.checkers,
        sources=[
            SourceSummary(
                hash=hash, name=text.label, characters=len(text.text), unread_pages=list(text.unread_pages)
            )
            for hash, text in texts.items()
        ],
        citations=version.citations,
        confidential=version.confidential,
        unread=unread,
        notes=notes,
    )
