"""Word documents, as they stand once tracked changes are accepted. Hidden and struck text stays out."""

import io
import re
import zipfile
from typing import Any

import lxml.html
import mammoth
from lxml import etree

from xval.core.source import Source
from xval.documents.layout import Layout, require_short_enough
from xval.documents.readers import markup
from xval.documents.readers.word_numbering import Numbering, Styles, W

_TEXT_PARTS = re.compile(r"word/(?:document|footnotes|endnotes)\d*\.xml")
_MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_STRICT = b"http://purl.oclc.org/ooxml/wordprocessingml/main"
# Formatting that says nothing about the text. Left in, it is most of the converter's work.
_LOOKS = ("rFonts", "sz", "szCs", "lang", "color", "spacing", "shd", "b", "i", "proofErr", "tcBorders")
_STYLE_MAP = "p[style-name='Title'] => h1:fresh\nstrike => !"


def read(data: bytes) -> Source:
    layout = Layout()
    markup.write(layout, tree(data))
    return layout.source()


def tree(data: bytes, comments: bool = False) -> Any:
    """The document as HTML, with its links and notes, and on request its comments."""
    html = mammoth.convert_to_html(
        _prepared(data),
        style_map=_STYLE_MAP + ("\ncomment-reference => span" if comments else ""),
        include_embedded_style_map=False,
        convert_image=lambda image: [],
    ).value
    root = lxml.html.document_fromstring(f"<body>{html}</body>", lxml.html.HTMLParser(huge_tree=True))
    for way_back in root.xpath("//a[contains(@href, 'note-ref-') or contains(@href, 'comment-ref-')]"):
        way_back.drop_tree()
    for reference in root.xpath("//a[contains(@id, 'note-ref-') or contains(@id, 'comment-ref-')]"):
        reference.set("role", "doc-noteref")
        if reference.get("id").startswith("comment"):
            reference.text = ""
    for number, note in enumerate(root.xpath("//li[contains(@id, 'note-')]"), 1):
        note.tag, note.getparent().tag = "aside", "div"
        note.set("role", "doc-footnote")
        note.set("data-label", f"[{number}]")
    for author in root.xpath("//dt[starts-with(@id, 'comment-')]"):
        comment = author.getnext()
        comment.tag, comment.getparent().tag = "aside", "div"
        comment.attrib.update({"role": "comment", "id": author.get("id")})
        author.drop_tree()
    return root


def _prepared(data: bytes) -> io.BytesIO:
    """The document without what its reader does not see, and with the numbers that Word would draw."""
    original, prepared = zipfile.ZipFile(io.BytesIO(data)), io.BytesIO()

    def part(name: str) -> Any:
        xml = (
            original.read(name).replace(_STRICT, W[1:-1].encode())
            if name in original.namelist()
            else b"<none/>"
        )
        return etree.fromstring(xml, etree.XMLParser(resolve_entities=False, huge_tree=True))

    styles = Styles(part("word/styles.xml"))
    numbering = Numbering(part("word/numbering.xml"), styles)
    with zipfile.ZipFile(prepared, "w") as copy:
        for name in dict.fromkeys(original.namelist()):
            if _TEXT_PARTS.fullmatch(name):
                root = part(name)
                require_short_enough(sum(len(text.text or "") for text in root.iter(f"{W}t")))
                _as_seen(root, styles, numbering)
                copy.writestr(name, etree.tostring(root))
            elif name.endswith((".xml", ".rels")):
                copy.writestr(name, original.read(name))
    return prepared


def _as_seen(root: Any, styles: Styles, numbering: Numbering) -> None:
    etree.strip_elements(root, f"{W}rPrChange", f"{W}pPrChange", *(W + tag for tag in _LOOKS))
    for run in list(root.iter(f"{W}r")):
        if styles.hides(run):
            run.clear()
    for formula in list(root.iter(f"{_MATH}oMathPara")) + list(root.iter(f"{_MATH}oMath")):
        text = _formula(formula)
        formula.clear()
        formula.tag = f"{W}r"
        etree.SubElement(formula, f"{W}t").text = text
    for paragraph in root.iter(f"{W}p"):
        if label := numbering.label(paragraph):
            run = etree.Element(f"{W}r")
            etree.SubElement(run, f"{W}t").text = f"{label} "
            paragraph.insert(1, run)


def _formula(element: Any) -> str:
    """An equation on one line. Its parts are kept apart, or ½ would read as 12."""
    tag = element.tag.removeprefix(_MATH)
    if tag in (f"{W}del", f"{W}moveFrom"):
        return ""
    text = (element.text or "") if tag == "t" else "".join(map(_formula, element))
    grouped = text if text.isalnum() or not text else f"({text})"
    forms = {
        "num": grouped,
        "den": f"/{grouped}",
        "sup": f"^{grouped}",
        "sub": f"_{grouped}",
        "rad": f"√{grouped}",
    }
    return f"({text})" if tag == "d" else forms.get(tag, text) if text else ""
