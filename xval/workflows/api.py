"""The Python API. Both functions are safe to call from several threads, and read the settings at each call."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from xval.core.checks import Options
from xval.core.errors import InputError
from xval.core.result import Result
from xval.core.source import Source
from xval.documents.claim_lists import claims_from_text
from xval.workflows.checking import check as checking
from xval.workflows.checking.preparation import prepare
from xval.workflows.checking.submission import Submission
from xval.workflows.workspace import open_workspace

Sources = str | Source | Sequence[str | Source]


def check(source: Sources, claims: Iterable[str] | str, *, name: str = "", **options: Any) -> Result:
    """Check claims against one source or several. A single string is read as one claim a line.

    Calls with the same `name` are versions of one check.
    The options are `checkers`, `high_risk`, `confidential`, `mask_terms`, `economy` and `batch`.
    """
    texts = claims_from_text(claims) if isinstance(claims, str) else list(claims)
    if not all(isinstance(text, str) for text in texts):
        raise InputError("Each claim must be text.")
    return _run(Submission(_sources(source), texts, name=name), options)


def check_draft(source: Sources, draft: str | Source, *, name: str = "", **options: Any) -> Result:
    """Check every sentence of a draft. Calls with the same `name` are versions of one draft.

    It takes the options of `check`, and `author`: "person", "claude", "gemini" or "gpt".
    """
    (text,) = _sources(draft)
    return _run(
        Submission(_sources(source), draft=replace(text, title=text.title or name), name=name), options
    )


def _sources(given: Sources) -> list[Source]:
    items = given if isinstance(given, list | tuple) else [given]
    if not all(isinstance(item, str | Source) for item in items):
        raise InputError("A source must be text or a Source. For a file, use xval.read_source(path).")
    return [item if isinstance(item, Source) else Source(str(item)) for item in items]


def _run(submission: Submission, options: dict[str, Any]) -> Result:
    workspace, chosen = open_workspace(), Options(**options)
    return checking.check(workspace, prepare(workspace, replace(submission, options=chosen)))
