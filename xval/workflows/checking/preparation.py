"""Works out the version that a submission would make: its claims, whether it is confidential, and its checkers."""

from dataclasses import dataclass, replace

from xval.checkers import ondevice
from xval.checkers.contract import CONTRACT, prompt_version
from xval.checkers.messages import digest
from xval.checkers.roster import Checker, choose_checkers
from xval.core.checks import Entry, Options, RunState, Version
from xval.core.citing.citations import Cite, as_cited, matched
from xval.core.drafts import draft_citations
from xval.core.errors import InputError, SetupError
from xval.core.notices import Code, Notice, notice
from xval.core.source import Source
from xval.core.translation import to_say
from xval.settings import listed
from xval.store import checks, claims, secrets, sources
from xval.store.database import Connection
from xval.workflows.checking.entries import entries_of, with_markup
from xval.workflows.checking.submission import Submission, rebased, version_before
from xval.workflows.checking.validation import checked_claims, checked_draft, checked_sources
from xval.workflows.workspace import Workspace

_TICK_CONFIDENTIAL = to_say("Nothing was saved or sent. {cause} To keep it, tick Confidential.")
_INSTALL_MODELS = to_say("Nothing was saved or sent. {cause} To keep it, install the on-device models.")


@dataclass(frozen=True)
class Prepared:
    given: Submission  # as it was handed in
    previous: Version | None  # the check's latest version
    sources: list[Source]  # `confidential` on those that are marked, or are to be
    draft: Source | None
    entries: list[Entry]
    citations: list[Cite]
    text_hash: str
    options: Options  # with what earlier versions add
    mask_terms: list[str]  # the check's and its sources'
    private: bool
    marked: bool  # private by a mark, and not only by holding others' confidential wording
    to_mark: list[Source]  # the sources that get their mark now, those of earlier versions among them
    checkers: list[Checker]
    economy: bool
    heed_doubts: bool
    notes: list[Notice]
    unchanged: bool = False  # it would be `previous` over again, so it makes no version

    @property
    def setup(self) -> str:
        """A digest of what shapes the answers, beyond the claims and the sources' text."""
        dates = sorted((source.hash, source.date) for source in self.sources)
        specs = [checker.spec for checker in self.checkers]
        return digest(
            dates, specs, self.economy, self.heed_doubts, self.options.batch, prompt_version(CONTRACT)
        )


def prepare(workspace: Workspace, given: Submission) -> Prepared:
    """Reads the database, and changes nothing. Raises `XvalError` with what the editor must put right."""
    person, settings = workspace.person, workspace.settings
    given = submission = _checked(given)
    with workspace.database.read() as db:
        if previous := version_before(db, person, given):
            submission = _checked(rebased(db, person, given, previous))
        options, draft = submission.options, submission.draft
        texts, notes = _covered(db, person.id, submission)
        wordings = [s.wording for s in texts] + (
            checks.source_wordings(db, previous.check_id) if previous else []
        )
        terms = sorted({*options.mask_terms, *sources.mask_terms(db, wordings)})
        citations = matched(draft_citations(draft.text), texts, submission.cited) if draft else []
        entries = entries_of(db, submission, previous, workspace.masker(terms), citations)
        words = [entry.claim.text for entry in entries]
        to_mark = _to_mark(db, person.id, texts, previous if options.confidential else None)
        marks = [text for text in (*texts, draft) if text and text.confidential]
        marked = options.confidential or bool(marks) or bool(previous and previous.marked)
        private = marked or bool(previous and previous.confidential)
        if not private and (cause := _secret_in(db, entries, draft, texts)):
            # Being confidential cannot be undone, so it never befalls an open check unasked.
            if previous or not ondevice.installed():
                raise InputError(_TICK_CONFIDENTIAL if previous else _INSTALL_MODELS, cause=cause)
            private, notes = True, [*notes, cause]

        economy = settings.economy if options.economy is None else options.economy
        checkers = choose_checkers(options.checkers, settings, workspace.keys, confidential=private)
        checkers = _independent_of_author(checkers, options, economy)
        asked_for = options.checkers or listed(settings.checkers)
        notes = _about(checkers, asked_for, private, words + [source.text for source in texts]) + notes
        if previous and given.base_id not in (None, previous.id):
            notes.append(notice(Code.MERGED, number=previous.number))
        prepared = Prepared(
            given=given,
            previous=previous,
            sources=texts,
            draft=draft,
            entries=entries,
            citations=citations,
            text_hash=submission.text_hash,
            options=options,
            mask_terms=terms,
            private=private,
            marked=marked,
            to_mark=to_mark,
            checkers=checkers,
            economy=economy,
            heed_doubts=settings.heed_doubts,
            notes=notes,
        )
        if previous and not _adds_a_mark(db, prepared, previous) and _repeats(db, prepared, previous):
            return replace(prepared, unchanged=True)
    return prepared


def default_lineup(workspace: Workspace) -> tuple[list[Checker], list[Notice]]:
    """Who would check, and what to know about that, before there is any text."""
    checkers = choose_checkers([], workspace.settings, workspace.keys)
    return checkers, _about(checkers, listed(workspace.settings.checkers), False, [])


