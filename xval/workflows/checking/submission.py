"""What an editor hands in, checked against the limits and matched with checkers before anything is stored."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from xval.checkers import ondevice
from xval.checkers.contract import CONTRACT, prompt_version
from xval.checkers.masking import Masker
from xval.checkers.messages import digest
from xval.checkers.roster import Checker, choose_checkers
from xval.core import limits
from xval.core.answer import Claim
from xval.core.drafts import draft_sentences
from xval.core.errors import EmptyInputError, InputError, SetupError
from xval.core.runs import Author, Run, RunOptions
from xval.core.source import Source, Span
from xval.settings import listed
from xval.store import cases, runs, sources
from xval.store.database import Connection
from xval.workflows.checking.examples import is_example
from xval.workflows.workspace import Workspace

_MOST_SOURCES = 200


@dataclass(frozen=True)
class Submission:
    """Either `claims` or a `draft`. A draft is a new version of the one with `draft_id` or `draft_name`."""

    sources: Sequence[Source]
    claims: Sequence[str] = ()
    draft: Source | None = None
    draft_id: int | None = None
    draft_name: str = ""
    options: RunOptions = field(default_factory=RunOptions)


@dataclass(frozen=True)
class Prepared:
    sources: list[Source]
    claims: list[tuple[Claim, Span | None]]
    draft: Source | None
    draft_name: str
    previous: Run | None  # the draft's last version
    checkers: list[Checker]
    options: RunOptions  # with the checkers and all that the settings and earlier versions add
    notes: list[str]

    def fingerprint(self, owner: str) -> str:
        texts = (
            [(source.hash, source.date) for source in self.sources],
            self.claims,
            self.draft and self.draft.hash,
        )
        return digest(owner, texts, self.options.model_dump(), prompt_version(CONTRACT))


def prepare(workspace: Workspace, submission: Submission) -> Prepared:
    texts, draft = _checked_sources(submission.sources), _checked_draft(submission.draft)
    owner = workspace.person.id
    with workspace.database.read() as db:
        previous = _last_version(db, workspace, submission, texts)
        options = _inherited(submission.options, previous)
        claims = _checked_claims(submission, workspace.masker(options.mask_terms))
        if (
            submission.options.confidential
        ):  # it covers all the input, but for what colleagues work with openly
            texts = [
                s if sources.others_use_openly(db, s.hash, owner) else replace(s, confidential=True)
                for s in texts
            ]
        texts = [replace(source, confidential=sources.is_marked(db, source)) for source in texts]
        wording = [claim.text for claim, _ in claims]
        options.confidential |= (
            any(source.confidential for source in texts)
            or cases.any_confidential(db, wording, [source.wording for source in texts])
            or (draft is not None and (sources.is_marked(db, draft) or runs.any_secret(db, wording)))
        )
    checkers = choose_checkers(
        options.checkers, workspace.settings, workspace.keys, confidential=options.confidential
    )
    options.economy = workspace.settings.economy if options.economy is None else options.economy
    options.example = all(map(is_example, texts))
    checkers = _independent_of_author(checkers, options)
    wording += [source.text for source in texts]
    notes = _notes(checkers, options.checkers or listed(workspace.settings.checkers), options, wording)
    options.checkers = [checker.spec for checker in checkers]
    return Prepared(texts, claims, draft, submission.draft_name, previous, checkers, options, notes)


def default_lineup(workspace: Workspace) -> tuple[list[Checker], list[str]]:
    """Who would check, and what to know about that, before there is any text."""
    checkers = choose_checkers([], workspace.settings, workspace.keys)
    return checkers, _notes(checkers, listed(workspace.settings.checkers), RunOptions(), [])


def checked_claim(text: str, what: str = "The claim") -> str:
    limits.require_within(what, len(text.strip()), limits.CLAIM_CHARACTERS, "characters")
    _require_text(what, text)
    return text.strip()


def checked_source(source: Source) -> Source:
    limits.require_within("The source", len(source.text), limits.SOURCE_CHARACTERS, "characters")
    _require_text(f"The source {source.name}".strip(), source.text)
    return source


def _require_text(what: str, text: str) -> None:
    if not text.strip():
        raise EmptyInputError(f"{what} is empty. Enter some text.")
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InputError(f"{what} holds a broken character at position {error.start:,}. Remove it.") from None


def _checked_sources(given: Sequence[Source]) -> list[Source]:
    if not given:
        raise EmptyInputError("There is no source. Paste one, or upload a file.")
    limits.require_within("The run", len(given), _MOST_SOURCES, "sources")
    limits.require_within(
        "The source text", sum(len(s.text) for s in given), limits.SOURCE_CHARACTERS, "characters"
    )
    unique: dict[str, Source] = {}
    for source in map(checked_source, given):
        if source.hash not in unique or source.confidential:
            unique[source.hash] = source
    return list(unique.values())


def _checked_draft(draft: Source | None) -> Source | None:
    if draft:
        limits.require_within("The draft", len(draft.text), limits.DRAFT_CHARACTERS, "characters")
        _require_text("The draft", draft.text)
    return draft


def _last_version(
    db: Connection, workspace: Workspace, submission: Submission, texts: list[Source]
) -> Run | None:
    person, draft_id = workspace.person, submission.draft_id
    if not submission.draft:
        return None
    if not draft_id and submission.draft_name:
        draft_id = runs.draft_named(db, person.id, submission.draft_name)
    elif not draft_id:
        draft_id = runs.draft_with_text(
            db, person.id, submission.draft.hash, [source.hash for source in texts]
        )
    versions = runs.versions(db, draft_id, person) if draft_id else []
    if draft_id and not versions:
        raise InputError("That draft does not exist, or it is confidential and not yours.")
    return versions[-1] if versions else None


def _checked_claims(submission: Submission, masker: Masker) -> list[tuple[Claim, Span | None]]:
    if draft := submission.draft:
        # A private value that was cut in two could no longer be masked.
        sentences = draft_sentences(draft.text, masker.mask(draft.text).values)
        if not sentences:
            raise InputError("The draft has no sentence to check.")
        return [(sentence.claim, sentence.span) for sentence in sentences]
    texts = [text for text in submission.claims if text.strip()]
    if not texts:
        raise EmptyInputError("There is no claim to check. Enter at least one, each on its own line.")
    limits.require_within("The list", len(texts), limits.CLAIMS_PER_RUN, "claims")
    return [(Claim(checked_claim(text, f"Claim {number}")), None) for number, text in enumerate(texts, 1)]


def _inherited(options: RunOptions, previous: Run | None) -> RunOptions:
    """What protected a draft's last version protects the next."""
    earlier = previous.options if previous else RunOptions()
    return options.model_copy(
        update={
            "confidential": options.confidential or bool(previous and previous.confidential),
            "high_risk": options.high_risk or earlier.high_risk,
            "mask_terms": sorted({*options.mask_terms, *earlier.mask_terms}),
            "author": earlier.author if options.author == Author.PERSON else options.author,
        }
    )


