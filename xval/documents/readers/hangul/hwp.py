"""Extends the library's HWP parser by what it passes over: numbers and symbol fonts."""

import struct
from itertools import takewhile
from typing import Any

from dochan import cfb
from dochan.hwp.bin_data import extract_bin_data
from dochan.hwp.charts import resolve_charts
from dochan.hwp.distdoc import decode_distribution_section
from dochan.hwp.doc_info import DocInfoParser
from dochan.hwp.header import FileHeader
from dochan.hwp.section import SectionParser
from dochan.model.document import Document

from xval.core.errors import InputError
from xval.core.source import LeftOut
from xval.documents.formats import PASSWORD
from xval.documents.isolation import DAMAGED
from xval.documents.readers.hangul.body import with_box
from xval.documents.readers.hangul.numbering import NUMBER_STYLES, Head, Level, Numbering
from xval.documents.readers.numerals import spelled
from xval.documents.readers.symbols import as_drawn, is_symbol_font

_ID_COUNTS, _NUMBERING, _PARAGRAPH_SHAPE, _CONTROL, _COMMENTS = 17, 23, 25, 71, 93  # kinds of record
_SECTION, _AUTOMATIC_NUMBER = b"dces", b"onta"  # kinds of control
_FIRST_CAPTION_NUMBER = 3  # lower kinds of automatic number are those of pages and notes
_STYLES = dict(enumerate(NUMBER_STYLES.values()))


def parse(data: bytes, numbering: Numbering) -> tuple[Any, list[LeftOut]]:
    with cfb.OleFileIO(data) as file:
        header = FileHeader.parse(file.openstream("FileHeader").read())
        if header.is_encrypted or header.is_drm:
            raise InputError(PASSWORD)
        stored = sum(path[0] == header.body_storage for path in file.listdir())
        sections = [file.openstream(f"{header.body_storage}/Section{n}").read() for n in range(stored)]
        document, objects = parse_streams(file.openstream("DocInfo").read(), sections, numbering, header)
        tables = len(document.find_all("table"))
        if objects:
            resolve_charts(document, extract_bin_data(file, header.is_compressed), document.bin_data_list)
    document.errors += header.validate()
    charts = len(document.find_all("table")) - tables
    return document, [LeftOut.EMBEDDED_FILES] * (objects - charts)


def parse_streams(
    definitions: bytes, sections: list[bytes], numbering: Numbering, header: Any
) -> tuple[Any, int]:
    """The document, and the number of its embedded objects, some of which may be charts."""
    reader = _Definitions(numbering)
    info = reader.parse_stream(definitions, header.is_compressed)
    if len(sections) < info.section_count:
        raise InputError(DAMAGED)
    parser = _Sections(info, numbering, reader.hangul_fonts, header.body_storage)
    decoder = decode_distribution_section if header.is_distribution else None
    document = Document(bin_data_list=info.bin_data_entries)
    document.sections = [
        parser.parse_stream(one, header.is_compressed, distribution_decoder=decoder) for one in sections
    ]
    parser.finalize_font_headings(document)
    document.errors = [*info.errors, *parser.errors]
    return document, parser.objects


class _Definitions(DocInfoParser):  # type: ignore[misc]
    def __init__(self, numbering: Numbering) -> None:
        super().__init__()
        self.hangul_fonts = 0  # the Latin fonts are listed after these
        self._numbering = numbering

    def _read_all_records(self, data: bytes) -> Any:
        records = super()._read_all_records(data)
        heads, designs = self._numbering.heads, self._numbering.designs
        for kind, record in records:
            if kind == _ID_COUNTS:
                self.hangul_fonts = _number(record, 4, 4)
            elif kind == _NUMBERING:
                designs[len(designs) + 1] = _levels(record)
            elif kind == _PARAGRAPH_SHAPE:
                flags = _number(record, 0, 4)
                depth = min(_number(record, 54, 4), 9) or flags >> 25 & 7  # older files have seven levels
                heads[len(heads)] = Head(flags >> 23 & 3, _number(record, 30, 2), depth)
        return records


