"""A draft's sentences as claims, each with the context that its meaning depends on."""

import re
from bisect import bisect_left
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from xval.core.cases import Claim
from xval.core.citations import Citation, distinct
from xval.core.errors import InputError
from xval.core.limits import CLAIM_CHARACTERS, CLAIMS_PER_RUN
from xval.core.markdown.reading import read
from xval.core.sentences import split_sentences
from xval.core.source import Span
from xval.core.speech import quotations

_MARKER = re.compile(r"(?:#{1,6}\s+|>+\s+|[-*+]\s+|[•◦▪‣○●□■◇◆▶]\s*)+")
_LIST_NUMBER = re.compile(r"\(?(\d{1,2})[.)]\s+(?!\d{1,2}\.)")
_ONLY_MARKERS = re.compile(rf"\s*(?:{_MARKER.pattern})?(?:{_LIST_NUMBER.pattern})?")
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
_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_RULE = re.compile(r"[|:\s]*-{2,}[-|:\s]*")
_PERIOD = re.compile(
    r"(?<![\d$€£₩.,])(?:19|20)\d\d(?:[-–/]\d\d)?(?![\d%])|\b[QH][1-4]\b|\bFY ?\d\d\b|[1-4]분기|[’']000"
)
_WORDS_OF_A_HEADING = 5
_WIDEST_STEP_IN_A_LIST = 10
_SENTENCES_BACK = 3
_CONTEXT_CHARACTERS = 1_000


class Sentence(NamedTuple):
    span: Span
    claim: Claim


def draft_sentences(draft: str, unbroken: Sequence[Span] = ()) -> list[Sentence]:
    """Every sentence, heading, list item and table row that holds a letter or a digit.

    No sentence ends inside one of the `unbroken` stretches, which are in order.
    """
    sentences: list[Sentence] = []
    heading = lead_in = header = ""
    earlier: deque[str] = deque(maxlen=_SENTENCES_BACK)
    for span, line, is_item in without_markers(draft, _pieces(draft, unbroken)):
        text = " ".join(draft[span.start : span.end].split())
        if not any(character.isalnum() for character in text):
            continue
        is_row = _is_row(line)
        header = (header or text) if is_row else ""
        lead_in = lead_in if is_item or is_row else text
        if line.startswith("#"):
            heading, context = text, []
        elif is_row or (is_item and not _POINTS_BACK.search(text)):
            context = [heading, lead_in, header]
        else:
            context = [] if stands_alone(text) else [heading, *_antecedents(earlier)]
        earlier.clear() if text == heading else earlier.append(text)
        joined = " ".join(dict.fromkeys(part for part in context if part and part != text))
        sentences.append(Sentence(span, Claim(text, joined[-_CONTEXT_CHARACTERS:])))
        if len(sentences) > CLAIMS_PER_RUN:
            raise InputError(
                f"The draft has more than {CLAIMS_PER_RUN:,} sentences, which is the limit. Split it."
            )
    return sentences


def draft_citations(draft: str) -> list[Citation]:
    """Each page or note that the draft cites, once, in order."""
    return distinct(read(draft).citations)


def table_headers(draft: str) -> set[Span]:
    """The rows that only name a table's columns: above a rule, or with years above a row of figures."""
    found, lines = set(), list(_LINE.finditer(draft))
    for above, line, below in zip([None, *lines], lines, lines[1:], strict=False):
        opens_table = _is_row(line[0]) and not (above and _is_row(above[0]) and _adjoin(draft, above, line))
        dates_it = _PERIOD.search(line[0]) and _is_row(below[0]) and _holds_amount(below[0])
        heads_it = _RULE.fullmatch(below[0]) or dates_it
        if opens_table and heads_it and _adjoin(draft, line, below) and _names_columns(line[0]):
            found.add(Span(*line.span()))
    return found


def _is_row(line: str) -> bool:
    return "|" in line or "\t" in line


def _adjoin(draft: str, line: re.Match[str], below: re.Match[str]) -> bool:
    return draft.count("\n", line.end(), below.start()) == 1


def _holds_amount(text: str) -> bool:
    return any(map(str.isdigit, _PERIOD.sub("", text)))


def _names_columns(row: str) -> bool:
    """No cell is a sentence or an amount."""
    cells = re.split(r"[|\t]", row)
    return not _holds_amount(row) and all(len(cell.split()) <= _WORDS_OF_A_HEADING for cell in cells)


def points_back(sentence: str) -> bool:
    """A word inside a quotation points within the speech, unless the quotation is all that there is."""
    outside = sentence
    for quotation in quotations(sentence):
        outside = outside.replace(quotation[0], " ")
    return bool(_POINTS_BACK.search(outside if any(map(str.isalpha, outside)) else sentence))


def stands_alone(sentence: str) -> bool:
    """Its subject is a name, and no word points back. Korean marks no names, so it always gets context."""
    return not _POINTS_BACK.search(sentence) and bool(_OPENS_WITH_NAME.match(sentence))


def without_sentence(draft: str, span: Span) -> str:
    """The sentence's bullet or heading mark goes too, and so does its line if that is left empty."""
    head, tail = draft[: span.start], draft[span.end :].lstrip(" \t")
    line_start = head.rfind("\n") + 1
    if tail[:1] not in ("", "\r", "\n"):
        return head + tail
    if not _ONLY_MARKERS.fullmatch(head, line_start):
        return head.rstrip(" \t") + tail
    above, below = head[:line_start].rstrip(), tail.lstrip()
    gaps = head[len(above) : line_start], tail[: tail.rfind("\n", 0, len(tail) - len(below)) + 1]
    if not above or not below:
        return above + tail if above else below
    return above + max(gaps, key=lambda gap: gap.count("\n")) + tail[len(gaps[1]) :]


def without_markers(draft: str, pieces: Iterable[Span]) -> Iterator[tuple[Span, str, bool]]:
    """Each piece without its bullet, with the start of its line, and whether that line is a list item."""
    line, is_item, previous_end, list_numbers = "", False, 0, _list_numbers(draft)
    for start, end in pieces:
        if not previous_end or "\n" in draft[previous_end:start]:
            line, opening = draft[start : start + 400].partition("\n")[0], start
            start = match.end() if (match := _MARKER.match(draft, start, end)) else start
            if start in list_numbers and (match := _LIST_NUMBER.match(draft, start, end)):
                start = match.end()
            is_item = start > opening
        previous_end = end
        yield Span(start, end), line, is_item


def _list_numbers(draft: str) -> set[int]:
    """Where a line's opening number is no figure: it starts or continues a list, if need be after a gap."""
    openings = []
    for line in _LINE.finditer(draft):
        marker = _MARKER.match(draft, *line.span())
        openings.append(_LIST_NUMBER.match(draft, marker.end() if marker else line.start(), line.end()))
    found, numbers = set(), {0}
    for above, opening, below in zip([None, *openings], openings, [*openings[1:], None], strict=False):
        if opening:
            number, reach = int(opening[1]), _WIDEST_STEP_IN_A_LIST if above or below else 1
            if not numbers.isdisjoint(range(number - reach, number)):
                numbers.add(number)
                found.add(opening.start())
    return found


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
