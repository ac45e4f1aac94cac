"""PDF files. `document` turns each page into a `page.Page`, and `assembly` turns pages into a source."""

from xval.documents.readers.pdf.document import read

__all__ = ["read"]
