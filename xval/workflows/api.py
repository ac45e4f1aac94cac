"""The Python API. Both functions are safe to call from several threads, and read the settings at each call."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from xval.core.checks import Options
from xval.core.errors import InputError
from xval.core.notices import Notice
from xval.core.result import Result
from xval.core.source import Source
from xval.core.translation import to_say
from xval.documents.claim_lists import claims_from_text
from xval.workflows.checking import check as checking
from xval.workflows.checking.given_draft import pointing_into, with_citations
from xval.workflows.checking.preparation import prepare
from xval.workflows.checking.submission import Submission
from xval.workflows.fetching import links
from xval.workflows.fetching.changes import with_change_notes
from xval.workflows.workspace import open_workspace

Sources = str | Source | Sequence[str | Source]

_TO_FETCH = to_say("To fetch it, pass fetch_links=True, or use xval.read_source(address).")


def check(
    source: Sources, claims: Iterable[str] | str, *, name: str = "", fetch_links: bool = False, **options: Any
) -> Result:
    """Check claims against one source or several. A single string is read as one claim a line.

    Calls with the same `name` are versions of one check. `fetch_links` fetches a source that is an address.
    The options are `checkers`, `high_risk`, `confidential`, `mask_terms`, `economy` and `batch`.
    """
    texts = claims_from_text(claims) if isinstance(claims, str) else list(claims)
    if not all(isinstance(text, str) for text in texts):
        raise InputError("Each claim must be text.")
    return _run(Submission(_sources(source), texts, name=name), fetch_links, options)


def check_draft(
    source: Sources | None = None,
    draft: str | Source | None = None,
    *,
    name: str = "",
    fetch_links: bool = False,
    **options: Any,
) -> Result:
    """Check every sentence of a draft. Calls with the same `name` are versions of one draft.

    With `fetch_links`, the pages that it cites are fetched, so that it can be the only argument.
    It takes the options of `check`, and `author`: "person", "claude", "gemini" or "gpt".
    """
    if draft is None and fetch_links and isinstance(source, str | Source):
        source, draft = None, source
    if not isinstance(draft, str | Source):
        raise InputError("The draft must be text or a Source. For a file, use xval.read_draft(path).")
    (given,), sources = (
        _sources(draft),
        _sources([] if source is None or (fetch_links and source == "") else source),
    )
    text = with_citations(given)
    submission = Submission(sources, draft=replace(text, title=text.title or name), name=name)
    result = _run(submission, fetch_links, options)
    return result if text is given else pointing_into(given.text, result)


def _sources(given: Sources) -> list[Source]:
    items = given if isinstance(given, list | tuple) else [given]
    if not all(isinstance(item, str | Source) for item in items):
        raise InputError("A source must be text or a Source. For a file, use xval.read_source(path).")
    return [item if isinstance(item, Source) else Source(str(item)) for item in items]


def _run(submission: Submission, fetch_links: bool, options: dict[str, Any]) -> Result:
    workspace, submission = open_workspace(), replace(submission, options=Options(**options))
    if fetch_links:
        submission = links.with_draft_fetched(workspace, submission, _warn)
        submission = links.with_pages_fetched(workspace, submission, True, _warn)
    else:
        links.refuse_addresses(filter(None, [*submission.sources, submission.draft]), _TO_FETCH)
    return checking.check(workspace, with_change_notes(workspace, prepare(workspace, submission)))


def _warn(warning: Notice) -> None:
    warnings.warn(str(warning), stacklevel=5)
