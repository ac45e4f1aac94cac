"""What lies over a page: form fields, typed text, strokes through words, and comments."""

import ctypes
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from xval.core.source import LeftOut
from xval.documents.readers.pdf.page import Box
from xval.documents.readers.symbols import CHECKED, UNCHECKED

_UNSEEN = pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW
_BOXES = (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON)
_LISTS = (pdfium.FPDF_FORMFIELD_COMBOBOX, pdfium.FPDF_FORMFIELD_LISTBOX)
_READ = (pdfium.FPDF_ANNOT_WIDGET, pdfium.FPDF_ANNOT_FREETEXT, pdfium.FPDF_ANNOT_STRIKEOUT)
_LINES = (
    pdfium.FPDF_ANNOT_UNDERLINE,
    pdfium.FPDF_ANNOT_SQUIGGLY,
    pdfium.FPDF_ANNOT_TEXT,
    pdfium.FPDF_ANNOT_FILEATTACHMENT,
)
_LEFT_OUT = {
    pdfium.FPDF_ANNOT_FILEATTACHMENT: LeftOut.ATTACHMENTS,
    pdfium.FPDF_ANNOT_STAMP: LeftOut.PICTURES,
    **dict.fromkeys(
        (pdfium.FPDF_ANNOT_SOUND, pdfium.FPDF_ANNOT_MOVIE, pdfium.FPDF_ANNOT_SCREEN), LeftOut.MEDIA
    ),
    **dict.fromkeys((pdfium.FPDF_ANNOT_RICHMEDIA, pdfium.FPDF_ANNOT_THREED), LeftOut.MEDIA),
    **dict.fromkeys(
        (pdfium.FPDF_ANNOT_TEXT, pdfium.FPDF_ANNOT_INK, pdfium.FPDF_ANNOT_CARET), LeftOut.COMMENTS
    ),
}


class Field(NamedTuple):
    """Text that was filled in or typed onto the page."""

    text: str
    box: Box


@dataclass
class Annotations:
    fields: list[Field] = field(default_factory=list)
    struck: list[Box] = field(default_factory=list)
    covers: list[Box] = field(default_factory=list)  # of those that may paint over text
    left_out: Counter[LeftOut] = field(default_factory=Counter)


def annotations_of(page: Any) -> Annotations:
    found = Annotations()
    for note, kind in _each(page):
        if (
            kind in (pdfium.FPDF_ANNOT_LINK, pdfium.FPDF_ANNOT_POPUP)
            or pdfium.FPDFAnnot_GetFlags(note) & _UNSEEN
        ):
            continue
        contents = _value(note, b"Contents")
        if kind == pdfium.FPDF_ANNOT_STRIKEOUT:
            found.struck += _marked_boxes(note)
        elif kind not in _LINES:
            found.covers.append(_box(note))
        if kind in (pdfium.FPDF_ANNOT_WIDGET, pdfium.FPDF_ANNOT_FREETEXT):
            text = _filled_in(note, page.formenv) if kind == pdfium.FPDF_ANNOT_WIDGET else contents
            if text := " ".join(text.split()):
                found.fields.append(Field(text, _box(note)))
        elif kind in _LEFT_OUT or contents:
            found.left_out[_LEFT_OUT.get(kind, LeftOut.COMMENTS)] += 1
    return found


def hide_unread(page: Any) -> None:
    """So that a picture of the page shows what was read, and no one else's highlights."""
    for note, kind in _each(page):
        if kind not in _READ:
            pdfium.FPDFAnnot_SetFlags(note, pdfium.FPDF_ANNOT_FLAG_HIDDEN)


def _each(page: Any) -> Iterator[tuple[Any, int]]:
    for index in range(pdfium.FPDFPage_GetAnnotCount(page.raw)):
        if note := pdfium.FPDFPage_GetAnnot(page.raw, index):
            yield note, pdfium.FPDFAnnot_GetSubtype(note)
            pdfium.FPDFPage_CloseAnnot(note)


def _filled_in(widget: Any, form: Any) -> str:
    """A widget that the file's form does not list still has its own entries."""
    kind = pdfium.FPDFAnnot_GetFormFieldType(form, widget) if form else -1
    if kind < 0:
        state = _value(widget, b"AS")
        return (UNCHECKED if state == "Off" else CHECKED) if state else _value(widget, b"V")
    if kind in _BOXES:
        return CHECKED if pdfium.FPDFAnnot_IsChecked(form, widget) else UNCHECKED
    if kind in _LISTS:
        options = range(pdfium.FPDFAnnot_GetOptionCount(form, widget))
        if chosen := [at for at in options if pdfium.FPDFAnnot_IsOptionSelected(form, widget, at)]:
            return ", ".join(
                _string(partial(pdfium.FPDFAnnot_GetOptionLabel, form, widget, at)) for at in chosen
            )
    elif kind != pdfium.FPDF_FORMFIELD_TEXTFIELD:
        return ""
    is_secret = pdfium.FPDFAnnot_GetFormFieldFlags(form, widget) & pdfium.FPDF_FORMFLAG_TEXT_PASSWORD
    return "" if is_secret else _string(partial(pdfium.FPDFAnnot_GetFormFieldValue, form, widget))


def _value(note: Any, key: bytes) -> str:
    return _string(partial(pdfium.FPDFAnnot_GetStringValue, note, key))


def _string(get: Callable[[Any, int], int]) -> str:
    size = get(None, 0)
    buffer = (ctypes.c_ushort * (size // 2))()
    get(buffer, size)
    return bytes(buffer)[:-2].decode("utf-16-le", "replace")


def _box(note: Any) -> Box:
    rect = pdfium.FS_RECTF()
    pdfium.FPDFAnnot_GetRect(note, rect)
    return Box.around([(rect.left, rect.bottom), (rect.right, rect.top)])


def _marked_boxes(note: Any) -> list[Box]:
    boxes, quad = [], pdfium.FS_QUADPOINTSF()
    for index in range(pdfium.FPDFAnnot_CountAttachmentPoints(note)):
        pdfium.FPDFAnnot_GetAttachmentPoints(note, index, quad)
        boxes.append(
            Box.around([(quad.x1, quad.y1), (quad.x2, quad.y2), (quad.x3, quad.y3), (quad.x4, quad.y4)])
        )
    return boxes or [_box(note)]
