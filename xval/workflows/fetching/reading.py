"""A path or an address to a source or a draft."""

import re
from pathlib import Path
from typing import TypeGuard

from xval.core.notices import Progress
from xval.core.source import Source
from xval.workflows import files


def read_source(path: str | Path, encoding: str | None = None, report: Progress | None = None) -> Source:
    """The text of a file, or a dated snapshot of an address. Raises InputError, with the cause and the way out."""
    return _fetch(path, as_draft=False) if is_address(path) else files.read_source(path, encoding, report)


def read_draft(path: str | Path, encoding: str | None = None, report: Progress | None = None) -> Source:
    """Like `read_source`, but the text is Markdown, which keeps the draft's links and notes."""
    return _fetch(path, as_draft=True) if is_address(path) else files.read_draft_file(path, encoding, report)


def is_address(path: str | Path) -> TypeGuard[str]:
    return isinstance(path, str) and bool(re.match(r"\s*[A-Za-z]{3,9}://", path))


def _fetch(address: str, as_draft: bool) -> Source:
    from xval.workflows.fetching.snapshots import fetch  # reading a file need not wait for this to load

    return fetch(address, as_draft)