class _Sections(SectionParser):  # type: ignore[misc]
    def __init__(self, info: Any, numbering: Numbering, hangul_fonts: int, storage: str) -> None:
        # The usual storage holds the text with its changes accepted.
        super().__init__(info, revision_mode="final", project_revisions=storage != "BodyText")
        self.objects = 0
        self._numbering = numbering
        faces = {number - hangul_fonts: face.name for number, face in enumerate(info.face_names)}
        latin = (
            faces.get(shape.face_name_ids[1]) if shape.face_name_ids[1:] else None
            for shape in info.char_shapes
        )
        self._symbol_fonts = {shape: font for shape, font in enumerate(latin) if is_symbol_font(font)}

    def _parse_paragraph_group(self, paragraph: Any) -> list[Any]:
        # Master pages are read as page headers are. They stand in a section's definition, or before its comments.
        own = takewhile(lambda child: child["record"].tag_id != _COMMENTS, paragraph["children"])
        holders = [{"children": list(own)}]
        for child in paragraph["children"]:
            if child["record"].tag_id == _CONTROL and child["record"].data.startswith(_SECTION):
                self._numbering.outline = _number(child["record"].data, 18, 2)
                holders.append(child)
        shape = _number(paragraph["record"].data, 8, 2)
        item = self._numbering.next_item(shape)
        elements = self._numbering.attach(item, super()._parse_paragraph_group(paragraph), shape)
        masters = (self._parse_header_footer(holder, "header") for holder in holders)
        return elements + [master for master in masters if master.paragraphs]

    def _form_text_result(self, text: dict[str, Any], controls: list[Any]) -> Any:
        """The library sets forms into the text. Automatic numbers pass as forms, to be set in with them."""
        for record in (control["record"] for control in controls):
            if record.data.startswith(_AUTOMATIC_NUMBER):
                record.data = b"mrof" + record.data[4:]
        places = [
            (*span, b"mrof" if kind == _AUTOMATIC_NUMBER else kind) for *span, kind in text["inline_controls"]
        ]
        return super()._form_text_result(text | {"inline_controls": places}, controls)

    def _form_node_text(self, control: Any) -> str:
        if control["children"]:
            return with_box(super()._form_node_text(control))
        flags, number = _number(control["record"].data, 4, 4), _number(control["record"].data, 8, 2)
        return (
            spelled(number, _STYLES.get(flags >> 4 & 255, "")) if flags & 15 >= _FIRST_CAPTION_NUMBER else ""
        )

    def _text_runs(self, text: dict[str, Any], shapes: bytes | None, remaining: int) -> Any:
        if self._symbol_fonts and shapes:
            starts = list(struct.iter_unpack("<II", shapes))
            offsets = [text["raw_to_text"][min(start, len(text["raw_to_text"]) - 1)] for start, _ in starts]
            pieces = zip(starts, offsets, [*offsets[1:], None], strict=True)
            drawn = (
                as_drawn(text["text"][a:b], self._symbol_fonts.get(shape)) for (_, shape), a, b in pieces
            )
            text = text | {"text": text["text"][: offsets[0]] + "".join(drawn)}
        return super()._text_runs(text, shapes, remaining)

    def _ole_to_chart_reference(self, data: bytes) -> Any:
        self.objects += 1
        return super()._ole_to_chart_reference(data)


def _levels(record: bytes) -> dict[int, Level]:
    """Seven levels, the list's start and their own starts; in newer files, three more levels and their starts."""
    levels: list[Level] = []
    at = 0
    for count, gap in ((7, 2), (3, 0)):
        forms = []
        for _ in range(count):
            end = at + 14 + 2 * _number(record, at + 12, 2)
            style = _STYLES.get(_number(record, at, 4) >> 5 & 15, "")
            forms.append((record[at + 14 : end].decode("utf-16-le", "replace"), style))
            at = end
        at += gap
        levels += [Level(*form, _number(record, at + 4 * n, 4) or 1) for n, form in enumerate(forms)]
        at += 4 * count
    return dict(enumerate(levels))


def _number(record: bytes, at: int, size: int) -> int:
    """0 past the end of the record, which older versions write shorter."""
    return int.from_bytes(record[at : at + size], "little")
