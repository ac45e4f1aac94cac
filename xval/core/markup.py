"""Text as HTML with stretches of it marked. Every slice is escaped before it is wrapped."""

import html
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from xval.core.nearest import differing_words
from xval.core.result import ClaimResult
from xval.core.sentences import sentences_around
from xval.core.source import Excerpt, Source, Span
from xval.core.states import sentence_states


def escape(text: object) -> str:
    """One character in the page for each in the text, so that a selection maps back to offsets."""
    return html.escape(str(text)).replace("\r", "&#13;").replace("\0", "\ufffd")


def marked(text: str, window: Span, highlights: Sequence[tuple[Span, str]]) -> str:
    """Each highlight comes with a CSS class. Where they overlap, the mark carries all their classes."""
    inside = [
        (*span, name) for span, name in highlights if span.start < window.end and span.end > window.start
    ]
    cuts = sorted(
        {*window, *(min(max(edge, window.start), window.end) for item in inside for edge in item[:2])}
    )
    pieces = []
    for start, end in pairwise(cuts):
        classes = " ".join(sorted({name for first, last, name in inside if first <= start and end <= last}))
        piece = escape(text[start:end])
        pieces.append(f'<mark class="{classes}">{piece}</mark>' if classes else piece)
    return "".join(pieces)


def merged(spans: Iterable[Span]) -> list[Span]:
    joined: list[Span] = []
    for span in sorted(spans):
        if joined and span.start <= joined[-1].end:
            joined[-1] = Span(joined[-1].start, max(joined[-1].end, span.end))
        else:
            joined.append(span)
    return joined


def quote_in_context(spans: Sequence[Excerpt], sources: Mapping[str, Source], css_class: str) -> str:
    """The source's own whole sentences, so that what a quote skips or cuts off can be seen."""
    text = sources[spans[0].source_hash].text
    highlights = [(excerpt.span, css_class) for excerpt in spans]
    windows = merged(sentences_around(text, excerpt.span) for excerpt in spans)
    return " […] ".join(marked(text, window, highlights) for window in windows)


def differences(text: str, other: str) -> str:
    """`text`, with the words marked that `other` lacks."""
    words = differing_words(text, other)
    return " ".join(
        f'<mark class="differs">{escape(word)}</mark>' if differs else escape(word) for word, differs in words
    )


def marked_draft(draft: str, claims: Sequence[ClaimResult]) -> str:
    pieces, position = [], 0
    for sentence, state in sentence_states(claims):
        if span := sentence.draft_span:
            pieces += [
                escape(draft[position : span.start]),
                f'<span class="sentence {state}" data-claim="{sentence.id}" data-sign="{state.sign}" '
                f'title="{state.words}">{escape(draft[span.start : span.end])}</span>',
            ]
            position = span.end
    return "".join([*pieces, escape(draft[position:])])


def table(header: Sequence[str], rows: Iterable[Iterable[str]]) -> str:
    """The cells are HTML already."""
    head = "".join(f"<th>{escape(name)}</th>" for name in header)
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    return f'<table class="xval"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
