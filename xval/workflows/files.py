"""Users' files, in and out."""

from collections.abc import Iterable
from pathlib import Path

from xval.core.errors import InputError
from xval.documents.claim_lists import AmbiguousColumnError, claims_from_file, claims_from_text
from xval.documents.reading import SUFFIXES, file_bytes, read_bytes, read_source

__all__ = [
    "SUFFIXES",
    "AmbiguousColumnError",
    "claims_from_file",
    "claims_from_text",
    "read_bytes",
    "read_claims",
    "read_source",
    "write_file",
]


def read_claims(path: Path, column: str | None) -> list[str]:
    try:
        return claims_from_file(path.name, file_bytes(path), column)
    except AmbiguousColumnError as error:
        raise InputError(f"{error} To choose, add --column NAME.") from None


def write_file(path: Path, lines: Iterable[str]) -> None:
    """An earlier file of that name stays whole unless the new one is complete."""
    unfinished = path.with_name(path.name + ".unfinished")
    try:
        with unfinished.open("w", encoding="utf-8", newline="") as file:
            file.writelines(lines)
        unfinished.replace(path)
    except OSError as error:
        raise InputError(f"{path} could not be written: {error.strerror}.") from None
    finally:
        unfinished.unlink(missing_ok=True)
