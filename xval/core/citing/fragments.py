"""The part of a source that a citation points at: a page, some words, or a section."""

import re
from urllib.parse import unquote

from xval.core.citing.citations import Citation
from xval.core.source import Source, Span

_PAGE_IN_ADDRESS = re.compile(r"(?:^|&)(?:page|slide)=(\d{1,5})")
_PAGE_IN_NOTE = re.compile(r"(?:\bpp?\.|\bpages?) ?(\d{1,5})|(\d{1,5}) ?(?:쪽|페이지)")
_TEXT = re.compile(r":~:text=(?:[^,&]*-,)?([^,&]+)(?:,([^,&-][^,&]*))?")


def pointed_at(citation: Citation, source: Source) -> Span | None:
    fragment = (citation.url or "").partition("#")[2]
    if (quoted := _TEXT.search(fragment)) and (first := _find(quoted[1], source.text, 0)):
        last = _find(quoted[2] or "", source.text, first.end) or first
        return Span(first.start, last.end)
    if page := _PAGE_IN_ADDRESS.search(fragment) or _PAGE_IN_NOTE.search(citation.note or ""):
        number, edges = int(page[1] or page[2]), [*source.page_starts, len(source.text)]
        return Span(edges[number - 1], edges[number]) if 0 < number < len(edges) else None
    if wanted := _letters(unquote(fragment.partition(":~:")[0])):
        ends = [*(start for start, _ in source.headings[1:]), len(source.text)]
        sections = zip(source.headings, ends, strict=False)
        return next((Span(start, end) for (start, title), end in sections if _letters(title) == wanted), None)
    return None


def _find(encoded: str, text: str, start: int) -> Span | None:
    words = unquote(encoded).split()
    match = re.compile(r"\s+".join(map(re.escape, words)), re.IGNORECASE).search(text, start)
    return Span(*match.span()) if match and words else None


def _letters(words: str) -> str:
    """A site may leave a heading's number out of its anchor."""
    return "".join(filter(str.isalnum, words.casefold())).lstrip("0123456789") or words
