"""The files and addresses that a command names, as a submission."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from xval.core.checks import Options
from xval.core.notices import Code, Notice, notice
from xval.core.reading_notes import reading_notes
from xval.core.source import Source
from xval.core.translation import to_say
from xval.workflows import files
from xval.workflows.checking.submission import Submission
from xval.workflows.checking.validation import checked_sources
from xval.workflows.fetching import links
from xval.workflows.fetching.reading import is_address
from xval.workflows.workspace import Workspace

Tell = Callable[[Notice | str], None]

_TO_FETCH = to_say("To fetch it, add --fetch-links.")


class Arguments(NamedTuple):
    source_files: tuple[str, ...]
    source_urls: tuple[str, ...]
    fetch_links: bool
    encoding: str | None
    claims: tuple[str, ...]
    claims_file: Path | None
    column: str | None
    draft_file: str | None
    name: str
    options: Options

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> "Arguments":
        """All that is not named above is an option. One that is None was not chosen."""
        options = {
            name: value for name, value in given.items() if name not in cls._fields and value is not None
        }
        return cls(**{name: given[name] for name in cls._fields if name in given}, options=Options(**options))


def submission_from(workspace: Workspace, given: Arguments, tell: Tell, *, dry_run: bool) -> Submission:
    """A dry run reads the addresses that the command names. Those that the draft cites, it only lists."""
    paths = [Path(file) for file in given.source_files if not is_address(file)]
    addresses = [*filter(is_address, given.source_files), *given.source_urls]
    sources = files.read_sources(paths, given.encoding, tell)
    if not given.fetch_links:
        links.refuse_addresses(sources, _TO_FETCH)
    submission = _with_text(given, [*sources, *map(links.as_source, addresses)], tell)
    submission = links.with_draft_fetched(workspace, submission, tell)
    submission = links.with_pages_fetched(
        workspace, submission, given.fetch_links and not dry_run, tell, tell
    )
    for address in links.wanted(submission, {}, cited=given.fetch_links and dry_run):
        tell(notice(Code.WOULD_FETCH, address=address))
    for source in checked_sources(submission.sources) if submission.sources else []:  # attachments too
        warnings = [note.words for note in reading_notes(source) if note.warns]
        for words in filter(None, [*warnings, files.recognition_advice(source)]):
            tell(f"{source.name}: {words}")
    return submission


def _with_text(given: Arguments, sources: list[Source], tell: Tell) -> Submission:
    submission = Submission(sources, given.claims, options=given.options, name=given.name)
    if given.claims_file:
        found = files.read_claim_list(given.claims_file, given.column, given.encoding)
        if found.words:
            tell(found.words)
        return replace(submission, claims=found.claims)
    if not given.draft_file:
        return submission
    if is_address(given.draft_file):
        return replace(
            submission, draft=links.as_source(given.draft_file), name=given.name or given.draft_file
        )
    path = Path(given.draft_file)
    draft = files.read_draft_file(path, given.encoding, tell)
    if not given.fetch_links:
        links.refuse_addresses([draft], _TO_FETCH)
    return replace(submission, draft=draft, name=given.name or str(path.resolve()))
