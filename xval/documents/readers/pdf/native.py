"""PDFium's functions that are called for each character or object of a page.

They give plain addresses, and take what `pointer` makes of one. ctypes checks and converts nothing,
which is several times as quick as pypdfium2's typed calls, so only the annotations here keep a call right.
"""

import ctypes
from collections.abc import Callable, Sequence
from ctypes import c_double, c_float, c_int, c_size_t, c_uint, c_ulong, c_void_p
from functools import cache
from itertools import repeat
from typing import Any, NewType, cast

import pypdfium2.raw as pdfium

Pointer = NewType("Pointer", object)
Colour = tuple[int, int, int, int]  # red, green, blue and opacity, each up to 255
Four = Callable[[Pointer, Pointer, Pointer, Pointer, Pointer], int]  # gives back four numbers

pointer = cast(Callable[[int], Pointer], c_void_p.from_param)


def _plain(function: Any, result: Any = c_int) -> Any:
    plain: Any = ctypes.PYFUNCTYPE(result)(ctypes.cast(function, c_void_p).value or 0)
    plain.argtypes = None
    return plain


page_object: Callable[[Pointer, int], int] = _plain(pdfium.FPDFPage_GetObject, c_void_p)
form_object: Callable[[Pointer, c_ulong], int] = _plain(pdfium.FPDFFormObj_GetObject, c_void_p)
count_form_objects: Callable[[Pointer], int] = _plain(pdfium.FPDFFormObj_CountObjects)
object_type: Callable[[Pointer], int] = _plain(pdfium.FPDFPageObj_GetType)
object_matrix: Callable[[Pointer, Pointer], int] = _plain(pdfium.FPDFPageObj_GetMatrix)
object_font: Callable[[Pointer], int] = _plain(pdfium.FPDFTextObj_GetFont, c_void_p)
object_mark: Callable[[Pointer, c_ulong], int] = _plain(pdfium.FPDFPageObj_GetMark, c_void_p)
object_clip: Callable[[Pointer], int] = _plain(pdfium.FPDFPageObj_GetClipPath, c_void_p)
count_clip_paths: Callable[[Pointer], int] = _plain(pdfium.FPDFClipPath_CountPaths)
count_clip_segments: Callable[[Pointer, int], int] = _plain(pdfium.FPDFClipPath_CountPathSegments)
clip_segment: Callable[[Pointer, int, int], int] = _plain(pdfium.FPDFClipPath_GetPathSegment, c_void_p)
render_mode: Callable[[Pointer], int] = _plain(pdfium.FPDFTextObj_GetTextRenderMode)
draw_mode: Callable[[Pointer, Pointer, Pointer], int] = _plain(pdfium.FPDFPath_GetDrawMode)
stroke_width: Callable[[Pointer, Pointer], int] = _plain(pdfium.FPDFPageObj_GetStrokeWidth)
count_segments: Callable[[Pointer], int] = _plain(pdfium.FPDFPath_CountSegments)
segment: Callable[[Pointer, int], int] = _plain(pdfium.FPDFPath_GetPathSegment, c_void_p)
segment_type: Callable[[Pointer], int] = _plain(pdfium.FPDFPathSegment_GetType)
segment_point: Callable[[Pointer, Pointer, Pointer], int] = _plain(pdfium.FPDFPathSegment_GetPoint)
object_bounds: Four = _plain(pdfium.FPDFPageObj_GetBounds)
stroke_colour: Four = _plain(pdfium.FPDFPageObj_GetStrokeColor)
fill_colour: Four = _plain(pdfium.FPDFPageObj_GetFillColor)
character_object: Callable[[Pointer, int], int] = _plain(pdfium.FPDFText_GetTextObject, c_void_p)
character_code: Callable[[Pointer, int], int] = _plain(pdfium.FPDFText_GetUnicode, c_uint)
is_generated: Callable[[Pointer, int], int] = _plain(pdfium.FPDFText_IsGenerated)
character_size: Callable[[Pointer, int], float] = _plain(pdfium.FPDFText_GetFontSize, c_double)
character_matrix: Callable[[Pointer, int, Pointer], int] = _plain(pdfium.FPDFText_GetMatrix)
character_origin: Callable[[Pointer, int, Pointer, Pointer], int] = _plain(pdfium.FPDFText_GetCharOrigin)
character_box: Callable[[Pointer, int, Pointer], int] = _plain(pdfium.FPDFText_GetLooseCharBox)
_object_text: Callable[[Pointer, Pointer, Any, c_ulong], int] = _plain(pdfium.FPDFTextObj_GetText, c_ulong)
_mark_name: Callable[[Pointer, Any, c_ulong, Any], int] = _plain(pdfium.FPDFPageObjMark_GetName)
_font_name: Callable[[Pointer, Any, c_size_t], int] = _plain(pdfium.FPDFFont_GetBaseFontName, c_size_t)


