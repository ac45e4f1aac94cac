"""What a source says, cut to the few sentences that a writer needs, each with its place."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from xval.core.places import place_of
from xval.core.source import Excerpt, Source, Span
from xval.core.tables.extents import describes_table
from xval.core.tables.finding import line_at, table_at
from xval.core.text.sentences import sentences_around, split_sentences
from xval.core.text.terms import overlap

_SENTENCE_CHARACTERS = 320
_ROOM = 420  # for all passages of a query, though two are always given


class Passage(NamedTuple):
    words: str
    place: str
    headings: str = ""  # over it, if it is a row of a table


class _Sentence(NamedTuple):
    source_hash: str
    span: Span


def passages_for(claim: str, excerpts: Iterable[Excerpt], sources: Mapping[str, Source]) -> list[Passage]:
    """The whole sentences that the excerpts touch. If there is no room for all, those most like the claim."""
    words: dict[_Sentence, str] = {}
    for excerpt in (excerpt for excerpt in excerpts if excerpt.source_hash in sources):
        text = sources[excerpt.source_hash].text
        start, end = sentences_around(text, excerpt.span)
        for first, last in split_sentences(text[start:end]):
            span = Span(start + first, start + last)
            if any(map(str.isalnum, text[span.start : span.end])):
                words.setdefault(_Sentence(excerpt.source_hash, span), _clipped(text, span, excerpt.span))
    chosen: list[_Sentence] = []
    room = _ROOM
    for sentence in sorted(words, key=lambda sentence: -overlap(claim, words[sentence])):
        room -= len(words[sentence])
        if room < 0 and len(chosen) >= 2:
            break
        chosen.append(sentence)
    order = list(sources)
    chosen.sort(key=lambda sentence: (order.index(sentence.source_hash), sentence.span))
    return _joined(chosen, words, sources)


def _where_in(source: Source, offset: int) -> str:
    return ", ".join(filter(None, [source.label, place_of(source, offset), source.url]))


def _joined(
    chosen: list[_Sentence], words: Mapping[_Sentence, str], sources: Mapping[str, Source]
) -> list[Passage]:
    """Sentences from one paragraph make one passage. Headings are named once, and are no passage themselves."""
    passages: list[Passage] = []
    before = 0
    headings = {sentence: _headings(sources[sentence.source_hash].text, sentence.span) for sentence in chosen}
    rows = {row for rows in headings.values() for row in rows}
    for sentence in (each for each in chosen if words[each] not in rows):
        source, span = sources[sentence.source_hash], sentence.span
        place = _where_in(source, span.start)
        if passages and passages[-1].place == place:
            joint = " […] " if source.text[before : span.start].strip() else " "
            passages[-1] = passages[-1]._replace(words=passages[-1].words + joint + words[sentence])
        else:
            over = " / ".join(headings[sentence])
            named = any(passage.headings == over for passage in passages)
            passages.append(Passage(words[sentence], place, "" if named else over))
        before = span.end
    return passages


def _headings(text: str, span: Span) -> list[str]:
    """What a table's row is read by: its caption or unit, and the rows that name its columns."""
    if not (table := table_at(text, line_at(text, span.start))):
        return []
    caption = [line for line in table.caption.split(" | ") if describes_table(line)][-2:]
    rows = [*caption, *(" | ".join(cell.text for cell in row) for row in table.headings)]
    return [_clipped(row, Span(0, len(row)), Span(0, 0)) for row in rows if any(map(str.isalnum, row))]


def _clipped(text: str, sentence: Span, quoted: Span) -> str:
    """A sentence that is too long is cut around its quoted words, and never inside a word or a number."""
    spare = max(0, _SENTENCE_CHARACTERS - (quoted.end - quoted.start))
    start = max(sentence.start, min(quoted.start - spare // 2, sentence.end - _SENTENCE_CHARACTERS))
    end = min(
        sentence.end, max(start + _SENTENCE_CHARACTERS, min(quoted.end, start + 2 * _SENTENCE_CHARACTERS))
    )
    words = text[start:end].split()
    if start > sentence.start:
        words[: len(words) > 1] = ["…"]
    if end < sentence.end:
        words[len(words) - (len(words) > 2) :] = ["…"]
    return _spaced(" ".join(words))


def _spaced(words: str) -> str:
    return " ".join(words.split()).strip("| ")
