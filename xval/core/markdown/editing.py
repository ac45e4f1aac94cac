"""Changes one sentence of a draft's stored text, and leaves the markup around it whole."""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise

from rapidfuzz.distance import Levenshtein

from xval.core.markdown.markers import ONLY_MARKERS
from xval.core.markdown.reading import Reading, read
from xval.core.markdown.shown import Edit, Shown
from xval.core.source import Span
from xval.core.text.sentences import split_sentences

_TOKEN = re.compile(r"\w+|\W")


def stored_pieces(draft: str) -> list[Span]:
    """The stored text, cut between its sentences and at its other line ends. Only white space is left out."""
    reading, cuts, position = read(draft), [0], 0
    sentences = map(reading.stored_span, split_sentences(reading.prose.text))
    for start, end in [*sentences, Span(len(draft), len(draft))]:
        line_ends = [position + match.start() for match in re.finditer("\n", draft[position:start])]
        cuts += line_ends or ([position] if start < end else [])
        position = max(position, end)
    pieces = (
        re.compile(r"\S(?:.*\S)?", re.DOTALL).search(draft, *cut) for cut in pairwise([*cuts, len(draft)])
    )
    return [Span(*piece.span()) for piece in pieces if piece]


def without_sentence(draft: str, span: Span) -> str:
    """Its bullet or heading mark goes too, and so does a line, a row or a note that is left empty."""
    reading = read(draft)
    note = next((note.span for note in reading.notes if note.span.overlaps(span)), None)
    if (
        note
        and not draft[span.end : note.end].strip()
        and draft[note.start : span.start].strip().count(" ") == 0
    ):
        marks = [Edit(*pointer.span) for pointer in reading.pointers if list(pointer.notes) == [note]]
        without_marks = Shown.of(draft).edited(marks)
        start, end = without_marks.within(note)
        return _joined(without_marks.text[:start], without_marks.text[end:])
    closers, openers = _shared_markup(reading, span)
    head, tail = draft[: span.start], draft[span.end :]
    if row := re.fullmatch(r"(.*\n)?[ \t]*\|[ \t]*", head, re.DOTALL):
        head, tail = (row[1] or "", rest) if (rest := tail.lstrip("| \t"))[:1] in "\r\n" else (head, tail)
    words_before, words_after = head.rstrip(), tail.lstrip()
    return _joined(
        words_before + closers + head[len(words_before) :],
        tail.removesuffix(words_after) + openers + words_after,
    )


def with_wording(draft: str, span: Span, words: str) -> str:
    """The sentence reads `words`, and keeps its citations unless `words` brings links of its own."""
    reading, typed = read(draft), read(words)
    closers, openers = _shared_markup(reading, span)
    head, tail = draft[: span.start], draft[span.end :]
    if any(pair.target for pair in typed.pairs):
        return head + openers + words + closers + tail
    changed = Shown.of(draft).edited(_differences(reading.prose, span, words)).text
    after = read(changed)
    seen = after.prose.words(after.prose.within(Span(span.start, len(changed) - len(tail))))
    if seen.split() == typed.prose.text.split() and _worded_links(after) >= _worded_links(reading):
        return changed
    # The words that a link stood on are gone, so it follows the sentence.
    inside = [pointer.span for pointer in reading.pointers if pointer.span.overlaps(span)]
    links = [
        f" ([link](<{pair.target}>))"
        for pair in reading.pairs
        if pair.target and span.start <= pair.opener.start and pair.closer.end <= span.end
        if not any(pair.whole.overlaps(pointer) for pointer in inside)
    ]
    citations = "".join([*links, *(f" {draft[start:end]}" for start, end in inside)])
    return head + openers + words + closers + citations + tail


def _worded_links(reading: Reading) -> set[str]:
    return {
        pair.target for pair in reading.pairs if reading.stored[pair.opener.end : pair.closer.start].strip()
    }


def _differences(prose: Shown, span: Span, words: str) -> Iterator[Edit]:
    """Edits of the stored text that touch only the words which change."""
    first, last = prose.within(span)
    old, new = _TOKEN.findall(prose.text[first:last]), _TOKEN.findall(words)
    offsets = list(accumulate(map(len, old), initial=first))
    for change in Levenshtein.opcodes(old, new):
        start, end = offsets[change.src_start], offsets[change.src_end]
        added = "".join(new[change.dest_start : change.dest_end])
        if change.tag == "insert":
            at = span.start if start == first else span.end if start == last else prose.ends[start - 1]
            yield Edit(at, at, added)
        elif change.tag != "equal":
            for at in range(start, end):
                yield Edit(prose.starts[at], prose.ends[at], added if at == start else "")


def _shared_markup(reading: Reading, span: Span) -> tuple[str, str]:
    """Of emphasis and links that run on into other sentences: the ends, and the starts, that lie in this one."""
    closers = [p.closer for p in reading.pairs if p.opener.start < span.start <= p.closer.start < span.end]
    openers = [p.opener for p in reading.pairs if span.start <= p.opener.start < span.end <= p.closer.start]
    ends, starts = ("".join(reading.stored[a:b] for a, b in sorted(half)) for half in (closers, openers))
    return ends, starts


def _joined(head: str, tail: str) -> str:
    tail = tail.lstrip(" \t")
    line_start = head.rfind("\n") + 1
    if tail[:1] not in ("", "\r", "\n"):
        return head + tail
    if not ONLY_MARKERS.fullmatch(head, line_start):
        return head.rstrip(" \t") + tail
    above, below = head[:line_start].rstrip(), tail.lstrip()
    gaps = head[len(above) : line_start], tail[: tail.rfind("\n", 0, len(tail) - len(below)) + 1]
    if not above or not below:
        return above + tail if above else below
    return above + max(gaps, key=lambda gap: gap.count("\n")) + tail[len(gaps[1]) :]
