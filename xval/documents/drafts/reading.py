"""Files and pasted rich text to drafts."""

from dataclasses import replace
from importlib import import_module
from pathlib import Path

from xval.core.notices import Progress
from xval.core.source import Source, Span
from xval.documents.drafts.plain import source_as_markdown
from xval.documents.formats import kind_of, naming
from xval.documents.isolation import isolated
from xval.documents.reading import file_bytes, read_bytes
from xval.documents.text import decoded


def read_draft_file(path: str | Path, encoding: str | None = None, report: Progress | None = None) -> Source:
    """A file as a draft, with its links and notes. Raises InputError, as `read_source` does."""
    return read_draft(Path(path).name, file_bytes(path), encoding, report)


def read_draft(
    name: str, data: bytes, encoding: str | None = None, report: Progress | None = None, address: str = ""
) -> Source:
    """Like `read_bytes`, but the text is Markdown. `address` is where the file was fetched, if it was."""
    source, kind = read_bytes(name, data, encoding, report), kind_of(name, data)
    with naming(source.name):
        if kind == "text":
            text = source.text
        elif kind in ("docx", "html"):
            text = isolated(_converted, kind, data, source.encoding, address or source.url)
        elif kind == "pdf":
            text = isolated(_from_pdf, data, replace(source, pdf=None))
        else:
            text = source_as_markdown(source)
    kept = ("name", "title", "url", "page_unit", "unread_pages", "left_out", "encoding")
    recognised = (Span(0, len(text)),) if source.recognised else ()
    return Source(text, recognised=recognised, **{detail: getattr(source, detail) for detail in kept})


def pasted_as_markdown(html: str) -> str:
    """Rich text from the clipboard as a draft. Raises InputError if it is too large."""
    return isolated(_converted, "clipboard", html.encode(errors="ignore"), "utf-8", "")


def _from_pdf(data: bytes, source: Source) -> str:
    from xval.documents.drafts.pdf import pdf_as_markdown

    return pdf_as_markdown(data, source)


def _converted(kind: str, data: bytes, encoding: str, address: str) -> str:
    from xval.documents.drafts import pages, writing

    if kind == "clipboard":
        return pages.clipboard_as_markdown(data.decode())
    if kind == "html":
        return pages.page_as_markdown(decoded(data, encoding).text, address)
    return writing.as_markdown(import_module("xval.documents.readers.word").tree(data, comments=True))
