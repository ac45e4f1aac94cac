"""A draft's sentences as claims, each with the context that its meaning depends on."""

import re
from bisect import bisect_left
from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from xval.core.cases import Claim
from xval.core.citing.citations import Citation, distinct
from xval.core.errors import InputError
from xval.core.evidence.speech import quotations
from xval.core.limits import CLAIM_CHARACTERS, CLAIMS_PER_RUN
from xval.core.markdown.markers import without_markers
from xval.core.markdown.reading import Reading, read
from xval.core.markdown.rows import header_rows, is_row, without_outer_bars
from xval.core.markdown.ties import tied
from xval.core.source import Span
from xval.core.text.sentences import split_sentences

_POINTS_BACK = re.compile(
    r"\b(?:he|she|it|they|him|her|them|his|hers|its|their|theirs|this|these|those|such|former|latter|same|there"
    r"|then|also|too|both|another|others?|later|earlier|again|however|instead|meanwhile)\b"
    r"|^\W*(?:that|but|and|so|yet)\b"
    r"|\bthe (?:company|firm|group|man|woman|team|study|report|plan|deal)\b(?! of| in)"
    r"|\bthat (?:year|month|week|day|time|night)\b"
    r"|(?<![가-힣])(?:그|그녀|그들|이들|이|이것|그것|이곳|그곳|여기|거기)"
    r"(?:는|은|가|이|의|를|을|에|에서|에게|와|과|도|로)?(?![가-힣])"
    r"|(?<![가-힣])(?:해당|같은|당시|이후|이날|이어|이번|이런|이러한|"
    r"그런|그러|그리고|하지만|또한|또 |한편|반면|따라서)",
    re.IGNORECASE,
)
_CALENDAR = (
    r"(?:January|February|March|April|May|June|July|August|September|October|November|December|\w+day)\b"
)
# "Jane Roe said", "The Harbour Bridge opened", "The mayor of Marlow spoke"
_OPENS_WITH_NAME = re.compile(
    rf"(?:(?!(?:In|On|At|By|For|From|After|Before|Since|During|Last|Next)\b)[A-Z][\w.’']* "
    r"|The (?:\w+ ){1,2}(?:of|in|at) )"
    rf"(?!{_CALENDAR})[A-Z]"
)
_SENTENCES_BACK = 3
_CONTEXT_CHARACTERS = 1_000


class Sentence(NamedTuple):
    span: Span  # in the stored text, with the markup and the note marks that belong to it
    claim: Claim
    citations: tuple[Citation, ...] = ()


def draft_sentences(draft: str, unbroken: Sequence[Span] = ()) -> list[Sentence]:
    """Every sentence, heading, list item and table row that holds a letter or a digit, as a reader sees it.

    No sentence ends inside one of the `unbroken` stretches, which are in order and point into `prose_of(draft)`.
    """
    reading, found = read(draft), []
    for span, claim in _claims(reading, unbroken):
        found.append((reading.stored_span(span), claim))
        if len(found) > CLAIMS_PER_RUN:
            raise InputError(
                "The draft has more than {limit:,} sentences, which is the limit. Split it.",
                limit=CLAIMS_PER_RUN,
            )
    sentences = []
    for (span, claim), ties in zip(found, tied(reading, [span for span, _ in found]), strict=True):
        if ties.host is not None:  # a note is read after the sentence that points to it
            context = " ".join(found[at][1].text for at in (ties.host, *ties.earlier[-_SENTENCES_BACK:]))
            claim = Claim(claim.text, context[-_CONTEXT_CHARACTERS:])
        sentences.append(Sentence(span, claim, tuple(dict.fromkeys(ties.citations))))
    return sentences


def prose_of(draft: str) -> str:
    """The draft without its markup, its note marks and its references."""
    return read(draft).prose.text


def words_at(draft: str, span: Span) -> str:
    """How a stretch of the stored text reads."""
    prose = read(draft).prose
    shown = prose.within(span)
    return prose.words(without_outer_bars(prose.text, shown) if draft.startswith("|", span.start) else shown)


def table_headers(draft: str) -> set[Span]:
    """The spans of the sentences that only name a table's columns."""
    reading = read(draft)
    rows = header_rows(reading.prose.text)
    cells = (without_outer_bars(reading.prose.text, row) for row in rows)
    return {reading.stored_span(span) for span in cells if span.start < span.end}


def draft_citations(draft: str) -> list[Citation]:
    """Each page or note that the draft cites, once, in order."""
    return distinct(read(draft).citations)


def points_back(sentence: str) -> bool:
    """A word inside a quotation points within the speech, unless the quotation is all that there is."""
    outside = sentence
    for quotation in quotations(sentence):
        outside = outside.replace(quotation[0], " ")
    return bool(_POINTS_BACK.search(outside if any(map(str.isalpha, outside)) else sentence))


def stands_alone(sentence: str) -> bool:
    """Its subject is a name, and no word points back. Korean marks no names, so it always gets context."""
    return not _POINTS_BACK.search(sentence) and bool(_OPENS_WITH_NAME.match(sentence))


def _claims(reading: Reading, unbroken: Sequence[Span]) -> Iterator[tuple[Span, Claim]]:
    prose = reading.prose
    heading = lead_in = header = ""
    earlier: deque[str] = deque(maxlen=_SENTENCES_BACK)
    for span, line, is_item in without_markers(reading.structure, _pieces(prose.text, unbroken)):
        span = without_outer_bars(prose.text, span) if line.startswith("|") else span
        text = prose.words(span)
        if not any(character.isalnum() for character in text):
            continue
        in_table = is_row(line)
        header = (header or text) if in_table else ""
        lead_in = lead_in if is_item or in_table else text
        if line.startswith("#") or reading.stored_span(span) in reading.underlined:
            heading, context = text, []
        elif in_table or (is_item and not _POINTS_BACK.search(text)):
            context = [heading, lead_in, header]
        else:
            context = [] if stands_alone(text) else [heading, *_antecedents(earlier)]
        earlier.clear() if text == heading else earlier.append(text)
        joined = " ".join(dict.fromkeys(part for part in context if part and part != text))
        yield span, Claim(text, joined[-_CONTEXT_CHARACTERS:])


def _antecedents(earlier: deque[str]) -> list[str]:
    """Back to the nearest sentence that names its subject."""
    start = max((at for at, sentence in enumerate(earlier) if stands_alone(sentence)), default=0)
    return list(earlier)[start:]


def _pieces(draft: str, unbroken: Sequence[Span]) -> Iterator[Span]:
    """Sentences. One that is too long for a claim is cut at spaces, so that none of it goes unchecked."""

    def breakable(offset: int) -> bool:
        at = bisect_left(unbroken, (offset, 0))
        return not at or unbroken[at - 1].end <= offset

    start = None
    for first, end in split_sentences(draft):
        start = first if start is None else start
        while end - start > CLAIM_CHARACTERS:
            gaps = range(start + CLAIM_CHARACTERS, start + 1, -1)
            cut = next((at for at in gaps if draft[at - 1].isspace() and breakable(at)), gaps[0])
            yield Span(start, cut)
            start = cut
        if breakable(end):
            yield Span(start, end)
            start = None
