"""PDF files. `document` has `pages` read each page, and `assembly` make one text of them."""

from xval.documents.readers.pdf.document import read

__all__ = ["read"]
