"""`read`, the one function from a draft's stored text to what its readers see and what it cites."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from xval.core.citing.addresses import FILE_ENDING, bare_addresses, cited_address
from xval.core.citing.citations import Citation
from xval.core.markdown.author_year import author_year_links
from xval.core.markdown.blocks import read_blocks
from xval.core.markdown.inline import Inline, Pair
from xval.core.markdown.links import Link, citations_of, find_links, links_in, set_apart
from xval.core.markdown.notes import Note, Notes, around
from xval.core.markdown.references import SOURCE_LABEL, is_reference
from xval.core.markdown.shown import Edit, Shown
from xval.core.source import Span

_SPACES = re.compile("[ \u00a0]*+")
_ESCAPED_MARKER = re.compile(r"\\[#>+*.)|-]")
_NAMES_A_SOURCE = re.compile(rf"^{SOURCE_LABEL}|{FILE_ENDING}")


class Pointer(NamedTuple):
    """Something that cites without being words of a sentence: a note mark, a comment, an address in brackets."""

    span: Span  # in the stored text
    citations: Sequence[Citation]
    notes: Sequence[Span] = ()  # in the stored text


@dataclass(frozen=True)
class Reading:
    stored: str
    visible: Shown  # without markup. Bullets, heading marks and the bars of a table stay.
    prose: Shown  # and without pointers and references, which leaves what is checked
    underlined: frozenset[Span]  # the headings without a "#", in the stored text
    pairs: Sequence[Pair]  # in the stored text
    links: Sequence[Link]  # in the visible text
    pointers: Sequence[Pointer]  # in order
    notes: Sequence[Pointer]  # the notes themselves, in order
    unmarked: Sequence[Citation]  # in a reference list, where no sentence points to them

    @cached_property
    def structure(self) -> str:
        """The prose, in which an escaped character cannot pass for a bullet, a heading mark or a table's bar."""
        characters = list(self.prose.text)
        for escape in _ESCAPED_MARKER.finditer(self.stored):
            start, end = self.prose.within(Span(*escape.span()))
            characters[start:end] = "¤" * (end - start)
        return "".join(characters)

    def stored_span(self, words: Span) -> Span:
        """Where words of the prose stand in the stored text, with the markup and the pointers that they touch."""
        span = self._edges.around(self.prose.stored(words))
        at = bisect_left(self.pointers, span.end, key=lambda pointer: pointer.span.start)
        while at < len(self.pointers) and _SPACES.fullmatch(
            self.stored, span.end, self.pointers[at].span.start
        ):
            span, at = Span(span.start, max(span.end, self.pointers[at].span.end)), at + 1
        return span

    @cached_property
    def _edges(self) -> "_Edges":
        return _Edges(self.pairs)

    @cached_property
    def citations(self) -> list[Citation]:
        """All of them in order, with repeats."""
        in_notes = {span for pointer in self.pointers for span in pointer.notes}
        placed = [(pointer.span.start, pointer.citations) for pointer in self.pointers]
        placed += [(note.span.start, note.citations) for note in self.notes if note.span in in_notes]
        for link in self.links:
            stored = self.visible.stored(link.span)
            start, end = self.prose.within(stored)
            if start < end:
                placed.append((stored.start, citations_of([link])))
        placed.sort(key=lambda pair: pair[0])
        return [*(citation for _, citations in placed for citation in citations), *self.unmarked]


class _Edges:
    def __init__(self, pairs: Sequence[Pair]) -> None:
        self._openers = {pair.opener.end: pair.opener.start for pair in pairs}
        self._closers = dict(pair.closer for pair in pairs)

    def around(self, span: Span) -> Span:
        """The span with the markup that opens just before it and closes just after it."""
        start, end = span
        while start in self._openers:
            start = self._openers[start]
        while end in self._closers:
            end = self._closers[end]
        return Span(start, end)


@lru_cache(maxsize=4)  # the form and the page ask again at each key press
def read(stored: str) -> Reading:
    edits, targets, underlined = read_blocks(stored)
    blocks = Shown.of(stored).edited(edits)
    inline = Inline(blocks.text, targets)
    visible = blocks.edited(inline.edits)
    pairs = [Pair(blocks.stored(p.opener), blocks.stored(p.closer), p.target) for p in inline.pairs]
    links = find_links(visible, pairs)
    notes, edges = Notes(visible.text, links, targets), _Edges(pairs)

    def pointer(span: Span, citations: Sequence[Citation], to: Sequence[Note] = ()) -> Pointer:
        places = [edges.around(visible.stored(note.span)) for note in to if note.span.end]
        return Pointer(edges.around(visible.stored(span)), citations, places)

    def in_a_note(span: Span) -> bool:
        at = bisect_right(notes.notes, span.start, key=lambda note: note.span.start)
        return bool(at) and notes.notes[at - 1].span.overlaps(span)

    mentions = author_year_links(visible.text, links, notes.notes)
    apart = list(set_apart(visible.text, links))
    pointers = [pointer(span, citations_of(links_in(links, span))) for span in apart if not in_a_note(span)]
    pointers += [pointer(m.span, [c for n in m.notes for c in n.citations], m.notes) for m in notes.marks]
    pointers += [Pointer(blocks.stored(span), _cited_by_comment(words)) for span, words in inline.comments]
    unspoken = [_with_space_before(visible.text, span) for span in (*apart, *(m.span for m in notes.marks))]
    unspoken += [Edit(*heading) for heading in notes.headings]
    # A note's label and references each leave a line end, so that its claims do not run together.
    unspoken += [Edit(*part, "\n\n") for note in notes.notes for part in around(note.claims, note.span)]
    return Reading(
        stored=stored,
        visible=visible,
        prose=visible.edited(unspoken),
        underlined=frozenset(underlined),
        pairs=pairs,
        links=sorted([*links, *(link for link in mentions if not in_a_note(link.span))]),
        pointers=sorted(pointers, key=lambda each: each.span),
        notes=[pointer(note.span, note.citations) for note in notes.notes],
        unmarked=notes.unmarked,
    )


def _with_space_before(text: str, span: Span) -> Edit:
    """Unless a word follows at once, which would then run into the one before."""
    start = span.start
    while (
        start and text[start - 1] in " \u00a0" and not re.match("[A-Za-z0-9]", text[span.end : span.end + 1])
    ):
        start -= 1
    return Edit(start, span.end)


def _cited_by_comment(comment: str) -> list[Citation]:
    if addresses := [comment[start:end] for start, end in bare_addresses(comment)]:
        return [Citation(url=cited_address(address)) for address in addresses]
    words = " ".join(comment.split())
    dated = is_reference(words) and any(map(str.isdigit, words)) and "?" not in words
    return [Citation(note=words, remark=not (dated or _NAMES_A_SOURCE.search(words)))] if words else []
