"""What an editor hands in, and the version of a check that it follows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace

from xval.core.access.people import Person
from xval.core.checks import Entry, Options, Version, text_hash
from xval.core.citing.citations import Cited, as_cited
from xval.core.editing.identity import merge_added
from xval.core.editing.merging import Conflict, merge_lists, merge_texts
from xval.core.errors import InputError
from xval.core.source import Source
from xval.store import checks, claims, sources
from xval.store.database import Connection


@dataclass(frozen=True)
class Submission:
    """Either `claims` or a `draft`. It is the next version of the check with this `name`, or an edit of `base_id`."""

    sources: Sequence[Source]
    claims: Sequence[str] = ()
    draft: Source | None = None
    options: Options = field(default_factory=Options)
    name: str = ""
    base_id: int | None = None  # the version that was edited
    # The sources as the editor was first shown them. Their details belong to no version, so `base_id` cannot tell.
    sources_shown: Sequence[Source] = ()
    added: Sequence[Entry] | None = None  # the editor's own claims on a draft; None leaves them as they are
    choices: Mapping[Conflict, str] = field(default_factory=dict)  # the wordings to keep where both edited
    cited: Cited = field(default_factory=dict)  # besides what the check's earlier versions know

    @property
    def text_hash(self) -> str:
        return text_hash(self.draft.text if self.draft else None, self.claims)


def as_submitted(db: Connection, version: Version) -> Submission:
    """The version's content, ready to be changed and handed in again."""
    texts = [sources.load(db, hash, version.described_by) for hash in version.source_hashes]
    options = version.options.model_copy(update={"batch": False})
    stored = Submission(texts, options=options, base_id=version.id, sources_shown=texts)
    entries = claims.entries(db, version.id)
    if version.draft_text is None:
        return replace(stored, claims=[entry.claim.text for entry in entries])
    draft = Source(version.draft_text, unread_pages=tuple(version.draft_unread_pages))
    added = [entry for entry in entries if not entry.is_sentence]
    return replace(stored, draft=draft, added=added, cited=as_cited(version.citations, version.source_hashes))


def version_before(db: Connection, person: Person, submission: Submission) -> Version | None:
    """The latest version of the check that the submission belongs to, or None for a new check.

    Without a name, a draft continues the same text with the same or fewer sources. A list continues only
    the very same check, so that a command can be run again and find what people have done since.
    """
    if submission.base_id:
        return checks.load(db, checks.load(db, submission.base_id, person).latest_id, person)
    if submission.name:
        return checks.named(db, person, submission.name)
    hashes = {source.hash for source in submission.sources}
    for version in checks.with_text(db, person, submission.text_hash):
        # A version from format 1 has no setup, and does not say which checkers were asked for.
        same_checkers = not version.setup or version.options.checkers == submission.options.checkers
        same_check = set(version.source_hashes) == hashes and same_checkers
        if same_check or (submission.draft and set(version.source_hashes) <= hashes):
            return version
    return None


def rebased(db: Connection, person: Person, mine: Submission, latest: Version) -> Submission:
    """The submission as an edit of `latest`, with all that colleagues have saved since it was begun.

    Raises `ConflictError` where both changed the same sentence and `choices` does not say which to keep.
    """
    theirs = as_submitted(db, latest)
    options = mine.options.after(latest.options)
    is_stale = mine.base_id not in (None, latest.id)
    before = as_submitted(db, checks.load(db, mine.base_id or 0, person)) if is_stale else theirs
    added = theirs.added
    if mine.added is not None:
        added = merge_added(before.added or [], theirs.added or [], mine.added)
    changed = {key: now for key, now in mine.cited.items() if now != before.cited.get(key)}
    mine = replace(mine, sources=_with_their_details(theirs, mine), cited={**theirs.cited, **changed})
    if not is_stale:
        return replace(mine, options=options, added=added)

    for name in ("checkers", "author"):
        if getattr(options, name) == getattr(before.options, name):
            setattr(options, name, getattr(latest.options, name))
    merged = replace(mine, options=options, sources=_merge_sources(before, theirs, mine))
    if before.draft and theirs.draft and mine.draft:
        text = merge_texts(before.draft.text, theirs.draft.text, mine.draft.text, mine.choices)
        unread = tuple(sorted({*mine.draft.unread_pages, *theirs.draft.unread_pages}))
        return replace(merged, draft=replace(mine.draft, text=text, unread_pages=unread), added=added)
    if before.draft or theirs.draft or mine.draft:
        raise InputError(
            "Not saved: this check has changed between a draft and a list. Open its latest version."
        )
    return replace(merged, claims=merge_lists(before.claims, theirs.claims, mine.claims, mine.choices))


def _merge_sources(before: Submission, theirs: Submission, mine: Submission) -> list[Source]:
    then, their_own, my_own = ({s.hash: s for s in given.sources} for given in (before, theirs, mine))
    dropped = {hash for hash in then if hash not in their_own or hash not in my_own}
    return [source for hash, source in (their_own | my_own).items() if hash not in dropped]


def _with_their_details(theirs: Submission, mine: Submission) -> list[Source]:
    """My sources, with the title, date and other details as they are stored now wherever I did not change them."""
    shown, stored = ({s.hash: s for s in given} for given in (mine.sources_shown, theirs.sources))
    merged = []
    for source in mine.sources:
        then, now = shown.get(source.hash), stored.get(source.hash)
        if then and now and then != now:
            untouched = [f.name for f in fields(Source) if getattr(source, f.name) == getattr(then, f.name)]
            source = replace(source, **{name: getattr(now, name) for name in untouched})
        merged.append(source)
    return merged
