"""Footnotes, endnotes and reference lists, and the marks in the text that point to them."""

import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from xval.core.addresses import cited_address
from xval.core.citations import Citation
from xval.core.markdown.links import Link, blanked, citations_of, is_title, links_in
from xval.core.markdown.references import assertions, is_reference
from xval.core.source import Span

_RAISED = "[⁰¹²³⁴-⁹]"
_NUMBERS = r"\d{1,3}(?:(?: ?[-–—~,;] ?|\](?:[-–]|, ?)\[)\d{1,3})*+"  # also "[1], [3]–[5]"
_MARK = re.compile(
    r"(?:(?<=\]), ?)?\[(?P<footnote>\^[^\s\[\]]++)\]"
    rf"|\[(?P<numbers>{_NUMBERS})(?:, (?:pp?\.|pages?) ?[\d–-]++)?\]"
    r"|(?:(?<=다)|(?<=다\.))(?P<typed>\d{1,2})\)"  # as Korean writers mark a note by hand
    # A raised figure after a number or a unit is a power.
    r"|(?:(?<=[A-Za-z]{3})|(?<=\b(?:19|20)\d\d)|(?<=[가-힣.,;:!?”’\"%])|(?<=\D\)))"
    rf"(?P<raised>{_RAISED}++(?:[,⁻–] ?{_RAISED}++)*+)"
)
_LABEL = re.compile(
    rf"[ \t]*+(?:[-*+•] )?(?:\[(?P<footnote>\^[^\s\[\]]++)\]:|\[(?P<bracketed>\d{{1,3}})\]:?(?=\s)"
    rf"|(?P<raised>{_RAISED}{{1,3}})\)?|(?P<listed>\d{{1,3}})(?:[.)](?=\s)|(?= https?://)))[ \t]*+"
)
_LIST_HEADING = re.compile(
    r"[#\s\[<■□※]*+(?:\d+\.? )?(?:(?:references?|sources?)(?: (?:list|cited|used|consulted|and links|and notes))?"
    r"|bibliography|works cited|citations|(?:foot|end)?notes|further reading|links|notes and (?:references|sources)"
    r"|참고 ?(?:문헌|자료)|출처|각주|미주|주석)[:\]>\s]*+",
    re.IGNORECASE,
)
_LINE = re.compile(r"[^\r\n]+")
_ONLY_AN_ADDRESS = re.compile(r"\s*+(?:https?://|www\.)\S++\s*+")
_BULLET = re.compile(r"\s*+(?:[-*+•] )?")
_SAME_AGAIN = re.compile(r"ibid|id\.|[위앞]의 [책글]|같은 [책글]", re.IGNORECASE)
_WIDEST_RANGE = 50


@dataclass(frozen=True)
class Note:
    span: Span  # with its label
    claims: Sequence[Span]  # the sentences in it that assert something
    citations: Sequence[Citation]


class Mark(NamedTuple):
    span: Span
    notes: Sequence[Note]


class _Entry(NamedTuple):
    """Lines that may be a note."""

    span: Span
    body: int  # where its words start
    style: str  # of its label, as the groups of `_LABEL` are named
    label: str
    heading: Span | None  # "References", or the like, if it stands under that


