"""Measures a page's characters."""

import ctypes
import math
import re
from collections.abc import Mapping
from functools import cached_property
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
    def __init__(self, textpage: Any, fonts: Mapping[int, int]) -> None:
        """`fonts` are by text object."""
        self._handle, self._fonts = native.pointer_to(textpage.raw), fonts
        self._floats, origin = native.Results(ctypes.c_float, 6), native.Results(ctypes.c_double, 2)
        self._origin, (self._x, self._y) = origin.values, origin.slots
        self._styles: dict[int, Style] = {}
        self._bold = {
            font for font in set(fonts.values()) if font and _BOLD.search(native.name_of_font(font))
        }

    def style(self, index: int) -> Style:
        holder = native.character_object(self._handle, index)
        return self._styles.get(holder) or self._measure(holder, index)

    def left(self, index: int, style: Style) -> float:
        native.character_origin(self._handle, index, self._x, self._y)
        left: float = self._origin[0] * style.cos + self._origin[1] * style.sin
        return left

    def right(self, index: int) -> float:
        """In text that is not turned."""
        native.character_box(self._handle, index, self._floats.slots[0])
        right: float = self._floats.values[2]
        return right

    def gap(self, index: int, following: int, style: Style) -> float:
        """Between two characters, in font sizes. None is measured in text that is turned."""
        if abs(style.angle) > 0.001:
            return 0
        return (self.left(following, style) - self.right(index)) / style.size

    def is_generated(self, index: int) -> bool:
        """Whether PDFium made the character up, as it does a space at a gap."""
        return native.is_generated(self._handle, index) == 1

    def is_drawn(self, space: int) -> bool:
        """Whether the file has that space. PDFium passes over one that is an object of its own."""
        if not self.is_generated(space):
            return True
        before, after = (
            self._order.get(native.character_object(self._handle, space + by), 0) for by in (-1, 1)
        )
        return after > before + 1

    @cached_property
    def _order(self) -> dict[int, int]:
        return {item: at for at, item in enumerate(self._fonts)}

    def _measure(self, holder: int, index: int) -> Style:
        handle = self._handle
        native.character_matrix(handle, index, self._floats.slots[0])
        native.character_origin(handle, index, self._x, self._y)
        (a, b, c, d), (x, y) = self._floats.values[:4], self._origin[:]
        scale = math.hypot(a, b) or 1
        size = abs(native.character_size(handle, index)) * math.hypot(c, d) or 1
        angle, is_bold = math.atan2(b, a) / (math.pi / 2), self._fonts.get(holder) in self._bold
        style = Style((y * a - x * b) / scale, size, angle, is_bold, a / scale, b / scale)
        if holder:
            self._styles[holder] = style
        return style
