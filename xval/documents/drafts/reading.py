"""Files and pasted rich text to drafts."""

from dataclasses import replace
from importlib import import_module
from pathlib import Path

from xval.core.limits import DRAFT_CHARACTERS, require_within
from xval.core.notices import Progress
from xval.core.source import LeftOut, Source, Span
from xval.core.translation import to_say
from xval.documents.drafts.plain import source_as_markdown
from xval.documents.formats import kind_of, naming
from xval.documents.isolation import isolated
from xval.documents.reading import file_bytes, read_bytes
from xval.documents.text import decoded

# The readers that give a tree, which has links and notes.
_TREES = {
    "docx": "word",
    "hwp": "hangul",
    "hwpx": "hangul",
    "doc": "old_word.document",
    "rtf": "rich_text.document",
    "odt": "open_document.text",
}


def read_draft_file(path: str | Path, encoding: str | None = None, report: Progress | None = None) -> Source:
    """A file as a draft, with its links and notes. Raises InputError, as `read_source` does."""
    return read_draft(Path(path).name, file_bytes(path), encoding, report)


def read_draft(
    name: str, data: bytes, encoding: str | None = None, report: Progress | None = None, address: str = ""
) -> Source:
    """Like `read_bytes`, but the text is Markdown. `address` is where the file was fetched, if it was."""
    source, kind = read_bytes(name, data, encoding, report), kind_of(name, data)
    with naming(source.name):
        require_within(to_say("The draft"), len(source.text), DRAFT_CHARACTERS, "characters")
        if kind == "text":
            text = source.text
        elif kind == "html":
            text = isolated(_from_html, decoded(data, source.encoding).text, address or source.url)
        elif kind in _TREES:
            text = isolated(_from_document, kind, data)
        elif kind == "pdf":
            text = isolated(_from_pdf, data, replace(source, pdf=None))
        else:
            text = source_as_markdown(source)
    kept = ("name", "title", "url", "page_unit", "unread_pages", "encoding")
    left_out = tuple(omission for omission in source.left_out if omission.kind != LeftOut.COMMENTS)
    recognised = (Span(0, len(text)),) if source.recognised else ()
    draft = Source(
        text, recognised=recognised, left_out=left_out, **{detail: getattr(source, detail) for detail in kept}
    )
    return replace(draft, original=(draft.hash, data))


def pasted_as_markdown(html: str) -> str:
    """Rich text from the clipboard as a draft. Raises InputError if it is too large."""
    return isolated(_from_html, html, None)


# These run in a parser's process, which alone loads the parsers.


def _from_pdf(data: bytes, source: Source) -> str:
    from xval.documents.drafts.pdf import pdf_as_markdown

    return pdf_as_markdown(data, source)


def _from_html(html: str, address: str | None) -> str:
    from xval.documents.drafts import pages

    return pages.clipboard_as_markdown(html) if address is None else pages.page_as_markdown(html, address)


def _from_document(kind: str, data: bytes) -> str:
    from xval.documents.drafts import writing
    from xval.documents.drafts.word_comments import with_comments_by_sentence

    reader = import_module(f"xval.documents.readers.{_TREES[kind]}")
    root = (
        reader.tree(with_comments_by_sentence(data), comments=True) if kind == "docx" else reader.tree(data)
    )
    for margin in root.xpath("//header | //footer"):  # page numbers and running titles
        margin.drop_tree()
    return writing.as_markdown(root)