class Notes:
    """All offsets are in the visible text. `targets` are the link definitions, which "[3]" may point to as well."""

    def __init__(self, text: str, links: Sequence[Link], targets: Mapping[str, str]) -> None:
        self.notes: list[Note] = []
        self.headings: set[Span] = set()  # of the reference lists
        self.unmarked: list[Citation] = []  # those in a reference list that no sentence points to
        self._text, self._links = text, links
        self._untitled = blanked(text, (link for link in links if is_title(text, link)))
        self._by_label: defaultdict[str, list[Note]] = defaultdict(list)

        entries = list(_entries(text))
        labelled = {entry.body for entry in entries if entry.label}
        marks = [(m, _labels(m)) for m in _MARK.finditer(text) if _after_label(text, m) not in labelled]
        wanted = {label for _, labels in marks for label in labels}
        has_own_list = any(entry.style in ("bracketed", "raised") or entry.heading for entry in entries)
        for entry in entries:
            is_ordinary_list = entry.style == "listed" and not entry.heading
            if not is_ordinary_list or (entry.label in wanted and not has_own_list):
                may_be_text = is_ordinary_list and not links_in(links, entry.span)
                self._add(entry, marked=entry.label in wanted and not may_be_text)
        for label, target in targets.items():
            if label.isdecimal() and label not in self._by_label and (url := cited_address(target)):
                self._by_label[label].append(Note(Span(0, 0), [], [Citation(url=url)]))
        self.marks = [
            Mark(Span(*match.span()), [self._note(label, match.start()) for label in labels])
            for match, labels in marks
            if labels and all(label in self._by_label for label in labels)
        ]

    def _note(self, label: str, offset: int) -> Note:
        """Numbers may start again on each page, so it is the next note with that label."""
        notes = self._by_label[label]
        return notes[min(bisect_left(notes, offset, key=lambda note: note.span.start), len(notes) - 1)]

    def _add(self, entry: _Entry, *, marked: bool) -> None:
        body = Span(entry.body, entry.span.end)
        found = assertions(self._untitled[body.start : body.end], marked=marked)
        claims = [Span(body.start + start, body.start + end) for start, end in found]
        if claims and not marked and entry.style != "footnote":
            return  # ordinary text
        note = Note(entry.span, claims, self._citations(body, claims))
        self.notes.append(note)
        self._by_label[entry.label].append(note)
        self.headings |= {entry.heading} if entry.heading else set()
        if not marked and entry.style != "footnote":
            self.unmarked += note.citations

    def _citations(self, body: Span, claims: Sequence[Span]) -> Sequence[Citation]:
        if links := links_in(self._links, body):
            return citations_of(links)
        rest = " ".join(" ".join(self._text[start:end] for start, end in around(claims, body)).split())
        if _SAME_AGAIN.match(rest) and self.notes:
            return self.notes[-1].citations
        if not any(map(str.isalnum, rest)):
            words = " ".join(self._text[body.start : body.end].split())
            return [Citation(note=words, remark=True)] if words else []
        works = rest.split("; ")
        return [Citation(note=work) for work in (works if all(map(is_reference, works)) else [rest])]


def around(claims: Sequence[Span], note: Span) -> list[Span]:
    """The stretches of a note before, between and after its claims."""
    edges = [note.start, *(edge for claim in claims for edge in claim), note.end]
    return [Span(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end]


def _entries(text: str) -> Iterator[_Entry]:
    entry: _Entry | None = None
    heading = None
    for line in _LINE.finditer(text):
        if not line[0].strip():
            continue
        span, label = Span(*line.span()), _LABEL.match(text, *line.span())
        if entry and not label and _continues(text, entry, span):
            entry = entry._replace(span=Span(entry.span.start, span.end))
            continue
        if entry:
            yield entry
        entry = None
        if _LIST_HEADING.fullmatch(line[0]):
            heading = span
        elif line[0].startswith("#"):
            heading = None
        elif label:
            style = label.lastgroup or ""
            entry = _Entry(span, label.end(), style, unicodedata.normalize("NFKC", label[style]), heading)
        elif heading and (bullet := _BULLET.match(text, *span)):
            entry = _Entry(span, bullet.end(), "", "", heading)
    if entry:
        yield entry


def _continues(text: str, entry: _Entry, line: Span) -> bool:
    indented, adjoins = text[line.start] in " \t", text.count("\n", entry.span.end, line.start) == 1
    if entry.style == "footnote" and indented:
        return True
    if _ONLY_AN_ADDRESS.fullmatch(text, *line) and (entry.label or adjoins):
        return "://" not in text[entry.body : entry.span.end] or (adjoins and bool(entry.label))
    wraps = bool(entry.label) and text[entry.span.end - 1] != "." and text[line.start] not in "#-*|"
    return adjoins and (indented or wraps)


def _after_label(text: str, mark: re.Match[str]) -> int | None:
    """Where the words would start if the mark were a note's label."""
    label = _LABEL.match(text, mark.start())
    return label.end() if label else None


def _labels(mark: re.Match[str]) -> list[str]:
    if mark["footnote"]:
        return [mark["footnote"]]
    labels: list[str] = []
    numbers = unicodedata.normalize("NFKC", mark["numbers"] or mark["typed"] or mark["raised"])
    for first, last in re.findall(r"(\d{1,3})(?:[ \]]?[-–—~−][ \[]?(\d{1,3}))?", numbers):
        labels += map(str, range(int(first), min(int(last or first), int(first) + _WIDEST_RANGE) + 1))
    return labels
