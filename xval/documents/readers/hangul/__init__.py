"""Hangul documents, HWP and HWPX, as they stand once tracked changes are accepted. Struck text stays out."""

from typing import Any

from xval.core.errors import InputError
from xval.core.source import Source
from xval.documents.formats import PASSWORD
from xval.documents.isolation import DAMAGED
from xval.documents.layout import Layout
from xval.documents.readers import markup
from xval.documents.readers.hangul import hwp, hwpx
from xval.documents.readers.hangul.body import Body
from xval.documents.readers.hangul.numbering import Numbering


def read(data: bytes) -> Source:
    layout = Layout()
    markup.write(layout, tree(data))
    return layout.source()


def tree(data: bytes) -> Any:
    """The document as HTML, with its links and notes."""
    numbering = Numbering()
    document, left_out = (hwpx if data.startswith(b"PK") else hwp).parse(data, numbering)
    _require_complete(document.errors)
    return Body(numbering).tree(document, left_out)


def _require_complete(errors: list[str]) -> None:
    """The library reports failure in Korean sentences, and hands back what it had read so far."""
    failures = " ".join(error for error in errors if error.startswith("ERR"))
    if "암호" in failures or "DRM" in failures:
        raise InputError(PASSWORD)
    if any(word in failures for word in ("상한", "초과", "limit")):
        raise InputError("The document is past the limit of what can be read. Split it into smaller parts.")
    if failures:
        raise InputError(DAMAGED)
