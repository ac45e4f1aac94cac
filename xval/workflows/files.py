"""Users' files, in and out."""

from collections.abc import Iterable
from pathlib import Path

from xval.core.errors import InputError
from xval.core.notices import Progress
from xval.core.source import Source
from xval.core.translation import say
from xval.documents.claim_columns import AmbiguousColumnError, ClaimList, column_in_words
from xval.documents.claim_lists import claims_from_file, claims_from_text
from xval.documents.drafts.reading import pasted_as_markdown, read_draft, read_draft_file
from xval.documents.formats import all_of
from xval.documents.reading import SUFFIXES, file_bytes, read_bytes, read_source
from xval.documents.scans import language_data
from xval.documents.text import ENCODINGS, EncodingError, require_known

__all__ = [
    "ENCODINGS",
    "SUFFIXES",
    "AmbiguousColumnError",
    "ClaimList",
    "EncodingError",
    "all_of",
    "claims_from_file",
    "claims_from_text",
    "column_in_words",
    "pasted_as_markdown",
    "read_bytes",
    "read_claim_list",
    "read_draft",
    "read_draft_file",
    "read_source",
    "read_sources",
    "recognition_advice",
    "write_file",
]


def read_sources(
    paths: Iterable[Path], encoding: str | None = None, report: Progress | None = None
) -> list[Source]:
    """Raises one InputError that names every file that cannot be read."""
    require_known(encoding)
    sources, refusals = [], []
    for path in paths:
        try:
            sources.append(read_source(path, encoding, report))
        except InputError as error:
            refusals.append(error)
    if refusals:
        raise all_of(refusals)
    return sources


def recognition_advice(source: Source) -> str:
    """How to get text recognition, where pages went unread for want of it. Otherwise empty."""
    lacking = source.pdf and source.unread_pages and language_data.folder() is None
    return say(language_data.HOW_TO_GET) if lacking else ""


def read_claim_list(path: Path, column: str | None, encoding: str | None = None) -> ClaimList:
    try:
        return claims_from_file(path.name, file_bytes(path), column, encoding)
    except AmbiguousColumnError as error:
        raise InputError("{error} To choose, add --column NAME.", error=error) from None


def write_file(path: Path, content: Iterable[str | bytes] | bytes) -> None:
    """Lines are written as UTF-8. An earlier file of that name stays whole unless the new one is complete."""
    unfinished = path.with_name(path.name + ".unfinished")
    try:
        with unfinished.open("wb") as file:
            for part in [content] if isinstance(content, bytes) else content:
                file.write(part if isinstance(part, bytes) else part.encode())
        unfinished.replace(path)
    except OSError as error:
        raise InputError("{path} could not be written: {cause}.", path=path, cause=error.strerror) from None
    finally:
        unfinished.unlink(missing_ok=True)
