"""What is drawn on a page: its lines, shapes and pictures, and its pieces of text with their fonts."""

from collections.abc import Iterator
from ctypes import c_float, c_int, c_ulong
from itertools import pairwise, repeat
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from xval.documents.readers.pdf import native
from xval.documents.readers.pdf.native import Colour, Pointer, pointer
from xval.documents.readers.pdf.page import Box, Point, Rule
from xval.documents.scans.detection import OPAQUE

_THICKEST = 3.2
_SLANT = 0.7
_MOST_PATHS = 30_000  # more make a map or a drawing
_LARGEST_MARK = 26
_LARGEST_LETTER = 20
_ROUND = 9  # the fewest points of a circle, or of a box with round corners
_MOST_SEGMENTS = 5_000
_LONGEST_BAR = 16  # points around a filled shape that may still be a rule
_CORNERS = 8  # the curves of a box's four round corners


class Shape(NamedTuple):
    """A path that is no thin line, or a picture or a gradient, which has no points."""

    item: int
    box: Box
    fill: Colour | None
    is_stroked: bool
    points: int
    matrix: Any  # of the form that holds it

    @property
    def is_letter(self) -> bool:
        """Small and intricate, as in a logo."""
        return self.points > 20 and max(self.box.width, self.box.height) < _LARGEST_LETTER


class Texts(NamedTuple):
    """The text objects of the page itself, or of one form."""

    items: list[int]
    pointers: list[Pointer]
    matrix: Any
    windows: list[Box]  # of the forms around them, outside which nothing shows


class Drawing:
    def __init__(self, page: Any) -> None:
        self.objects: list[int] = []  # in the order of painting
        self.texts: list[Texts] = []
        self.fonts: dict[int, int] = {}  # for each text object
        self.shapes: list[Shape] = []
        self.faded: set[int] = set()  # the shapes of forms that let the page show through
        self.pictures: list[Box] = []
        self.stencils: list[Box] = []  # areas that may show only through a mask
        self.curves: list[Box] = []  # around paths that are not made of level and upright lines
        self.squares: list[Box] = []  # or circles, as small as a check box
        self.ticks: list[Box] = []  # small strokes on a slant
        self.blots: list[Box] = []  # small filled shapes
        self.dashes: list[tuple[Rule, int]] = []  # each straight piece, with its path
        self._windows: dict[int, Box] = {}  # objects share their clipping paths
        self._floats, self._modes = native.Results(c_float, 6), native.Results(c_int, 2)
        count = pdfium.FPDFPage_CountObjects(page.raw)
        self._add(list(map(native.page_object, repeat(native.pointer_to(page.raw)), range(count))), None, [])
        self.rules = _joined([rule for rule, _ in self.dashes])

    def colour(self, path: int) -> Colour:
        """Of its stroke, if it has one."""
        native.draw_mode(pointer(path), *self._modes.slots)
        return native.colour(
            native.stroke_colour if self._modes.values[1] else native.fill_colour, pointer(path)
        )

    def outlines(
        self, shape: Shape, between: int = 0, longest: int = _MOST_SEGMENTS
    ) -> Iterator[list[Point]]:
        """Each unbroken run of the path's points. A curve gives its end, after so many points `between`.

        A run that is cut off at the `longest` is the last.
        """
        path = pointer(shape.item)
        a, b, c, d, e, f = self.matrix(shape.item, shape.matrix).get()
        values, (x_slot, y_slot) = self._floats.values, self._floats.slots[:2]
        points: list[Point] = []
        curve: list[Point] = []
        for segment in map(
            pointer, map(native.segment, repeat(path), range(min(shape.points, _MOST_SEGMENTS)))
        ):
            kind = native.segment_type(segment)
            if points and kind == pdfium.FPDF_SEGMENT_MOVETO:
                yield points
                points = []
            native.segment_point(segment, x_slot, y_slot)
            x, y = values[0], values[1]
            (curve if points and kind == pdfium.FPDF_SEGMENT_BEZIERTO else points).append(
                (a * x + c * y + e, b * x + d * y + f)
            )
            if len(curve) == 3:
                points += [
                    _on_curve([points[-1], *curve], step / (between + 1)) for step in range(1, between + 1)
                ]
                points.append(curve[-1])
                curve = []
            if len(points) >= longest:
                break
        if points:
            yield points

    def windows(self, item: Pointer, matrix: Any) -> Iterator[Box]:
        """Around each of the object's clipping paths, outside which it does not show."""
        clip, (x, y) = pointer(native.object_clip(item)), self._floats.slots[:2]
        for path in range(native.count_clip_paths(clip)):
            if (first := native.clip_segment(clip, path, 0)) and first not in self._windows:
                points = []
                for at in range(native.count_clip_segments(clip, path)):
                    native.segment_point(pointer(native.clip_segment(clip, path, at)), x, y)
                    points.append(self._floats.values[:2])
                box = Box.around(points)
                self._windows[first] = Box(*matrix.on_rect(*box)) if matrix else box
            if first:
                yield self._windows[first]

    def matrix(self, item: int, outer: Any) -> Any:
        native.object_matrix(pointer(item), self._floats.slots[0])
        own = pypdfium2.PdfMatrix(*self._floats.values)
        return own.multiply(outer) if outer else own

    def _add(self, objects: list[int], matrix: Any, windows: list[Box]) -> None:
        """`matrix` places the objects of a form on the page."""
        pointers = list(map(pointer, objects))
        texts, start = Texts([], [], matrix, windows), 0
        others = []
        for at, kind in enumerate(map(native.object_type, pointers)):
            if kind == pdfium.FPDF_PAGEOBJ_TEXT:
                texts.items.append(objects[at])
                texts.pointers.append(pointers[at])
            else:
                others.append((at, kind))
        self.texts.append(texts)
        self.fonts.update(zip(texts.items, map(native.object_font, texts.pointers), strict=True))
        is_map = len(others) > _MOST_PATHS
        for (at, kind), box in zip(others, bounds([pointers[at] for at, _ in others], matrix), strict=True):
            item = objects[at]
            if kind == pdfium.FPDF_PAGEOBJ_FORM:
                self.objects += objects[start:at]
                start = at
                self._add_form(item, box, matrix, windows)
            elif kind != pdfium.FPDF_PAGEOBJ_PATH:
                self.shapes.append(Shape(item, box, None, False, 0, matrix))
                self.pictures += [box] if kind == pdfium.FPDF_PAGEOBJ_IMAGE else []
            elif is_map:
                self.curves.append(box)
            elif rule := _bar(box):
                self.dashes.append((rule, item))
            else:
                self._add_shape(item, box, matrix)
        self.objects += objects[start:]

    def _add_form(self, item: int, box: Box, matrix: Any, windows: list[Box]) -> None:
        form = pointer(item)
        held = [native.form_object(form, c_ulong(index)) for index in range(native.count_form_objects(form))]
        shapes, stencils, others = len(self.shapes), len(self.stencils), len(self.fonts) + len(self.pictures)
        self._add(held, self.matrix(item, matrix), [*windows, *self.windows(form, matrix)])
        if is_faded(item):
            self.faded.update(shape.item for shape in self.shapes[shapes:])
        elif len(self.fonts) + len(self.pictures) == others and _may_be_stencilled(
            item, self.shapes[shapes:]
        ):
            self.stencils[stencils:] = [box]

    def _add_shape(self, item: int, box: Box, matrix: Any) -> None:
        """A rule is a stroke or a thin bar. The edge of a shaded area is none."""
        path = pointer(item)
        native.draw_mode(path, *self._modes.slots)
        (filled, stroked), count = self._modes.values, native.count_segments(path)
        fill = native.colour(native.fill_colour, path) if filled else None
        self.shapes.append(shape := Shape(item, box, fill, bool(stroked), count, matrix))
        is_small = max(box.width, box.height) < _LARGEST_MARK
        if is_small and fill and is_dark(fill):
            self.blots.append(box)
        if count <= 5 and not stroked:
            return
        rules, bends = self._stroked_rules(shape) if stroked else self._filled_rules(shape)
        self.curves += [box] if bends else []
        if is_small and stroked and bends and count < _ROUND:
            self.ticks.append(box)
        elif is_small and (count >= _ROUND or len(rules) >= 4) and _is_check_box_sized(box):
            self.squares.append(box)
        self.dashes += [(rule, item) for rule in rules if rule]

    def _stroked_rules(self, shape: Shape) -> tuple[list[Rule | None], int]:
        """Each piece of the path as a rule, until too many have been none, and how many those were."""
        rules, bends = [], 0
        for points in self.outlines(shape):
            edges = list(_edges(points))
            if (bends := bends + edges.count(None)) > _CORNERS:
                break
            rules += edges
        return rules, bends

    def _filled_rules(self, shape: Shape) -> tuple[list[Rule | None], bool]:
        """Each outline as a rule, up to the first that bends, and whether one does."""
        rules: list[Rule | None] = []
        if shape.is_letter and not _is_check_box_sized(shape.box):
            return rules, True
        for points in self.outlines(shape, longest=_LONGEST_BAR):
            if len(points) == _LONGEST_BAR or not all(_edges(points)):
                return rules, True
            rules.append(_bar(Box.around(points)))
        return rules, False


