"""A draft as it is put before an editor: without markup, and with its links and note marks told apart."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from xval.core.cases import respaced
from xval.core.citing.addresses import page_key
from xval.core.markdown.links import Link
from xval.core.markdown.reading import Reading, read
from xval.core.markdown.shown import Edit, Shown
from xval.core.source import Span

_CLUTTER = re.compile(
    r"^(?P<heading>#{1,6} )(?=(?P<title>.*))|^(?=[|: -]*--)[|: \t-]++\r?(?:\n|\Z)|^\| ?| ?\|(?=\r?$)"
    r"|(?<=\n\n)\n++|\A\n++|(?<=\[)\^(?=[^\s\[\]]++\])|^ *(?P<bullet>[-*+])(?= )",
    re.MULTILINE,
)


class Display(NamedTuple):
    shown: Shown
    links: Sequence[Link]  # in its text, as are the headings
    headings: Sequence[Span]


@lru_cache(maxsize=4)
def display(draft: str) -> Display:
    reading = read(draft)
    visible, clutter = reading.visible, list(_CLUTTER.finditer(reading.visible.text))
    edits = [Edit(*m.span("bullet"), "•") if m["bullet"] else Edit(*m.span()) for m in clutter]
    shown = visible.edited([*edits, *_shortened_addresses(reading)])
    titles = [visible.stored(Span(*match.span("title"))) for match in clutter if match["title"]]
    return Display(
        shown,
        [Link(shown.within(visible.stored(link.span)), link.url) for link in reading.links],
        [shown.within(title) for title in (*titles, *reading.underlined)],
    )


def opens_with_heading(draft: str) -> bool:
    shown, _, headings = display(draft)
    return bool(headings) and not shown.text[: min(headings).start].strip()


def as_a_source(draft: str) -> str:
    """The text that the draft's file gives where it is read as a source, up to spacing."""
    return _CLUTTER.sub("", read(draft).visible.text).replace("]: ", "] ")


def in_the_draft(spans: Sequence[Span], claim: str, draft: str, sentence: Span) -> list[Span]:
    """Spans of a claim's words, as spans of the stored text, in which the claim is the `sentence`."""
    # A claim from format 1 has its markup among its words.
    for shown in (read(draft).prose, Shown.of(draft)):
        start, end = shown.within(sentence)
        if found := respaced(spans, claim, shown.text[start:end]):
            return [shown.stored(Span(start + first, start + last)) for first, last in found]
    return []


def _shortened_addresses(reading: Reading) -> Iterator[Edit]:
    """An address that is no word of a sentence shows only its site."""
    for span, url in reading.links:
        start, end = reading.prose.within(reading.visible.stored(span))
        if start == end and reading.visible.text.startswith(("http", "www."), span.start):
            yield Edit(*span, page_key(url).partition("/")[0])
