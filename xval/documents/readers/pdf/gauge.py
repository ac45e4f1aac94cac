"""Measures a page's characters."""

import ctypes
import math
import re
from typing import Any, NamedTuple

from xval.documents.readers.pdf import native

SEAM = 0.1  # in font sizes. Figures that were drawn separately and stand this far apart are two.
_BOLD = re.compile(rb"[Bb]old|CMBX|Black|Heavy|Demi|-Medi\b|-Bd")


class Style(NamedTuple):
    """What the characters share that were drawn in one go."""

    baseline: float
    size: float
    angle: float  # in quarter turns
    bold: bool
    cos: float
    sin: float


class Gauge:
    def __init__(self, textpage: Any) -> None:
        self._handle = native.address(textpage.raw)
        self._matrix, self._origin = native.Results(ctypes.c_float, 6), native.Results(ctypes.c_double, 2)
        self._x, self._y = self._origin.slots
        self._styles: dict[int, Style] = {}
        self._bold_fonts: dict[int, bool] = {}

    def style(self, index: int) -> Style:
        holder = native.character_object(self._handle, index)
        return self._styles.get(holder) or self._measure(holder, index)

    def left(self, index: int, style: Style) -> float:
        x, y = self._origin_of(index)
        return x * style.cos + y * style.sin

    def gap(self, index: int, following: int, style: Style) -> float:
        """Between two characters, in font sizes. None is measured in text that is turned."""
        if abs(style.angle) > 0.001:
            return 0
        right = native.character_right(self._handle, index)
        return (self.left(following, style) - right) / style.size

    def _origin_of(self, index: int) -> tuple[float, float]:
        native.character_origin(self._handle, index, self._x, self._y)
        return self._origin.values[0], self._origin.values[1]

    def _measure(self, holder: int, index: int) -> Style:
        native.character_matrix(self._handle, index, self._matrix.slots[0])
        (a, b, c, d), (x, y) = self._matrix.values[:4], self._origin_of(index)
        scale = math.hypot(a, b) or 1
        size = abs(native.character_size(self._handle, index)) * math.hypot(c, d) or 1
        font = holder and native.object_font(holder)
        if font not in self._bold_fonts:
            self._bold_fonts[font] = bool(font and _BOLD.search(native.name_of_font(font)))
        angle = math.atan2(b, a) / (math.pi / 2)
        style = Style((y * a - x * b) / scale, size, angle, self._bold_fonts[font], a / scale, b / scale)
        if holder:
            self._styles[holder] = style
        return style
