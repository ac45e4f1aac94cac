"""PDFium's functions that are called for each character or object of a page.

They take and give plain addresses, which is several times as quick as pypdfium2's typed pointers.
"""

import ctypes
from collections.abc import Callable
from ctypes import c_double, c_int, c_ulong, c_void_p
from itertools import repeat
from typing import Any

import pypdfium2.raw as pdfium


def _plain(function: Any, result: Any, *arguments: Any) -> Callable[..., Any]:
    return ctypes.PYFUNCTYPE(result, *arguments)(ctypes.cast(function, c_void_p).value or 0)


page_object = _plain(pdfium.FPDFPage_GetObject, c_void_p, c_void_p, c_int)
form_object = _plain(pdfium.FPDFFormObj_GetObject, c_void_p, c_void_p, c_ulong)
count_form_objects = _plain(pdfium.FPDFFormObj_CountObjects, c_int, c_void_p)
object_type = _plain(pdfium.FPDFPageObj_GetType, c_int, c_void_p)
object_matrix = _plain(pdfium.FPDFPageObj_GetMatrix, c_int, c_void_p, c_void_p)
object_font = _plain(pdfium.FPDFTextObj_GetFont, c_void_p, c_void_p)
_object_text = _plain(pdfium.FPDFTextObj_GetText, c_ulong, c_void_p, c_void_p, c_void_p, c_ulong)
_font_name = _plain(pdfium.FPDFFont_GetBaseFontName, ctypes.c_size_t, c_void_p, c_void_p, ctypes.c_size_t)
draw_mode = _plain(pdfium.FPDFPath_GetDrawMode, c_int, c_void_p, c_void_p, c_void_p)
count_segments = _plain(pdfium.FPDFPath_CountSegments, c_int, c_void_p)
segment = _plain(pdfium.FPDFPath_GetPathSegment, c_void_p, c_void_p, c_int)
segment_type = _plain(pdfium.FPDFPathSegment_GetType, c_int, c_void_p)
segment_point = _plain(pdfium.FPDFPathSegment_GetPoint, c_int, c_void_p, c_void_p, c_void_p)
object_bounds = _plain(pdfium.FPDFPageObj_GetBounds, c_int, *[c_void_p] * 5)
stroke_colour = _plain(pdfium.FPDFPageObj_GetStrokeColor, c_int, *[c_void_p] * 5)
fill_colour = _plain(pdfium.FPDFPageObj_GetFillColor, c_int, *[c_void_p] * 5)
character_object = _plain(pdfium.FPDFText_GetTextObject, c_void_p, c_void_p, c_int)
character_size = _plain(pdfium.FPDFText_GetFontSize, c_double, c_void_p, c_int)
character_matrix = _plain(pdfium.FPDFText_GetMatrix, c_int, c_void_p, c_int, c_void_p)
character_origin = _plain(pdfium.FPDFText_GetCharOrigin, c_int, c_void_p, c_int, c_void_p, c_void_p)
_character_box = _plain(pdfium.FPDFText_GetLooseCharBox, c_int, c_void_p, c_int, c_void_p)


class Results:
    """Room for the numbers that a function gives back: pass it `slots`, and then read `values`."""

    def __init__(self, kind: Any, count: int) -> None:
        self.values: Any = (kind * count)()
        start, step = ctypes.addressof(self.values), ctypes.sizeof(kind)
        self.slots = range(start, start + count * step, step)


def address(pointer: Any) -> int:
    return ctypes.cast(pointer, c_void_p).value or 0


def name_of_font(font: int) -> bytes:
    name = ctypes.create_string_buffer(128)
    _font_name(font, name, len(name))
    return name.value


def text_of_object(item: int, textpage: int) -> str:
    text = ctypes.create_string_buffer(_object_text(item, textpage, None, 0))
    _object_text(item, textpage, text, len(text))
    return text.raw.decode("utf-16-le", "replace")


def character_right(textpage: int, index: int) -> float:
    box = Results(ctypes.c_float, 4)
    _character_box(textpage, index, box.slots[0])
    return float(box.values[2])


def character_boxes(textpage: Any) -> list[list[float]]:
    """The lefts, bottoms, rights and tops of all characters."""
    count = textpage.count_chars()
    boxes = Results(ctypes.c_float, 4 * count)
    list(map(_character_box, repeat(address(textpage.raw)), range(count), boxes.slots[::4]))
    return [boxes.values[side::4] for side in (0, 3, 2, 1)]
