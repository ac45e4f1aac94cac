""".doc files, as they stand once tracked changes are accepted. Hidden and struck text stays out."""

import re
import struct
from dataclasses import dataclass
from typing import Any

import olefile

from xval.core.source import LeftOut, Source
from xval.documents.layout import Layout
from xval.documents.readers import markup, symbols, trees
from xval.documents.readers.flow import Flow, field_link, field_symbol, is_page_number
from xval.documents.readers.old_word.binary import UNSEEN, cell_shapes, form_value, margins, opened, ranges
from xval.documents.readers.old_word.numbering import Numbering
from xval.documents.readers.old_word.objects import add_object

_NOTES = {"footnote": (2, 3), "endnote": (46, 47)}  # the lists of their references, and of their texts
_SHAPES, _TEXT_BOXES = 40, 56
_MARKS = re.compile("([\x01\x02\x05\x08\x13\x14\x15])")
_PICTURE, _COMMENT, _SHAPE, _FIELD, _RESULT, _FIELD_END = "\x01\x05\x08\x13\x14\x15"
_PLAIN = str.maketrans(
    {"\x0b": "\n", "\x0c": "\n", "\x0e": "\n", "\x1e": "-", "\x1f": "", "\r": "", "\x07": ""}
)


def read(data: bytes) -> Source:
    layout = Layout()
    markup.write(layout, tree(data))
    return layout.source()


def tree(data: bytes) -> Any:
    return _Reader(olefile.OleFileIO(data)).whole()


@dataclass
class _Field:
    instruction: str = ""
    in_result: bool = False
    has_result: bool = False
    value: str = ""
    object_number: int = 0  # of the embedded object that it shows


class _Reader:
    """The body, the notes and the text boxes are stretches of one text."""

    def __init__(self, file: Any) -> None:
        self._file = file
        self._binary = binary = opened(file)
        self._numbering = Numbering(binary)
        self._note_tree, self._note_count = trees.new_tree(), 0
        self._notes: dict[int, range] = {}  # by the place of the reference
        for story, (references, texts) in _NOTES.items():
            for (place, *_), (start, end, _) in zip(
                ranges(binary, references, 2), ranges(binary, texts, 0), strict=False
            ):
                self._notes[place] = self._stretch(story, start, end)
        self._shapes = {place: record[:4] for place, _, record in ranges(binary, _SHAPES, 26)}
        self._boxes: dict[bytes, list[range]] = {}  # by the id of the shape
        for start, end, record in ranges(binary, _TEXT_BOXES, 22)[:-1]:
            if not struct.unpack_from("<H", record, 8)[
                0
            ]:  # otherwise a deleted box's place, kept for the next
                self._boxes.setdefault(record[14:18], []).append(self._stretch("textbox", start, end))

    def whole(self) -> Any:
        root = self._write(Flow(trees.new_tree()), range(*self._binary.stories["main"]))
        for stretches in list(self._boxes.values()):  # those in a group of shapes
            for stretch in stretches:
                self._write(Flow(root), stretch)
        root.extend(list(self._note_tree))
        for tag, start, end in margins(self._binary):
            self._write(Flow(trees.add(root, tag)), self._stretch("header", start, end))
        trees.drop_repeated_margins(root)
        return root

    def _stretch(self, story: str, start: int, end: int) -> range:
        first, last = self._binary.stories[story]
        return range(first + start, min(first + end, last))

    def _write(self, flow: Flow, stretch: range) -> Any:
        fields: list[_Field] = []
        for paragraph in self._binary.paragraphs(stretch.start, stretch.stop):
            props = paragraph.props
            depth = max(1, props.get("itap", 1)) if props.get("in_table") else 0
            if depth and props.get("row_end" if depth == 1 else "inner_row"):
                flow.end_row(depth, cell_shapes(props))
                continue
            for start, end, look in self._binary.iter_char_runs(paragraph.start, paragraph.end):
                self._write_run(flow, fields, range(start, end), look)
            flow.label = "" if props.get("deleted_mark") else self._numbering.label(props)
            if depth and (paragraph.text.endswith("\x07") or (depth > 1 and props.get("inner_cell"))):
                flow.end_cell(depth)
            else:
                outline = props.get("outline", 9) + 1
                is_title = props.get("style_name") == "Title"
                flow.end_paragraph(
                    depth, props.get("heading_level") or (outline if outline < 10 else int(is_title))
                )
        return flow.end()

    def _write_run(self, flow: Flow, fields: list[_Field], run: range, look: dict[str, Any]) -> None:
        is_seen, place = not any(map(look.get, UNSEEN)), run.start
        for piece in filter(None, _MARKS.split(self._binary.text[run.start : run.stop])):
            field = fields[-1] if fields else None
            is_shown = is_seen and all(each.in_result for each in fields[-20:])
            if piece == _FIELD:
                fields.append(_Field())
            elif piece == _RESULT and field:
                field.in_result, field.object_number = True, look.get("pic_location", 0)
            elif piece == _FIELD_END and field:
                fields.pop()
                if is_seen and not field.has_result and all(each.in_result for each in fields[-20:]):
                    flow.add(field.value or field_symbol(field.instruction))
            elif field and not field.in_result:
                field.instruction = (field.instruction + piece)[:5_000]
                if piece == _PICTURE and "FORM" in field.instruction and "pic_location" in look:
                    field.value = form_value(self._binary, look["pic_location"])
            elif piece == _SHAPE:
                self._write_shape(flow, place, is_shown)
            elif is_shown:
                self._write_piece(flow, piece, place, look, field)
            elif not is_seen and not look.get("deleted") and re.search(r"\w", piece):
                flow.leave_out_words(piece, is_hidden=bool(look.get("hidden")))
            place += len(piece)

    def _write_piece(
        self, flow: Flow, piece: str, place: int, look: dict[str, Any], field: _Field | None
    ) -> None:
        if field and flow.root.tag in ("header", "footer") and is_page_number(field.instruction):
            return
        if place in self._notes:
            self._note_count += 1
            name, mark = f"note-{self._note_count}", f"[{self._note_count}]"
            trees.add_note_reference(flow.paragraph, name, mark)
            self._write(Flow(trees.add_note(self._note_tree, name, mark)), self._notes.pop(place))
            piece = piece[1:]
        if piece == _PICTURE and field and "EMBED" in field.instruction:
            add_object(flow.text_box().root, self._file, field.object_number)
        elif piece == _PICTURE:
            if not (field and "SHAPE" in field.instruction):
                flow.leave_out(LeftOut.EMBEDDED_FILES if look.get("is_object") else LeftOut.PICTURES)
        elif piece == _COMMENT:
            flow.leave_out(LeftOut.COMMENTS)
        else:
            font = look.get("font")
            if "symbol" in look:
                font, piece = look["symbol"][0], piece.replace("(", chr(look["symbol"][1]))
            text = symbols.as_drawn(piece.translate(_PLAIN), self._binary.font_names.get(font))
            lift = (look.get("lift", 0) ^ 0x8000) - 0x8000  # it has a sign
            rise = look.get("superscript", 0) - look.get("subscript", 0) or (lift if abs(lift) > 3 else 0)
            flow.add(text, field_link(field.instruction) if field else "", trees.shift_of(rise))
            if field and text.strip():
                field.has_result = True

    def _write_shape(self, flow: Flow, place: int, is_shown: bool) -> None:
        stretches = self._boxes.pop(self._shapes.get(place, b""), [])
        if is_shown and not stretches:
            flow.leave_out(LeftOut.PICTURES)
        for stretch in stretches if is_shown else []:
            self._write(flow.text_box(), stretch)
