"""A PDF as a draft: its text as any source has it, with the links and the notes of its pages put in."""

import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pypdfium2

from xval.core.citing.addresses import cited_address
from xval.core.markdown.shown import Edit
from xval.core.source import Source, Span
from xval.documents.drafts import pdf_marks
from xval.documents.drafts.escaping import link
from xval.documents.drafts.plain import source_as_markdown
from xval.documents.layout import raised
from xval.documents.readers.pdf.characters import characters

_CONTEXT = 24  # letters on each side, by which a place on the page is found in the text
_STRAY_SPACE = re.compile(r" [.,;:]")
_AFTER_A_LABEL = re.compile(r"[.)⁾]? *")


class _Letters:
    """A text's letters and digits, which are the same however its lines were joined."""

    def __init__(self, text: str) -> None:
        plain = [(at, unicodedata.normalize("NFKC", each)) for at, each in enumerate(text) if each.isalnum()]
        self.text = "".join(letters for _, letters in plain)
        self.offsets = [at for at, letters in plain for _ in letters]

    def of(self, span: Span) -> Span:
        return Span(bisect_left(self.offsets, span.start), bisect_left(self.offsets, span.end))


class _Page:
    def __init__(self, page: Any, source: Source, whole: _Letters, number: int) -> None:
        self.textpage = page.get_textpage()
        self.text = characters(self.textpage, {})
        self._own, self._whole = _Letters(self.text), whole
        # A footnote may have been moved past the end of its page, out of a sentence's way.
        ends = [*source.page_starts[number + 2 : number + 3], len(source.text)]
        self._reach = whole.of(Span(source.page_starts[number], ends[0]))

    def place(self, span: Span) -> Span | None:
        """Where these characters of the page stand in the source's text."""
        start, end = self._own.of(span)
        before = min(start, _CONTEXT)
        for left, right in ((before, _CONTEXT), (before, 0), (0, _CONTEXT), (min(start, 6), 0), (0, 6)):
            wanted = self._own.text[start - left : end + right]
            if start < end and (at := self._whole.text.find(wanted, *self._reach)) >= 0:
                first = at + left
                return Span(self._whole.offsets[first], self._whole.offsets[first + end - start - 1] + 1)
        return None


class _Notes:
    """Ties the marks to their notes, page by page."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._edits: list[Edit] = []
        self._waiting: defaultdict[str, list[Span]] = defaultdict(list)  # the marks whose note is yet to come
        self._labels = ["0"]  # of the notes so far

    @property
    def markup(self) -> list[Edit]:
        """The marks that are left may still point to a numbered list of references."""
        left = (self._over(mark, raised(label)) for label, marks in self._waiting.items() for mark in marks)
        return [*self._edits, *left]

    def read(self, page: _Page) -> None:
        labels = set(pdf_marks.labels(page.textpage, page.text))
        names = {page.text[start:end] for start, end in labels}
        found = pdf_marks.marks(page.textpage, page.text)
        marks = {part for mark in found for part in pdf_marks.parted(page.text, mark, names)}
        powers: defaultdict[str, list[Span]] = defaultdict(list)
        for span in sorted(marks | labels):
            label, place = page.text[span.start : span.end], page.place(span)
            if place and span in marks:
                bracket = label.endswith(")") and self._text.startswith((")", "⁾"), place.end)
                kept = powers if pdf_marks.may_be_a_power(page.text, span) else self._waiting
                kept[label.rstrip(")")].append(Span(place.start, place.end + bracket))
            elif place and label in self._waiting:
                self._tie(self._waiting.pop(label), label, place)
            elif place and len(powers[label]) == 1 and self._is_next(label):
                self._tie(powers.pop(label), label, place)  # nothing else points to it, so "450²" does
        self._edits += [self._over(span, raised(label)) for label, spans in powers.items() for span in spans]

    def _over(self, mark: Span, markdown: str) -> Edit:
        return Edit(mark.start, mark.end + bool(_STRAY_SPACE.match(self._text, mark.end)), markdown)

    def _is_next(self, label: str) -> bool:
        return label.isdecimal() and str(int(label) - 1) in self._labels

    def _tie(self, marks: list[Span], label: str, place: Span) -> None:
        name = f"[^{len(self._labels)}]"
        self._labels.append(label)
        self._edits += [self._over(mark, name) for mark in marks]
        gap = _AFTER_A_LABEL.match(self._text, place.end)
        self._edits.append(Edit(place.start, gap.end() if gap else place.end, f"\n\n{name}: "))


def pdf_as_markdown(data: bytes, source: Source) -> str:
    whole, notes = _Letters(source.text), _Notes(source.text)
    links: list[Edit] = []
    for number, printed in enumerate(pypdfium2.PdfDocument(data)):
        page = _Page(printed, source, whole, number)
        for span, target in pdf_marks.links(printed, page.textpage):
            if place := page.place(span):
                links += _link(source.text, place, page.text[span.start : span.end], cited_address(target))
        notes.read(page)
    return re.sub(r" *\n{3,}| +\n\n", "\n\n", source_as_markdown(source, [*links, *notes.markup]))


def _link(text: str, place: Span, printed: str, target: str) -> Iterator[Edit]:
    """`place` runs from the link's first letter to its last, so the signs at its ends are added."""
    opening, *_, closing = re.split(r"[^\W_]+", printed.strip())
    start = place.start - len(opening) * text.endswith(opening, 0, place.start)
    end = place.end + len(closing) * text.startswith(closing, place.end)
    words = text[start:end]
    if words.startswith(("http", "www.")) and _Letters(target).text.endswith(_Letters(words).text):
        words = target  # as it was before a line end cut it
    first_line = words.partition("\n")[0]
    yield Edit(start, end if "\n" not in words else start + len(first_line), link(first_line, target))
