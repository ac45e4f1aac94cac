"""Hangul documents, HWP and HWPX, as they stand once tracked changes are accepted."""

import tempfile
from pathlib import Path
from typing import Any

import dochan
from dochan.model.document import Paragraph
from dochan.model.equation import Equation
from dochan.model.header_footer import Footnote
from dochan.model.table import Table

from xval.core.errors import InputError
from xval.core.source import Source
from xval.documents.formats import PASSWORD
from xval.documents.isolation import DAMAGED
from xval.documents.layout import Layout, raised


def read(data: bytes) -> Source:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "document.hwpx" if data.startswith(b"PK") else "document.hwp")
        path.write_bytes(data)
        document = dochan.Dochan(str(path), revision_mode="final").doc
    _require_complete(document.errors)
    layout = Layout()
    for section in document.sections:
        _write(layout, section.elements)
    for note in document.find_all("note"):
        if note.type != "comment":
            text = _text(note.paragraphs).strip()
            layout.paragraph(f"[{note.number}] {text}" if note.number and text else text)
    return layout.source()


def _require_complete(errors: list[str]) -> None:
    """The library reports failure in Korean sentences, and hands back what it had read so far."""
    failures = " ".join(error for error in errors if error.startswith("ERR"))
    if "암호" in failures or "DRM" in failures:
        raise InputError(PASSWORD)
    if any(word in failures for word in ("상한", "초과", "limit")):
        raise InputError("The document is past the limit of what can be read. Split it into smaller parts.")
    if failures:
        raise InputError(DAMAGED)


def _write(layout: Layout, elements: list[Any]) -> None:
    for element in elements:
        if isinstance(element, Table):
            _write(layout, element.caption)
            if all(sum(not cell.is_merged_away for cell in row) <= 1 for row in element.rows):
                _write(layout, [part for row in element.rows for cell in row for part in cell.paragraphs])
            else:
                layout.table([[_text(cell.paragraphs) for cell in row] for row in element.rows])
        elif isinstance(element, Paragraph) and element.is_heading:
            layout.heading(_text([element]))
        else:
            layout.paragraph(_text([element]))


def _text(elements: list[Any]) -> str:
    lines = []
    for element in elements:
        if isinstance(element, Paragraph):
            runs = (run for run in element.runs if run.note_reference_type != "comment")
            lines.append("".join(raised(run.text) if run.superscript else run.text for run in runs))
        elif isinstance(element, Table):
            lines += [" | ".join(_text(cell.paragraphs) for cell in row) for row in element.rows]
        elif isinstance(element, Equation):
            lines.append(element.latex or element.script)
        elif not isinstance(element, Footnote):
            lines.append(getattr(element, "caption_text", ""))
    return "\n".join(lines)
