"""Word documents, as they stand once tracked changes are accepted. Hidden and struck text stays out."""

from typing import Any

from xval.core.source import Source
from xval.documents.layout import Layout
from xval.documents.readers import markup
from xval.documents.readers.office.package import Part
from xval.documents.readers.word.document import document_tree


def read(data: bytes) -> Source:
    layout = Layout()
    markup.write(layout, tree(data))
    return layout.source()


def tree(data: bytes, comments: bool = False) -> Any:
    """The document as HTML, with its links and notes, and on request its comments."""
    return document_tree(Part.main(data, "word/document.xml"), comments)