def _checked(submission: Submission) -> Submission:
    texts = checked_sources(submission.sources)
    if submission.draft:
        draft, cited = checked_draft(submission.draft), submission.cited
        if draft.recognised:  # a misread digit can make a false sentence true, so a person reads each one
            submission = replace(
                submission, options=submission.options.model_copy(update={"high_risk": True})
            )
        if len(texts) < len(submission.sources):  # one text at two addresses stays a source for both
            cites = matched(draft_citations(draft.text), submission.sources, cited)
            cited = {**cited, **as_cited(cites, [source.hash for source in submission.sources])}
        return replace(submission, sources=texts, draft=draft, cited=cited)
    return replace(submission, sources=texts, claims=checked_claims(submission.claims))


def _covered(db: Connection, person: str, submission: Submission) -> tuple[list[Source], list[Notice]]:
    """The sources, with `confidential` on those that are marked or that the option covers."""
    texts, notes = [], []
    for number, source in enumerate(submission.sources, 1):
        covered = submission.options.confidential and _is_own(db, person, source.hash)
        if not source.confidential and (covered or secrets.is_marked(db, source)):
            source = replace(source, confidential=True)
        if submission.options.confidential and not source.confidential:
            notes.append(notice(Code.USED_OPENLY, number=number))
        texts.append(source)
    return texts, notes


def _is_own(db: Connection, person: str, hash: str) -> bool:
    """The option covers each source that the editor brings. One that a colleague brought openly is not theirs."""
    return sources.brought_openly_by(db, hash) in (None, "", person)


def _to_mark(db: Connection, person: str, texts: list[Source], covered: Version | None) -> list[Source]:
    """`covered` is the latest version, if the option reaches back over its check."""
    earlier = set(checks.unmarked_sources(db, covered.check_id) if covered else []) - {s.hash for s in texts}
    return [
        *(source for source in texts if source.confidential and not secrets.is_marked(db, source)),
        *(sources.load(db, hash, None) for hash in earlier if _is_own(db, person, hash)),
    ]


def _secret_in(
    db: Connection, entries: list[Entry], draft: Source | None, texts: list[Source]
) -> Notice | None:
    """Names what may not leave by the editor's own words, which gives nothing of the confidential work away."""
    said = [words for entry in entries for words in entry.claim if words]
    found = secrets.first_secret(db, [*said, *with_markup(entries, draft)], texts)
    if isinstance(found, Source):
        return notice(Code.SECRET_SOURCE, number=texts.index(found) + 1)
    return notice(Code.SECRET_WORDS, words=found) if found else None


def _adds_a_mark(db: Connection, prepared: Prepared, previous: Version) -> bool:
    draft = prepared.draft
    on_draft = bool(draft and draft.confidential and not (previous.marked and secrets.is_marked(db, draft)))
    # A source that a colleague has marked needs no mark, but ticking it still covers this check's claims.
    shown = {source.hash for source in prepared.given.sources_shown if source.confidential}
    ticked = any(source.confidential and source.hash not in shown for source in prepared.given.sources)
    return on_draft or bool(prepared.to_mark) or (ticked and not previous.marked)


def _repeats(db: Connection, prepared: Prepared, previous: Version) -> bool:
    """Whether nothing has changed. An edit on the page is judged by what the editor changed, and no more."""
    stuck = prepared.private and not previous.private and previous.state != RunState.DONE
    chosen = {"checkers", "high_risk", "confidential", "mask_terms", "author"}
    same_options = prepared.options.model_dump(include=chosen) == previous.options.model_dump(include=chosen)
    draft = (prepared.draft.text, list(prepared.draft.unread_pages)) if prepared.draft else (None, [])
    if stuck or not same_options or draft != (previous.draft_text, previous.draft_unread_pages):
        return False
    if prepared.given.base_id:
        stored = [sources.load(db, hash, previous.described_by) for hash in previous.source_hashes]
        same_setup = {(s.hash, s.date) for s in stored} == {(s.hash, s.date) for s in prepared.sources}
    else:
        same_setup = prepared.setup == previous.setup
    hashes = [source.hash for source in prepared.sources]
    same_cited = as_cited(prepared.citations, hashes) == as_cited(previous.citations, previous.source_hashes)
    held = [(entry.id, entry.claim.text) for entry in claims.entries(db, previous.id)]
    return same_setup and same_cited and held == [(entry.id, entry.claim.text) for entry in prepared.entries]


def _independent_of_author(checkers: list[Checker], options: Options, economy: bool) -> list[Checker]:
    if all(checker.is_family_of(options.author) for checker in checkers):
        raise SetupError(
            "{author} wrote this draft, so it cannot be its only checker. Add another.",
            author=options.author.words,
        )
    # In economy mode the first checker alone reads some claims.
    return sorted(checkers, key=lambda checker: economy and checker.is_family_of(options.author))


def _about(checkers: list[Checker], asked_for: list[str], private: bool, texts: list[str]) -> list[Notice]:
    local = [checker for checker in checkers if checker.on_device]
    named = {spec.partition(":")[0].strip().lower() for spec in asked_for or ["gemini", "claude"]}
    missing = sorted(named - {checker.name for checker in checkers})
    notes = [notice(Code.CONFIDENTIAL)] if private else []
    if missing and not private:
        notes.append(notice(Code.NO_KEY_FOR, checkers=", ".join(missing)))
    if local:
        notes.append(notice(Code.WEAKER))
    for checker in local:
        if not all(ondevice.reads(checker.local_model, text) for text in texts):
            notes.append(notice(Code.LANGUAGE, checker=checker.name))
    if len(checkers) == 1:
        notes.append(notice(Code.ONE_CHECKER))
    return notes