def _independent_of_author(checkers: list[Checker], options: RunOptions) -> list[Checker]:
    if all(checker.is_family_of(options.author) for checker in checkers):
        raise SetupError(
            f"{options.author.words} wrote this draft, so it cannot be its only checker. Add another."
        )
    # In economy mode the first checker alone reads some claims.
    return sorted(
        checkers, key=lambda checker: bool(options.economy) and checker.is_family_of(options.author)
    )


def _notes(checkers: list[Checker], asked_for: list[str], options: RunOptions, texts: list[str]) -> list[str]:
    notes = []
    local = [checker for checker in checkers if checker.on_device]
    named = {spec.partition(":")[0].strip().lower() for spec in asked_for or ["gemini", "claude"]}
    missing = " or ".join(sorted(named - {checker.name for checker in checkers}))
    if options.confidential:
        notes.append("This check is confidential, so it stays on this computer.")
    elif missing:
        notes.append(f"There is no key for {missing}. Keys are added on the Settings page.")
    if local:
        notes.append(
            "On-device checkers are weaker than Gemini and Claude, so more claims will need a person."
        )
    for checker in local:
        if not all(ondevice.reads(checker.local_model, text) for text in texts):
            notes.append(
                f"{checker.name} does not read the language of this text, or of part of it. "
                "Without its verdict the models cannot agree, and a person decides."
            )
    if len(checkers) == 1:
        notes.append("Only one checker is available, so every claim will wait for a person.")
    return notes