class Results:
    """Room for the numbers that a function gives back: pass it `slots`, and then read `values`."""

    def __init__(self, kind: Any, count: int) -> None:
        self.values: Any = (kind * count)()
        start, step = ctypes.addressof(self.values), ctypes.sizeof(kind)
        self.slots = list(map(pointer, range(start, start + count * step, step)))


@cache
def _room(kind: Any, bits: int) -> Results:
    """Used again for each page. PDFium serves one thread only."""
    return Results(kind, 4 << bits)


def pointer_to(raw: Any) -> Pointer:
    """From one of pypdfium2's."""
    return pointer(ctypes.cast(raw, c_void_p).value or 0)


def typed(item: int) -> Any:
    """An object of a page, as pypdfium2's own functions take it."""
    return ctypes.cast(item, pdfium.FPDF_PAGEOBJECT)


def colour(get: Four, item: Pointer) -> Colour:
    """Clear, for an object that has no colour."""
    room = _room(c_uint, 0)
    return tuple(room.values[:]) if get(item, *room.slots) else (0, 0, 0, 0)


def fours(get: Four, kind: Any, items: Sequence[Pointer]) -> list[Any]:
    """The four numbers of each item. Those of an item that has none mean nothing."""
    room, end = _room(kind, len(items).bit_length()), 4 * len(items)
    list(map(get, items, *(room.slots[at:end:4] for at in range(4))))
    return list(zip(*(room.values[at:end:4] for at in range(4)), strict=True))


def name_of_font(font: int) -> bytes:
    name = ctypes.create_string_buffer(128)
    _font_name(pointer(font), name, c_size_t(len(name)))
    return name.value


def name_of_mark(mark: int) -> str:
    name = ctypes.create_string_buffer(32)
    _mark_name(pointer(mark), name, c_ulong(len(name)), (c_ulong * 1)())
    return name.raw.decode("utf-16-le", "replace").rstrip("\0")


def text_of_object(item: int, textpage: Pointer) -> str:
    text = ctypes.create_string_buffer(_object_text(pointer(item), textpage, None, c_ulong(0)))
    _object_text(pointer(item), textpage, text, c_ulong(len(text)))
    return text.raw.decode("utf-16-le", "replace")


def character_boxes(textpage: Any) -> list[list[float]]:
    """The lefts, bottoms, rights and tops of all characters."""
    count = textpage.count_chars()
    room = _room(c_float, count.bit_length())
    list(map(character_box, repeat(pointer_to(textpage.raw)), range(count), room.slots[: 4 * count : 4]))
    return [room.values[side : 4 * count : 4] for side in (0, 3, 2, 1)]


def character_objects(textpage: Any) -> list[int]:
    """The text object of each character. None for a space or a line break that PDFium made up."""
    return list(map(character_object, repeat(pointer_to(textpage.raw)), range(textpage.count_chars())))
