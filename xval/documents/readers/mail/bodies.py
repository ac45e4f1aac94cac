"""The body of an e-mail. Each quoted paragraph opens with ">", so that it is not taken for the sender's words."""

import re
from email.message import Message
from itertools import groupby, takewhile
from typing import Any

from xval.documents.layout import Layout, clean, require_short_enough
from xval.documents.readers import markup
from xval.documents.readers.rich_text import document as rich_text
from xval.documents.text import decoded

KINDS = ("text/plain", "text/html", "text/rtf")

_QUOTED = re.compile(r"(?:> ?)*+")
_DEEPEST_MARKED = 10
_QUOTATIONS = "//blockquote[@type='cite' or contains(@class, 'quote')]"


def write(layout: Layout, part: Message, content: bytes, chosen: str | None) -> str:
    """Returns the encoding that it was read in. RTF has none of its own."""
    kind = part.get_content_subtype()
    if kind == "rtf":
        markup.write(layout, rich_text.tree(content))
        return ""
    text, encoding = decoded(content, chosen, part.get_content_charset())
    if kind == "html":
        _write_html(layout, text)
    else:
        _write_plain(layout, part, text)
    return encoding


def _write_plain(layout: Layout, part: Message, text: str) -> None:
    require_short_enough(len(text) - sum(map(text.count, " \t\r\n>")))  # before the slow part
    is_flowed = str(part.get_param("format")).lower() == "flowed"
    # The space that ends a flowed line is the sender's, or else only marks that the line goes on.
    soft_break = "" if str(part.get_param("delsp")).lower() == "yes" else " "
    for depth, lines in groupby(map(_unquoted, clean(text).split("\n")), lambda line: line[0]):
        block = "\n".join(words.removeprefix(" ") if is_flowed else words for _, words in lines)
        block = re.sub(r"(?m)(?<!^--) \n", soft_break, block) if is_flowed else block
        for paragraph in re.split(r"\n[ \t]*+\n", block):
            if paragraph.strip():
                layout.paragraph(f"{'>' * depth} {paragraph.strip()}")


def _unquoted(line: str) -> tuple[int, str]:
    """ ">50% agreed" opens with a bound, and is no quotation."""
    marks = "" if re.match(r">[=\d]", line) else re.findall(_QUOTED, line[:200])[0]
    return marks.count(">"), line[len(marks) :]


def _write_html(layout: Layout, html: str) -> None:
    from xval.documents.readers.web_page import as_shown, parsed

    page = as_shown(parsed(html), runs_scripts=False)
    _mark_quotations(page)
    markup.write(layout, page)


def _mark_quotations(page: Any) -> None:
    quotations, depths = set(page.xpath(_QUOTATIONS)), dict[Any, int]()
    for element in page.iter("*"):
        depth = depths[element] = depths.get(element.getparent(), 0) + (element in quotations)
        if depth and element.tag in ("blockquote", "div", "p", "li") and _opens_with_words(element):
            element.text = f"{'>' * min(depth, _DEEPEST_MARKED)} {element.text or ''}"


def _opens_with_words(block: Any) -> bool:
    """In a table's cell, a mark would read as "more than"."""
    opening = takewhile(lambda child: not markup.is_block(child), block)
    words = (block.text or "") + "".join(each.text_content() + (each.tail or "") for each in opening)
    return bool(words.strip()) and next(block.iterancestors("td", "th"), None) is None
