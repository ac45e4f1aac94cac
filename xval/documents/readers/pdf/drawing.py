"""What is drawn on a page beside its text: lines and pictures, and the fonts in use."""

from collections.abc import Callable, Iterator
from ctypes import c_float, c_int, c_uint
from itertools import pairwise, repeat
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from xval.documents.readers.pdf import native
from xval.documents.readers.pdf.page import Box, Rule

_THICKEST = 3.2
_SLANT = 0.7
_MOST_PATHS = 30_000  # more make a map or a drawing
_LARGEST_MARK = 26
_ROUND = 9  # the fewest points of a circle, or of a box with round corners
_MOST_SEGMENTS = 5_000
_CORNERS = 12  # the points of a box's four round corners


class Drawing:
    def __init__(self, page: Any) -> None:
        self.fonts: dict[int, int] = {}  # for each text object
        self.pictures: list[Box] = []
        self.curves = 0  # paths that are not made of level and upright lines
        self.squares: list[Box] = []  # or circles, as small as a check box
        self.ticks: list[Box] = []  # small strokes on a slant
        self.blots: list[Box] = []  # small filled shapes
        self.dashes: list[tuple[Rule, int]] = []  # each straight piece, with its path
        self._floats, self._modes = native.Results(c_float, 6), native.Results(c_int, 2)
        count = pdfium.FPDFPage_CountObjects(page.raw)
        self._add(list(map(native.page_object, repeat(native.address(page.raw)), range(count))), None)
        self.rules = _joined([rule for rule, _ in self.dashes])

    def is_visible(self, path: int) -> bool:
        native.draw_mode(path, *self._modes.slots)
        return self._is_dark(native.stroke_colour if self._modes.values[1] else native.fill_colour, path)

    def _is_dark(self, get_colour: Callable[..., Any], path: int) -> bool:
        colour = native.Results(c_uint, 4)
        get_colour(path, *colour.slots)
        *channels, opacity = colour.values
        return bool(opacity > 60 and min(channels) < 200)

    def _add(self, objects: list[int], matrix: Any) -> None:
        """`matrix` places the objects of a form on the page."""
        kinds = list(zip(objects, map(native.object_type, objects), strict=True))
        texts = [item for item, kind in kinds if kind == pdfium.FPDF_PAGEOBJ_TEXT]
        self.fonts.update(zip(texts, map(native.object_font, texts), strict=True))
        paths = [item for item, kind in kinds if kind == pdfium.FPDF_PAGEOBJ_PATH]
        if len(paths) > _MOST_PATHS:
            self.curves += len(paths)
        else:
            self.dashes += [(rule, path) for path in paths for rule in self._rules_of(path, matrix)]
        for item, kind in kinds:
            if kind == pdfium.FPDF_PAGEOBJ_IMAGE:
                self.pictures.append(self._bounds(item, matrix))
            elif kind == pdfium.FPDF_PAGEOBJ_FORM:
                count = native.count_form_objects(item)
                self._add([native.form_object(item, at) for at in range(count)], self._matrix(item, matrix))

    def _bounds(self, item: int, matrix: Any) -> Box:
        native.object_bounds(item, *self._floats.slots[:4])
        sides = self._floats.values[:4]
        return Box(*(matrix.on_rect(*sides) if matrix else sides))

    def _matrix(self, item: int, outer: Any) -> Any:
        native.object_matrix(item, self._floats.slots[0])
        own = pypdfium2.PdfMatrix(*self._floats.values)
        return own.multiply(outer) if outer else own

    def _rules_of(self, path: int, matrix: Any) -> list[Rule]:
        """A rule is a stroke or a thin bar. The edge of a shaded area is none."""
        if rule := _bar(bounds := self._bounds(path, matrix)):
            return [rule]
        native.draw_mode(path, *self._modes.slots)
        stroked, count = self._modes.values[1], native.count_segments(path)
        is_small = max(bounds.right - bounds.left, bounds.top - bounds.bottom) < _LARGEST_MARK
        if is_small and self._modes.values[0] and self._is_dark(native.fill_colour, path):
            self.blots.append(bounds)
        if count <= 5 and not stroked:
            return []
        rules, bends = [], 0
        for points in self._outlines(path, min(count, _MOST_SEGMENTS), matrix):
            edges = [_bar(Box.around([start, end]), _SLANT) for start, end in pairwise(points)]
            bends += not all(edges) or not edges
            if bends > (_CORNERS if stroked else 0):
                break
            rules += edges if stroked else [_bar(Box.around(points))]
        self.curves += bool(bends)
        if is_small and stroked and bends and count < _ROUND:
            self.ticks.append(bounds)
        elif is_small and (count >= _ROUND or len(rules) >= 4) and _is_check_box_sized(bounds):
            self.squares.append(bounds)
        return [rule for rule in rules if rule]

    def _outlines(self, path: int, count: int, outer: Any) -> Iterator[list[tuple[float, float]]]:
        """Each run of points that straight lines connect."""
        a, b, c, d, e, f = self._matrix(path, outer).get()
        values, (x_slot, y_slot) = self._floats.values, self._floats.slots[:2]
        points: list[tuple[float, float]] = []
        for segment in map(native.segment, repeat(path), range(count)):
            if points and native.segment_type(segment) != pdfium.FPDF_SEGMENT_LINETO:
                yield points
                points = []
            native.segment_point(segment, x_slot, y_slot)
            x, y = values[0], values[1]
            points.append((a * x + c * y + e, b * x + d * y + f))
        if points:
            yield points


def _is_check_box_sized(box: Box) -> bool:
    width, height = box.right - box.left, box.top - box.bottom
    return 6 < width < 19 and abs(width - height) < 0.12 * width


def _bar(box: Box, thickest: float = _THICKEST) -> Rule | None:
    left, bottom, right, top = box
    if min(right - left, top - bottom) > thickest:
        return None
    if right - left >= top - bottom:
        return Rule(True, (bottom + top) / 2, left, right)
    return Rule(False, (left + right) / 2, bottom, top)


def _joined(dashes: list[Rule]) -> list[Rule]:
    """A table's lines are often drawn cell by cell, or double."""
    tracks: list[list[Rule]] = []
    for dash in sorted(set(dashes)):
        if tracks and dash.level == tracks[-1][0].level and dash.at - tracks[-1][0].at < 2.5:
            tracks[-1].append(dash)
        else:
            tracks.append([dash])
    rules = []
    for track in tracks:
        level, at, start, end = min(track, key=lambda dash: dash.start)
        for dash in sorted(track, key=lambda dash: dash.start):
            if dash.start > end + 2.5:
                rules.append(Rule(level, at, start, end))
                _, at, start, end = dash
            elif dash.end > end:
                end = dash.end
        rules.append(Rule(level, at, start, end))
    return [rule for rule in rules if rule.end - rule.start > 6]
