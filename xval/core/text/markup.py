"""Text as HTML with stretches of it marked. Every slice is escaped before it is wrapped."""

import html
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import pairwise

from xval.core.cases import respaced
from xval.core.evidence.nearest import differing_words
from xval.core.history.states import State, sentence_states
from xval.core.markdown.article import Block, blocks_of, cut_at_cells
from xval.core.markdown.display import display, in_the_draft
from xval.core.markdown.links import links_in
from xval.core.result import ClaimResult
from xval.core.source import Excerpt, Source, Span, merged
from xval.core.text.sentences import sentences_around
from xval.core.translation import say
from xval.core.verdicts import Reason

_TAGS = {"title": "h3", "heading": "h4", "quote": "blockquote"}


def escape(text: object) -> str:
    """One character in the page for each in the text, so that a selection maps back to offsets."""
    return html.escape(str(text)).replace("\r", "&#13;").replace("\0", "\ufffd")


def line(words: object, classes: str = "") -> str:
    return f'<p class="{classes}">{escape(words)}</p>'


def alert(words: object, classes: str = "alert") -> str:
    return line(f"⚠ {words}", classes)


def badge(tone: str, words: str) -> str:
    return f'<span class="xval-state {tone}">{escape(words)}</span>'


def marked(text: str, window: Span, highlights: Sequence[tuple[Span, str]]) -> str:
    """Each highlight comes with CSS classes. Where they overlap, the mark carries all their classes."""
    if not highlights:
        return escape(text[window.start : window.end])
    inside = [
        (*span, name) for span, name in highlights if span.start < window.end and span.end > window.start
    ]
    cuts = sorted(
        {*window, *(min(max(edge, window.start), window.end) for item in inside for edge in item[:2])}
    )
    pieces = []
    for start, end in pairwise(cuts):
        classes = " ".join(
            sorted(
                {
                    name
                    for first, last, names in inside
                    if first <= start and end <= last
                    for name in names.split()
                }
            )
        )
        piece = escape(text[start:end])
        pieces.append(f'<mark class="{classes}">{piece}</mark>' if classes else piece)
    return "".join(pieces)


def quote_in_context(quotes: Sequence[Span], source: Source, highlights: Sequence[tuple[Span, str]]) -> str:
    """One source's own whole sentences, so that what its quotes skip or cut off can be seen."""
    windows = merged(sentences_around(source.text, quote) for quote in quotes)
    joints = ["", *(_joint(source.text[one.end : other.start]) for one, other in pairwise(windows))]
    return "".join(
        joint + marked(source.text, window, highlights)
        for joint, window in zip(joints, windows, strict=False)
    )


def _joint(between: str) -> str:
    """An ellipsis only where words are left out. Rows of a table each keep their line."""
    return (" […] " if between.strip() else " ") + ("<br>" if "\n" in between else "")


def by_source(excerpts: Iterable[Excerpt]) -> dict[str, list[Excerpt]]:
    """By the source's hash, each source's in their order there."""
    grouped: dict[str, list[Excerpt]] = {}
    for excerpt in sorted(excerpts, key=lambda excerpt: (excerpt.source, excerpt.start)):
        grouped.setdefault(excerpt.source_hash, []).append(excerpt)
    return grouped


def marked_claim(claim: ClaimResult, text: str) -> str:
    """The claim as `text` spaces it, underlined where a person, or else each checker, disputes it."""
    highlights = [
        (span, name)
        for name, spans in _disputes(claim).items()
        for span in respaced(spans, claim.claim, text)
    ]
    return marked(text, Span(0, len(text)), highlights)


def _disputes(claim: ClaimResult) -> dict[str, list[Span]]:
    """By their CSS classes."""
    if claim.settled_by == "person":
        return {"disputed": claim.disputed_spans}
    marks = {f"disputed by{seat}": review.disputed_spans for seat, review in enumerate(claim.reviews)}
    if Reason.FIGURE_MISSING in claim.reasons:
        marks["disputed"] = [Span(figure.start, figure.end) for figure in claim.figures if not figure.way]
    return marks


def differences(text: str, other: str) -> str:
    """`text`, with the words marked that `other` lacks."""
    words = differing_words(text, other)
    return " ".join(
        f'<mark class="differs">{escape(word)}</mark>' if differs else escape(word) for word, differs in words
    )


def marked_draft(draft: str, claims: Sequence[ClaimResult]) -> str:
    """The draft as an article. A link is underlined and names its address, but leads nowhere."""
    pieces = [
        piece
        for sentence, state in sentence_states(claims)
        for piece in marked_sentence(draft, sentence, state)
    ]

    def filled(cell: Span) -> str:
        first, last = (bisect_left(pieces, edge, key=lambda piece: piece[0].start) for edge in cell)
        parts, at = [], cell.start
        for span, words in pieces[first:last]:
            parts += [_linked(draft, Span(at, span.start)), words]
            at = span.end
        return "".join([*parts, _linked(draft, Span(at, cell.end))])

    def written(block: Block) -> str:
        header, *rows = ([filled(cell) for cell in row] for row in block.rows)
        if block.kind == "table":
            return _table(header, rows)
        tag = _TAGS.get(block.kind, "p")
        return f'<{tag} class="{block.kind}">{header[0]}</{tag}>'

    return "".join(map(written, blocks_of(draft)))


def marked_sentence(draft: str, sentence: ClaimResult, state: State) -> list[tuple[Span, str]]:
    """One piece for each block or cell that the sentence lies in, with its place in the displayed text."""
    if not sentence.draft_span:
        return []
    shown = display(draft).shown
    highlights = [
        (shown.within(disputed), name)
        for name, spans in _disputes(sentence).items()
        if spans and not state.is_cleared
        for disputed in in_the_draft(spans, sentence.claim, draft, sentence.draft_span)
    ]
    spans = cut_at_cells(draft, shown.within(sentence.draft_span))
    classes, title, sign = f"sentence {state}", state.words, state.sign
    if sentence.cites and all(cite.source is None for cite in sentence.cites):
        classes, title = f"{classes} unread", say("{state}. Its citation went unread.", state=title)
        sign = "⚠" if state in (State.SUPPORTED, State.SET_ASIDE) else sign
    return [
        (
            span,
            f'<span class="{classes}" data-claim="{sentence.id}" title="{escape(title)}"'
            + (f' data-sign="{sign}"' if span == spans[-1] else "")
            + (' tabindex="0"' if span == spans[0] and not state.is_cleared else "")
            + f">{_linked(draft, span, highlights)}</span>",
        )
        for span in spans
    ]


def _linked(draft: str, window: Span, highlights: Sequence[tuple[Span, str]] = ()) -> str:
    (shown, links, _), parts, at = display(draft), [], window.start
    for span, url in links_in(links, window) if window.start < window.end else ():
        start, end = max(span.start, at), min(span.end, window.end)
        words = marked(shown.text, Span(start, end), highlights)
        parts += [marked(shown.text, Span(at, start), highlights), f'<u title="{escape(url)}">{words}</u>']
        at = end
    return "".join([*parts, marked(shown.text, Span(at, window.end), highlights)])


def table(header: Sequence[str], rows: Iterable[Iterable[str]]) -> str:
    """The cells are HTML already."""
    return _table(map(escape, header), rows)


def _table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    head = "".join(f"<th>{name}</th>" for name in header)
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    return f'<table class="xval"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