def bounds(items: list[Pointer], matrix: Any) -> list[Box]:
    """On the page, for the objects of a form with that matrix."""
    found = native.fours(native.object_bounds, c_float, items) if items else []
    return list(map(Box._make, [matrix.on_rect(*sides) for sides in found] if matrix else found))


def _edges(points: list[Point]) -> Iterator[Rule | None]:
    return (_bar(Box.around(ends), _SLANT) for ends in pairwise(points))


def _on_curve(points: list[Point], share: float) -> Point:
    (x0, y0), (x1, y1), (x2, y2), (x3, y3) = points
    rest = 1 - share
    a, b, c, d = rest**3, 3 * rest * rest * share, 3 * rest * share * share, share**3
    return a * x0 + b * x1 + c * x2 + d * x3, a * y0 + b * y1 + c * y2 + d * y3


def is_faded(item: int) -> bool:
    """Of a picture or a form. One that was given no colour has no opacity either, and is solid."""
    return 0 < native.colour(native.fill_colour, pointer(item))[3] < OPAQUE


def _may_be_stencilled(form: int, shapes: list[Shape]) -> bool:
    """Plain areas in a layer of their own show through a mask, which PDFium keeps to itself. It may be words."""
    is_plain = bool(shapes) and all(shape.points <= 5 and not shape.is_stroked for shape in shapes)
    return is_plain and bool(pdfium.FPDFPageObj_HasTransparency(native.typed(form)))


def is_dark(colour: Colour) -> bool:
    """Enough to show on white."""
    return colour[3] > 60 and min(colour[:3]) < 200


def _is_check_box_sized(box: Box) -> bool:
    return 6 < box.width < 19 and abs(box.width - box.height) < 0.12 * box.width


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
