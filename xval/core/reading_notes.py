"""What a person should know about how a source was read. Every interface shows these same sentences."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from xval.core.clock import readable
from xval.core.source import LeftOut, Omission, Source, Span
from xval.core.verdicts import Worded

_MOST_NAMED = 10


class Note(Worded):
    UNREAD_PAGES = "unread_pages", "No text could be read on {unit} {pages}."
    RECOGNISED = (
        "recognised",
        "The text was recognised in a picture, so its digits may be wrong. "
        "A claim that rests on it goes to a person.",
    )
    RECOGNISED_PAGES = (
        "recognised_pages",
        "Text on {unit} {pages} was recognised in a picture, so its digits may be wrong. "
        "A claim that rests on it goes to a person.",
    )
    UNSURE_TABLES = (
        "unsure_tables",
        "The rows and columns of a table are unsure. A claim that rests on it goes to a person.",
    )
    UNSURE_TABLE_PAGES = (
        "unsure_table_pages",
        "The rows and columns of a table on {unit} {pages} are unsure. "
        "A claim that rests on it goes to a person.",
    )
    LEFT_OUT = "left_out", "Not read: {omissions}."
    FETCHED = "fetched", "Fetched on {time}."
    ARCHIVED = "archived", "This is an archived copy from {time}. The page may have changed since."


_KINDS = {
    LeftOut.PICTURES: ("1 picture", "{amount:,} pictures"),
    LeftOut.CHARTS: ("1 chart", "{amount:,} charts"),
    LeftOut.DIAGRAMS: ("1 diagram", "{amount:,} diagrams"),
    LeftOut.EMBEDDED_FILES: ("1 embedded file", "{amount:,} embedded files"),
    LeftOut.ATTACHMENTS: ("1 attachment", "{amount:,} attachments"),
    LeftOut.MEDIA: ("1 video or recording", "{amount:,} videos or recordings"),
    LeftOut.FRAMES: ("1 embedded page", "{amount:,} embedded pages"),
    LeftOut.COMMENTS: ("1 comment", "{amount:,} comments"),
    LeftOut.HIDDEN_PARTS: ("1 hidden part", "{amount:,} hidden parts"),
    LeftOut.STRUCK_TEXT: ("1 struck-out passage", "{amount:,} struck-out passages"),
    LeftOut.FORMULAS: ("1 formula without a saved result", "{amount:,} formulas without saved results"),
}


class ReadingNote(NamedTuple):
    words: str  # may hold a file's name, so it is shown as plain text
    warns: bool  # evidence may be missing or wrong; the other notes only inform


def reading_notes(source: Source) -> list[ReadingNote]:
    """Warnings first. Empty for a file that was read whole."""
    warnings = []
    if source.unread_pages:
        warnings.append(_on_pages(Note.UNREAD_PAGES, source, source.unread_pages))
    for spans, anywhere, on_pages in (
        (source.recognised, Note.RECOGNISED, Note.RECOGNISED_PAGES),
        (source.unsure_tables, Note.UNSURE_TABLES, Note.UNSURE_TABLE_PAGES),
    ):
        if spans:
            paged = len(source.page_starts) > 1
            warnings.append(_on_pages(on_pages, source, _pages(source, spans)) if paged else anywhere.words)
    if source.left_out:
        warnings.append(Note.LEFT_OUT.words.format(omissions=", ".join(map(_omitted, source.left_out))))
    if source.archived_at:
        warnings.append(Note.ARCHIVED.words.format(time=readable(source.archived_at)))
    notes = [ReadingNote(words, warns=True) for words in warnings]
    if source.fetched_at:
        notes.append(ReadingNote(Note.FETCHED.words.format(time=readable(source.fetched_at)), warns=False))
    return notes


def _pages(source: Source, spans: Iterable[Span]) -> list[int]:
    ends = ((source.page_at(span.start) or 1, source.page_at(span.end - 1) or 1) for span in spans)
    return sorted({page for first, last in ends for page in range(first, last + 1)})


def _on_pages(note: Note, source: Source, pages: Sequence[int]) -> str:
    """Pages that follow each other are given as a range: "2, 5–9"."""
    runs = ([page for _, page in run] for _, run in groupby(enumerate(pages), lambda at: at[1] - at[0]))
    listed = ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs)
    return note.words.format(unit=source.page_unit, pages=listed)


def _omitted(omission: Omission) -> str:
    one, many = _KINDS[omission.kind]
    counted = one if omission.amount == 1 else many.format(amount=omission.amount)
    names = [*omission.names[:_MOST_NAMED], *(["…"] if omission.names[_MOST_NAMED:] else [])]
    return f"{counted} ({', '.join(names)})" if names else counted
