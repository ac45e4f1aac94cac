"""One story, written as Markdown, as a Word file and as a web page."""

import html
import re
from typing import NamedTuple

from tests.sample_files import docx_bytes, zip_bytes, zip_parts

_W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
_RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


class Said(NamedTuple):
    """A sentence. Its middle words may be a link, and a footnote may follow its full stop."""

    start: str
    middle: str = ""
    end: str = ""
    url: str = ""
    note: str = ""
    comment: str = ""

    @property
    def words(self):
        return self.start + self.middle + self.end


class Block(NamedTuple):
    kind: str  # "h1", "p" or "li"
    sentences: list[Said]


def _written(story, escape, link, mark, comment):
    """Each block's kind and content, and the footnotes."""
    notes, blocks = [], []
    for kind, sentences in story:
        parts = []
        for said in sentences:
            parts += [escape(" " if parts else ""), escape(said.start)]
            parts += [
                link(escape(said.middle), said.url) if said.url else escape(said.middle),
                escape(said.end),
            ]
            if said.note:
                notes.append(escape(said.note))
                parts.append(mark(len(notes)))
            if said.comment:
                parts.append(comment(said.comment))
        blocks.append((kind, "".join(parts)))
    return blocks, list(enumerate(notes, 1))


def as_markdown(story):
    blocks, notes = _written(
        story,
        lambda words: re.sub(r"[\\*_`<>&~\[\]#]", r"\\\g<0>", words),
        "**[{}]({})**".format,
        "[^n{}]".format,
        "<!-- {} -->".format,
    )
    lines = [{"h1": "# ", "p": "", "li": "* "}[kind] + content for kind, content in blocks]
    return "\n\n".join([*lines, *(f"[^n{number}]: {note}" for number, note in notes)]).encode()


def as_html(story):
    blocks, notes = _written(
        story,
        html.escape,
        lambda words, url: f'<a href="{html.escape(url)}"><em>{words}</em></a>',
        '<sup><a id="back{0}" href="#fn{0}">{0}</a></sup>'.format,
        lambda _: "",
    )
    body = "".join(
        f"<ul><li>{c}</li></ul>" if kind == "li" else f"<{kind}>{c}</{kind}>" for kind, c in blocks
    )
    below = "".join(f'<li id="fn{n}"><p>{note} <a href="#back{n}">↩</a></p></li>' for n, note in notes)
    return f'<!doctype html><meta charset="utf-8"><body>{body}<footer><ol>{below}</ol></footer>'.encode()


def as_word(story):
    urls, comments = [], []

    def link(runs, url):
        urls.append(url)
        return f'<w:hyperlink r:id="link{len(urls)}">{runs}</w:hyperlink>'

    def run(words):
        return f'<w:r><w:t xml:space="preserve">{html.escape(words)}</w:t></w:r>'

    def comment(words):
        comments.append(
            f'<w:comment w:id="{len(comments)}" w:author="Writer"><w:p>{run(words)}</w:p></w:comment>'
        )
        return f'<w:r><w:commentReference w:id="{len(comments) - 1}"/></w:r>'

    blocks, notes = _written(story, run, link, '<w:r><w:footnoteReference w:id="{}"/></w:r>'.format, comment)
    styles = {"h1": "Heading1", "p": "Normal", "li": "ListBullet"}
    body = "".join(f'<w:p><w:pPr><w:pStyle w:val="{styles[kind]}"/></w:pPr>{c}</w:p>' for kind, c in blocks)
    footnotes = "".join(f'<w:footnote w:id="{n}"><w:p>{note}</w:p></w:footnote>' for n, note in notes)
    relations = [
        f'<Relationship Id="{part}" Type="{_RELATION}/{part}" Target="{part}.xml"/>'
        for part in ("footnotes", "comments")
    ] + [
        f'<Relationship Id="link{n}" Type="{_RELATION}/hyperlink" Target="{html.escape(url)}" TargetMode="External"/>'
        for n, url in enumerate(urls, 1)
    ]
    parts = zip_parts(docx_bytes([]))
    listed = parts["word/_rels/document.xml.rels"].decode()
    return zip_bytes(
        parts
        | {
            "word/document.xml": f'<w:document {_W} xmlns:r="{_RELATION}"><w:body>{body}</w:body></w:document>',
            "word/footnotes.xml": f"<w:footnotes {_W}>{footnotes}</w:footnotes>",
            "word/comments.xml": f"<w:comments {_W}>{''.join(comments)}</w:comments>",
            "word/_rels/document.xml.rels": listed.replace("</Rel", "".join(relations) + "</Rel"),
        }
    )
