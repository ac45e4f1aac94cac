"""Finds the links, the note marks and the notes' labels among the characters of a PDF's page."""

import ctypes
import re
from collections.abc import Collection, Iterator
from itertools import groupby
from typing import Any

import pypdfium2.raw as pdfium

from xval.core.source import Span

_FIGURE = re.compile(r"\d+|(?<![A-Za-z])[ivx]{1,4}(?![a-z])")
_LABEL = re.compile(r"^[ \t]*(\d{1,3}|[ivx]{1,4}(?![a-z]))(?![\d,%]|\.\d)([.)]?)(\s*)(?=\S)", re.MULTILINE)
_TAKES_A_POWER = re.compile(r"(?:(?<!\d)\d{1,3}|(?<![A-Za-z])[kcm]?m|ft)\s*\Z")
_SMALLER = 0.9
_RAISED_BY = 0.15  # of the height of the letters beside it


def links(page: Any, textpage: Any) -> Iterator[tuple[Span, str]]:
    """Each link's characters and address. One that runs over a line end may come in parts."""
    areas = list(_link_areas(page))
    targets = []
    for at in range(textpage.count_chars() if areas else 0):
        left, bottom, right, top = textpage.get_charbox(at, loose=True)
        if right > left:  # the spaces and line ends that PDFium adds have no size
            x, y = (left + right) / 2, (bottom + top) / 2
            targets.append(
                (at, next((url for (a, b, c, d), url in areas if a <= x <= c and b <= y <= d), ""))
            )
    for url, run in groupby(targets, lambda pair: pair[1]):
        if url:
            places = [at for at, _ in run]
            yield Span(places[0], places[-1] + 1), url


def marks(textpage: Any, text: str) -> Iterator[Span]:
    """The raised figures after words. Some may be powers."""
    for figure in _FIGURE.finditer(text):
        for start in range(max(figure.start(), figure.end() - 3), figure.end()):
            before = text[max(0, start - 8) : start].rstrip()
            beside = max(0, start - 8) + len(before.rstrip("0123456789,") or before) - 1
            beside = figure.start() if start > figure.start() else beside  # "900⁵"
            if before and _is_raised(textpage, start, beside):
                # Korean documents write "1)".
                bracket = text.startswith(")", figure.end()) and _is_raised(textpage, figure.end(), beside)
                yield Span(start, figure.end() + bracket)
                break


def may_be_a_power(text: str, mark: Span) -> bool:
    return bool(_TAKES_A_POWER.search(text[max(0, mark.start - 8) : mark.start]))


def parted(text: str, mark: Span, labels: Collection[str]) -> list[Span]:
    """Two marks with nothing between them read as one figure: "34" for the page's notes 3 and 4."""
    figure = text[mark.start : mark.end]
    for cut in range(1, len(figure)) if figure.isdecimal() and figure not in labels else ():
        if figure[:cut] in labels and figure[cut:] in labels:
            return [Span(mark.start, mark.start + cut), Span(mark.start + cut, mark.end)]
    return [mark]


def labels(textpage: Any, text: str) -> Iterator[Span]:
    """The figures that open a line as a note's label does, and not as a list's number or an amount."""
    sizes = sorted(
        _height(textpage, at) for at in range(0, len(text), len(text) // 50 + 1) if text[at].isalpha()
    )
    for label in _LABEL.finditer(text):
        small = bool(sizes) and _height(textpage, label.end()) < _SMALLER * sizes[len(sizes) * 3 // 4]
        opens_a_sentence = not label[2] and (
            text[label.end()].isupper() or text.startswith("http", label.end())
        )
        if small or opens_a_sentence or _is_raised(textpage, label.start(1), label.end()):
            yield Span(*label.span(1))


def _height(textpage: Any, at: int) -> float:
    _, bottom, _, top = textpage.get_charbox(at, loose=True)
    return float(top - bottom)


def _is_raised(textpage: Any, at: int, beside: int) -> bool:
    height = _height(textpage, beside)
    lift = _baseline(textpage, at) - _baseline(textpage, beside)
    return _RAISED_BY * height < lift < height and _height(textpage, at) < height


def _baseline(textpage: Any, at: int) -> float:
    x, y = ctypes.c_double(), ctypes.c_double()
    pdfium.FPDFText_GetCharOrigin(textpage.raw, at, x, y)
    return y.value


def _link_areas(page: Any) -> Iterator[tuple[tuple[float, float, float, float], str]]:
    position, link = ctypes.c_int(), pdfium.FPDF_LINK()
    while pdfium.FPDFLink_Enumerate(page.raw, position, link):
        action, address = pdfium.FPDFLink_GetAction(link), ctypes.create_string_buffer(8_192)
        if not action or pdfium.FPDFAction_GetType(action) != pdfium.PDFACTION_URI:
            continue
        pdfium.FPDFAction_GetURIPath(page.pdf.raw, action, address, len(address))
        for xs, ys in _corners(link):
            yield (min(xs), min(ys), max(xs), max(ys)), address.value.decode(errors="replace")


def _corners(link: Any) -> Iterator[tuple[tuple[float, ...], tuple[float, ...]]]:
    quad, box = pdfium.FS_QUADPOINTSF(), pdfium.FS_RECTF()
    for number in range(lines := pdfium.FPDFLink_CountQuadPoints(link)):
        pdfium.FPDFLink_GetQuadPoints(link, number, quad)
        yield (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
    if not lines and pdfium.FPDFLink_GetAnnotRect(link, box):
        yield (box.left, box.right), (box.bottom, box.top)
