"""Puts queries into a Word file as comments, and changes nothing else."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any, NamedTuple

from xval.core.clock import now
from xval.core.queries.placing import Remark, Remarks
from xval.core.source import Span
from xval.core.text.alignment import Alignment
from xval.core.translation import in_language, say
from xval.documents.writers.marks import Marks
from xval.documents.writers.own_comments import OwnComments
from xval.documents.writers.package import Package
from xval.documents.writers.word_text import WordText


class _Comment(NamedTuple):
    number: int
    lines: list[str]
    span: Span | None  # None for the top of the file


def with_comments(data: bytes, given: Remarks) -> tuple[bytes, list[int]]:
    """The file, and the numbers of the queries whose words it lacks. Those stand at its top.

    xval's earlier comments give way to these. One that the writer has answered stays, and is not made again.
    """
    package = Package(data)
    existing = OwnComments(package)
    answered = existing.answered()
    if not given.remarks and len(answered) == len(existing.own):
        return data, []
    existing.remove(set(existing.own) - set(answered))
    document = WordText(package)
    alignment = Alignment(given.text, document.text)
    places = [(remark, _place(remark, alignment)) for remark in given.remarks]
    with in_language(given.language):
        wanted = [comment for remark, spans in places for comment in _comments(remark, spans, document)]

    in_use = [element.get(f"{document.w}id", "") for element in (*document.root.iter("*"), *existing.all)]
    ids = count(1 + max((int(id) for id in in_use if id.isdecimal() and len(id) < 10), default=-1))
    runs = document.runs_of({comment.span for comment in wanted if comment.span}, ids)
    marks = Marks(document.root, document.w)
    date, marked = now().replace("+00:00", "Z"), set()
    for number, lines, span in wanted:
        place = runs[span] if span else None
        if (mark := (number, place)) in marked:
            continue  # two stretches of one note share its mark
        marked.add(mark)
        if (same := _earlier(existing, answered, lines, place, document.w)) is not None:
            answered.remove(same)
            existing.renumber(same, lines)
        else:
            existing.add(id := next(ids), lines, date)
            marks.place(id, place)
    return package.saved(), [remark.number for remark, spans in places if not spans]


def _place(remark: Remark, alignment: Alignment) -> list[Span]:
    whole = alignment.roughly(remark.whole) if remark.whole else None
    return (alignment.exactly(remark.words) or [whole]) if whole else []


def _comments(remark: Remark, spans: Sequence[Span], document: WordText) -> Iterator[_Comment]:
    """A comment covers one stretch, so further disputed words each get a short one that points to the first."""

    def comment(span: Span | None, first: str, *rest: str) -> _Comment:
        opening = say("Query {number}: {words}", number=remark.number, words=first)
        return _Comment(remark.number, [opening, *rest], span)

    lines, sentence = list(remark.lines), remark.sentence
    if not spans:
        lines.insert(
            0, say("This sentence of the check is not in this file's body: “{sentence}”", sentence=sentence)
        )
    elif not document.is_in_body(spans[0]):
        lines.append(
            say("This is about the note or the text box, which says: “{sentence}”", sentence=sentence)
        )
    yield comment(spans[0] if spans else None, *lines)
    yield from (comment(span, say("These words are in question too.")) for span in spans[1:])


def _earlier(existing: OwnComments, answered: list[Any], lines: list[str], place: Any, w: str) -> Any:
    """The answered comment that says the same in the same paragraph."""
    same = {comment.get(f"{w}id"): comment for comment in answered if existing.says(comment, lines)}
    if not same or not place:
        return next(iter(same.values()), None)
    marks = next(place[0].iterancestors(f"{w}p")).iter(f"{w}commentRangeStart", f"{w}commentReference")
    return next((same[mark.get(f"{w}id")] for mark in marks if mark.get(f"{w}id") in same), None)
