"""Keeps the Word file that a draft was read from, so that queries can go back to the writer in it."""

from xval.core.source import Source
from xval.documents.formats import kind_of
from xval.store import word_files
from xval.store.database import Connection


def keep_draft_file(db: Connection, version_id: int, draft: Source | None) -> None:
    """The same text in another file makes no version, and that file then takes the earlier one's place."""
    if draft and draft.original:
        data = draft.original[1]
        word_files.keep(db, version_id, data if kind_of(draft.name, data) == "docx" else None)
