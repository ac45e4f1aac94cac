"""`read`, the one function from a draft's stored text to what its readers see and what it cites."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from xval.core.addresses import FILE_ENDING, bare_addresses, cited_address
from xval.core.citations import Citation
from xval.core.markdown.blocks import read_blocks
from xval.core.markdown.inline import Inline, Pair
from xval.core.markdown.links import Link, citations_of, find_links, links_in, set_apart
from xval.core.markdown.notes import Note, Notes
from xval.core.markdown.references import SOURCE_LABEL, is_reference
from xval.core.markdown.shown import Edit, Shown
from xval.core.source import Span, merged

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
    pairs: Sequence[Pair]  # in the stored text
    links: Sequence[Link]  # in the visible text
    pointers: Sequence[Pointer]  # in order
    notes: Sequence[Pointer]  # the notes themselves, in order
    unmarked: Sequence[Citation]  # in a reference list, where no sentence points to them

    @property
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


@lru_cache(maxsize=4)  # the form and the page ask again at each key press
def read(stored: str) -> Reading:
    edits, targets = read_blocks(stored)
    blocks = Shown.of(stored).edited(edits)
    inline = Inline(blocks.text, targets)
    visible = blocks.edited(inline.edits)
    pairs = [Pair(blocks.stored(p.opener), blocks.stored(p.closer), p.target) for p in inline.pairs]
    links = find_links(visible, pairs)
    notes = Notes(visible.text, links, targets)

    def pointer(span: Span, citations: Sequence[Citation], to: Sequence[Note] = ()) -> Pointer:
        return Pointer(visible.stored(span), citations, [visible.stored(n.span) for n in to if n.span.end])

    apart = list(set_apart(visible.text, links))
    pointers = [pointer(span, citations_of(links_in(links, span))) for span in apart]
    pointers += [pointer(m.span, [c for n in m.notes for c in n.citations], m.notes) for m in notes.marks]
    pointers += [Pointer(blocks.stored(span), _cited_by_comment(words)) for span, words in inline.comments]
    unspoken = [_with_space_before(visible.text, span) for span in (*apart, *(m.span for m in notes.marks))]
    unspoken += [*notes.headings, *(span for note in notes.notes for span in _unchecked_parts(note))]
    return Reading(
        stored=stored,
        visible=visible,
        prose=visible.edited(Edit(*span) for span in merged(unspoken)),
        pairs=pairs,
        links=links,
        pointers=sorted(pointers, key=lambda each: each.span),
        notes=[pointer(note.span, note.citations) for note in notes.notes],
        unmarked=notes.unmarked,
    )


def _with_space_before(text: str, span: Span) -> Span:
    """Unless a word follows at once, which would then run into the one before."""
    start = span.start
    while (
        start and text[start - 1] in " \u00a0" and not re.match("[A-Za-z0-9]", text[span.end : span.end + 1])
    ):
        start -= 1
    return Span(start, span.end)


def _unchecked_parts(note: Note) -> Iterator[Span]:
    """Its label and its references. The space after each sentence that is checked stays."""
    position = note.span.start
    for claim in note.claims:
        if position < claim.start:
            yield Span(position, claim.start)
        position = claim.end + 1
    if position < note.span.end:
        yield Span(position, note.span.end)


def _cited_by_comment(comment: str) -> list[Citation]:
    if addresses := [comment[start:end] for start, end in bare_addresses(comment)]:
        return [Citation(url=cited_address(address)) for address in addresses]
    words = " ".join(comment.split())
    dated = is_reference(words) and any(map(str.isdigit, words)) and "?" not in words
    return [Citation(note=words, remark=not (dated or _NAMES_A_SOURCE.search(words)))] if words else []
