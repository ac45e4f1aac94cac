"""The ledger on the desk: a line for each figure, whose numbers lead to their places in the source."""

from xval.core.ledger.lines import Piece, line_of
from xval.core.source import Excerpt
from xval.core.text.markup import escape
from xval.workflows.reviewing.desk import Desk


def ledger(desk: Desk) -> str:
    """What is not accounted for comes first. A blind decision is made without it."""
    figures = [] if desk.blind else sorted(desk.claim.figures, key=lambda figure: figure.way is not None)
    lines = {"".join(map(_piece, line_of(figure))): figure.way for figure in figures}
    return "".join(
        f'<p class="figure">✓ {line}</p>' if way else f'<p class="figure gap">⚠ {line}</p>'
        for line, way in lines.items()
    )


def numbers(desk: Desk) -> list[tuple[Excerpt, str]]:
    """The source's numbers that the ledger names, each with the CSS classes by which its link finds it."""
    excerpts = [number.excerpt for figure in desk.claim.figures for number in figure.numbers]
    return [] if desk.blind else [(excerpt, f"number {_name(excerpt)}") for excerpt in excerpts]


def _piece(piece: Piece) -> str:
    if piece.excerpt is None:
        return escape(piece.text)
    return f'<button class="number" data-jump="mark.{_name(piece.excerpt)}">{escape(piece.text)}</button>'


def _name(excerpt: Excerpt) -> str:
    return f"n{excerpt.source}-{excerpt.start}"
