"""CSV and TSV files, as one sheet."""

from xval.core.source import Source
from xval.documents.delimited import guess_rows
from xval.documents.layout import Layout, require_short_enough


def read(data: bytes) -> Source:
    text, layout = data.decode(), Layout()
    require_short_enough(len(text) - sum(map(text.count, ' \t\r\n,;|"')))  # before the slow part
    layout.sheet((row.number, row.cells) for row in guess_rows(text))
    return layout.source(page_unit="sheet")
