"""What a person should know about how a source was read. Every interface shows these same sentences."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from xval.core.source import LeftOut, Omission, Source, Span
from xval.core.translation import say, say_count, say_time, to_say

_MOST_NAMED = 10
_UNREAD = {
    "page": to_say("No text could be read on page {pages}."),
    "slide": to_say("No text could be read on slide {pages}."),
    "sheet": to_say("No text could be read on sheet {pages}."),
}
# By the unit of the pages that are named, or else for the whole source.
_RECOGNISED = {
    "": to_say(
        "The text was recognised in a picture, so its digits may be wrong. "
        "A claim that rests on it goes to a person."
    ),
    "page": to_say(
        "Text on page {pages} was recognised in a picture, so its digits may be wrong. "
        "A claim that rests on it goes to a person."
    ),
}
_UNSURE_TABLES = {
    "": to_say("The rows and columns of a table are unsure. A claim that rests on it goes to a person."),
    "page": to_say(
        "The rows and columns of a table on page {pages} are unsure. A claim that rests on it goes to a person."
    ),
    "slide": to_say(
        "The rows and columns of a table on slide {pages} are unsure. A claim that rests on it goes to a person."
    ),
    "sheet": to_say(
        "The rows and columns of a table on sheet {pages} are unsure. A claim that rests on it goes to a person."
    ),
}
_COUNTED: dict[LeftOut, Callable[[int], str]] = {
    LeftOut.PICTURES: lambda count: say_count("{count:,} picture", "{count:,} pictures", count),
    LeftOut.CHARTS: lambda count: say_count("{count:,} chart", "{count:,} charts", count),
    LeftOut.DIAGRAMS: lambda count: say_count("{count:,} diagram", "{count:,} diagrams", count),
    LeftOut.EMBEDDED_FILES: lambda count: say_count(
        "{count:,} embedded file", "{count:,} embedded files", count
    ),
    LeftOut.ATTACHMENTS: lambda count: say_count("{count:,} attachment", "{count:,} attachments", count),
    LeftOut.MEDIA: lambda count: say_count(
        "{count:,} video or recording", "{count:,} videos or recordings", count
    ),
    LeftOut.FRAMES: lambda count: say_count("{count:,} embedded page", "{count:,} embedded pages", count),
    LeftOut.COMMENTS: lambda count: say_count("{count:,} comment", "{count:,} comments", count),
    LeftOut.HIDDEN_PARTS: lambda count: say_count("{count:,} hidden part", "{count:,} hidden parts", count),
    LeftOut.STRUCK_TEXT: lambda count: say_count(
        "{count:,} struck-out passage", "{count:,} struck-out passages", count
    ),
    LeftOut.FORMULAS: lambda count: say_count(
        "{count:,} formula without a saved result", "{count:,} formulas without saved results", count
    ),
}


class ReadingNote(NamedTuple):
    words: str  # may hold a file's name, so it is shown as plain text
    warns: bool  # evidence may be missing or wrong; the other notes only inform


def reading_notes(source: Source) -> list[ReadingNote]:
    """Warnings first. Empty for a file that was read whole."""
    warnings, remarks = [], []
    if source.unread_pages:
        warnings.append(say(_UNREAD[source.page_unit], pages=_listed(source.unread_pages)))
    unit = source.page_unit if len(source.page_starts) > 1 else ""
    for spans, messages in ((source.recognised, _RECOGNISED), (source.unsure_tables, _UNSURE_TABLES)):
        if spans:
            warnings.append(say(messages.get(unit, messages[""]), pages=_listed(_pages(source, spans))))
    if source.left_out:
        warnings.append(say("Not read: {omissions}.", omissions=", ".join(map(_omitted, source.left_out))))
    if source.archived_at:
        time = say_time(source.archived_at)
        warnings.append(
            say("This is an archived copy from {time}. The page may have changed since.", time=time)
        )
    if source.maybe_partial:
        remarks.append(
            say(
                "The site may show only a part of this page, or a notice in its place. "
                "A claim that it does not support goes to a person."
            )
        )
    if source.fetched_at:
        remarks.append(say("Fetched on {time}.", time=say_time(source.fetched_at)))
    return [
        *(ReadingNote(words, warns=True) for words in warnings),
        *(ReadingNote(words, warns=False) for words in remarks),
    ]


def _pages(source: Source, spans: Iterable[Span]) -> list[int]:
    ends = ((source.page_at(span.start) or 1, source.page_at(span.end - 1) or 1) for span in spans)
    return sorted({page for first, last in ends for page in range(first, last + 1)})


def _listed(pages: Sequence[int]) -> str:
    """Pages that follow each other are given as a range: "2, 5–9"."""
    runs = ([page for _, page in run] for _, run in groupby(enumerate(pages), lambda at: at[1] - at[0]))
    return ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs)


def _omitted(omission: Omission) -> str:
    counted = _COUNTED[omission.kind](omission.amount)
    names = [*omission.names[:_MOST_NAMED], *(["…"] if omission.names[_MOST_NAMED:] else [])]
    return f"{counted} ({', '.join(names)})" if names else counted
