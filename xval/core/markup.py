"""Text as HTML with stretches of it marked. Every slice is escaped before it is wrapped."""

import html
from collections.abc import Iterable, Sequence
from itertools import pairwise

from xval.core.cases import respaced
from xval.core.markdown.display import display, in_the_draft
from xval.core.markdown.links import links_in
from xval.core.nearest import differing_words
from xval.core.result import ClaimResult
from xval.core.sentences import sentences_around
from xval.core.source import Excerpt, Source, Span, merged
from xval.core.states import sentence_states
from xval.core.verdicts import Reason


def escape(text: object) -> str:
    """One character in the page for each in the text, so that a selection maps back to offsets."""
    return html.escape(str(text)).replace("\r", "&#13;").replace("\0", "\ufffd")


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


def quote_in_context(excerpts: Sequence[Excerpt], source: Source, css_class: str) -> str:
    """One source's own whole sentences, so that what its quotes skip or cut off can be seen."""
    highlights = [(excerpt.span, css_class) for excerpt in excerpts]
    windows = merged(sentences_around(source.text, excerpt.span) for excerpt in excerpts)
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
    """The draft as its readers see it. A link is underlined and names its address, but leads nowhere."""
    (shown, links, headings), pieces, position = display(draft), [], 0
    heading_starts = {heading.start for heading in headings}

    def linked(window: Span, highlights: Sequence[tuple[Span, str]] = ()) -> str:
        parts, at = [], window.start
        for span, url in links_in(links, window) if window.start < window.end else ():
            start, end = max(span.start, at), min(span.end, window.end)
            words = marked(shown.text, Span(start, end), highlights)
            parts += [
                marked(shown.text, Span(at, start), highlights),
                f'<u title="{escape(url)}">{words}</u>',
            ]
            at = end
        return "".join([*parts, marked(shown.text, Span(at, window.end), highlights)])

    for sentence, state in sentence_states(claims):
        if not sentence.draft_span:
            continue
        span = shown.within(sentence.draft_span)
        highlights = [
            (shown.within(disputed), name)
            for name, spans in _disputes(sentence).items()
            if spans
            for disputed in in_the_draft(spans, sentence.claim, draft, sentence.draft_span)
        ]
        words = linked(span, highlights)
        pieces += [
            linked(Span(position, span.start)),
            f'<span class="sentence {state}" data-claim="{sentence.id}" data-sign="{state.sign}" '
            f'title="{state.words}">{f"<b>{words}</b>" if span.start in heading_starts else words}</span>',
        ]
        position = span.end
    return "".join([*pieces, linked(Span(position, len(shown.text)))])


def table(header: Sequence[str], rows: Iterable[Iterable[str]]) -> str:
    """The cells are HTML already."""
    head = "".join(f"<th>{escape(name)}</th>" for name in header)
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    return f'<table class="xval"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
