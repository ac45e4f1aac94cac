"""Reduces a part of a Word document to plain paragraphs, runs and tables, with its changes accepted."""

import re
from typing import Any

from lxml import etree

from xval.documents.readers.office.equations import MATH, equation_text
from xval.documents.readers.office.package import is_on
from xval.documents.readers.symbols import CHECKED, UNCHECKED
from xval.documents.readers.word.styles import W, value_of

_NS = {"w": W[1:-1]}
_EARLIER_FORMATS = ("rPr", "pPr", "trPr", "tcPr", "tblPr", "tblPrEx", "tblGrid", "sectPr", "numbering")
_WRAPPERS = ("ins", "moveTo", "sdt", "sdtContent", "smartTag", "customXml", "dir", "bdo", "ruby", "rubyBase")
_PROMPT = re.compile(r"\W*(?:click|choose|enter|select|type)\b|.*(?:입력|선택)하(?:세요|십시오)", re.I)


def accept_changes(root: Any) -> Any:
    etree.strip_elements(root, *(f"{W}{name}Change" for name in _EARLIER_FORMATS))
    for deleted in root.xpath("//w:trPr/w:del/../.. | //w:tcPr/w:cellDel/../..", namespaces=_NS):
        deleted.getparent().remove(deleted)
    unended = root.xpath("//w:pPr/w:rPr/*[self::w:del or self::w:moveFrom]/../../..", namespaces=_NS)
    etree.strip_elements(root, f"{W}del", f"{W}moveFrom", f"{W}rt")
    for control in list(root.iter(f"{W}sdt")):
        _fill_in(control)
    etree.strip_elements(root, f"{W}sdtPr", f"{W}sdtEndPr")
    etree.strip_tags(root, *(W + tag for tag in _WRAPPERS))
    for paragraph in unended:
        _join_next(paragraph)
    for tag in ("oMathPara", "oMath"):
        for equation in list(root.iter(MATH + tag)):
            text = equation_text(equation)
            equation.clear()
            equation.tag = f"{W}r"
            etree.SubElement(equation, f"{W}t").text = text
    return root


def _fill_in(control: Any) -> None:
    """A check box shows its state, and a field that nobody filled in shows nothing."""
    runs = control.findall(f"{W}sdtContent//{W}r")
    if (box := control.find(f"{W}sdtPr/{{*}}checkbox")) is not None:
        is_checked = any(is_on(next(iter(state.values()), "1")) for state in box.iterchildren("{*}checked"))
        holder = next(
            (run for run in runs if next(run.iterchildren(f"{W}t", f"{W}sym"), None) is not None), None
        )
        if holder is None:
            holder = etree.SubElement(next(control.iter(f"{W}p"), control), f"{W}r")
        if len(holder.findtext(f"{W}t", "").strip()) <= 1:
            etree.strip_elements(holder, f"{W}t", f"{W}sym")
            etree.SubElement(holder, f"{W}t").text = CHECKED if is_checked else UNCHECKED
    elif is_on(value_of(control, "sdtPr", "showingPlcHdr")):
        is_grey = any(value_of(run, "rPr", "rStyle") == "PlaceholderText" for run in runs)
        if is_grey or _PROMPT.match("".join(run.findtext(f"{W}t", "") for run in runs)):
            for run in runs:
                run.clear()


def _join_next(paragraph: Any) -> None:
    """A paragraph whose end was deleted runs on into the next one."""
    following = next(paragraph.itersiblings(f"{W}p", f"{W}tbl"), None)
    content = [child for child in paragraph if child.tag != f"{W}pPr"]
    if following is not None and following.tag == f"{W}p":
        start = len(following.findall(f"{W}pPr"))
        following[start:start] = content
        paragraph.getparent().remove(paragraph)
    elif paragraph.find(f".//{W}t") is None:
        paragraph.getparent().remove(paragraph)
