"""RTF documents, as they stand once tracked changes are accepted. Hidden and struck text stays out."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from xval.core.source import LeftOut, Source
from xval.documents.layout import Layout
from xval.documents.readers import markup, symbols, trees
from xval.documents.readers.flow import Flow, field_link, field_symbol, is_page_number
from xval.documents.readers.flow_tables import CellShape
from xval.documents.readers.rich_text.tokens import CLOSE, OPEN, TEXT, Token, tokens

_DELETED = {"deleted", "mvf"}  # the second was moved away
_UNSEEN = {"v", "strike", "striked", *_DELETED}
_NO_TEXT = re.compile(
    r"fonttbl|colortbl|info|listtable|listoverridetable|revtbl|xe|tcn?|pn"
    r"|nonshppict|shprslt|nonesttables|sn|a?ftn(?:sepc?|cn)|mmathPict|m[a-zA-Z]+Pr"
)
_MARGIN = re.compile(r"(header|footer)([lrf]?)")
_LEFT_OUT = {"pict": LeftOut.PICTURES, "object": LeftOut.EMBEDDED_FILES, "annotation": LeftOut.COMMENTS}
# A group that opens with \* is skipped, unless it is one of these.
_KNOWN = re.compile(
    r"shpinst|shptxt|shppict|do|dptxbxtext|fldinst|formfield|ffl|nesttableprops|ud|footnote|annotation|moMath\w*"
)
_RISES = {"super": 1, "up": 1, "sub": -1, "dn": -1, "nosupersub": 0}
_IN_FORMULA = {"mden": "/", "msup": "^", "msub": "_", "mrad": "√"}  # or ½ would read as 12


def read(data: bytes) -> Source:
    layout = Layout()
    markup.write(layout, tree(data))
    return layout.source()


def tree(data: bytes) -> Any:
    reader = _Reader()
    for token in tokens(data):
        reader.take(token)
    return reader.end()


@dataclass
class _Field:
    instruction: list[str] = field(default_factory=list)
    choices: list[list[str]] = field(default_factory=list)
    settings: dict[str, int] = field(default_factory=dict)
    has_result: bool = False

    @property
    def drawn(self) -> str:
        """What the field shows that the file does not hold as its result."""
        instruction, chosen = "".join(self.instruction), self.settings.get("ffres", 25)
        chosen = self.settings.get("ffdefres", 0) if chosen == 25 else chosen  # 25 stands for "not set"
        if "FORMCHECKBOX" in instruction:
            return (
                symbols.CHECKED if chosen else symbols.UNCHECKED if self.settings else "[?]"
            )  # state not saved
        return "".join(self.choices[chosen]) if 0 <= chosen < len(self.choices) else field_symbol(instruction)


@dataclass
class _Group:
    flow: Flow
    aside: list[str] | None = None  # takes the text, where that is not the document's
    skipped: bool = False
    unseen: frozenset[str] = frozenset()
    shift: str = ""
    in_margin: bool = False
    link: str = ""
    field: _Field | None = None
    depth: int = 0
    heading_level: int = 0
    style: int = 0
    on_close: Callable[[], object] | None = None


class _Reader:
    def __init__(self) -> None:
        self._notes = trees.new_tree()
        self._groups = [_Group(Flow(trees.new_tree()))]
        self._margins = trees.new_tree()
        self._shown_margins = {"", "r"}  # by the last letter of their control words
        self._previous = ""
        self._shapes: list[CellShape] = []
        self._next_shape = CellShape(0, 0)
        self._style_names: dict[int, list[str]] = {}
        self._note_count = 0

    def end(self) -> Any:
        root = self._groups[0].flow.end()
        root.extend([*self._notes, *self._margins])
        trees.drop_repeated_margins(root)
        return root

    def take(self, token: Token) -> None:
        group, word = self._groups[-1], token.word
        previous, self._previous = self._previous, word
        if word == OPEN:
            self._groups.append(replace(group, on_close=None))
        elif word == CLOSE:
            self._groups.pop()
            if group.on_close:
                group.on_close()
        elif group.skipped:
            pass
        elif word == TEXT:
            self._write(group, symbols.as_drawn(token.text, token.font))
        elif word in _LEFT_OUT:
            if not group.unseen:
                group.flow.leave_out(_LEFT_OUT[word])
            group.skipped = True
        elif _NO_TEXT.fullmatch(word) or (previous == "*" and not _KNOWN.fullmatch(word)):
            group.skipped = True
        else:
            number = token.number
            for handle in (self._character, self._paragraph, self._row, self._destination):
                handle(group, word, 1 if number is None else number)

    def _write(self, group: _Group, text: str) -> None:
        if group.aside is not None:
            group.aside.append(text)
        elif not group.unseen:
            group.flow.add(text, group.link, group.shift)
            if group.field and text.strip():
                group.field.has_result = True
        elif not group.unseen & _DELETED:
            group.flow.leave_out_words(text, is_hidden="v" in group.unseen)

    def _character(self, group: _Group, word: str, number: int) -> None:
        if word in _UNSEEN:
            group.unseen = group.unseen | {word} if number else group.unseen - {word}
        elif word == "plain":
            group.unseen, group.shift = frozenset(), ""
        elif word in _RISES:
            group.shift = trees.shift_of(_RISES[word] * number)
        elif word in ("line", "page", "column"):
            self._write(group, "\n")
        elif word in _IN_FORMULA or word == "mnum":
            self._write(group, f"{_IN_FORMULA.get(word, '')}(")
            group.on_close = lambda: self._write(group, ")")

    def _paragraph(self, group: _Group, word: str, number: int) -> None:
        match word:
            case "pard":
                group.depth = group.heading_level = group.style = 0
            case "intbl":
                group.depth = max(group.depth, 1)
            case "itap":
                group.depth = max(0, number)
            case "outlinelevel":
                group.heading_level = number + 1 if 0 <= number < 9 else 0
            case "s" if group.aside is not None and number not in self._style_names:
                group.aside = self._style_names[number] = []
            case "s":
                name = "".join(self._style_names.get(number, []))
                group.style = (
                    int(match[1] or 1) if (match := re.match(r"(?i)heading (\d)|title;", name)) else 0
                )
            case "par" | "sect" if group.aside is None and not group.unseen & _DELETED:
                group.flow.end_paragraph(group.depth, group.heading_level or group.style)

    def _row(self, group: _Group, word: str, number: int) -> None:
        shape = self._next_shape
        match word:
            case "nesttableprops":
                outer = self._shapes
                group.on_close = lambda: setattr(self, "_shapes", outer)
            case "trowd":
                self._shapes, self._next_shape = [], CellShape(0, 0)
            case "trleft":
                self._next_shape = shape._replace(left=number)
            case "clvmrg":
                self._next_shape = shape._replace(joins_above=True)
            case "clmrg":
                self._next_shape = shape._replace(joins_left=True)
            case "cellx":
                self._shapes.append(shape._replace(right=number))
                self._next_shape = CellShape(number, number)
            case "cell" | "nestcell":
                group.flow.end_cell(1 if word == "cell" else max(2, group.depth))
            case "row" | "nestrow":
                group.flow.end_row(1 if word == "row" else max(2, group.depth), self._shapes)

    def _destination(self, group: _Group, word: str, number: int) -> None:
        flow = group.flow
        match word:
            case "stylesheet" | "sv" | "upr":  # \upr holds its text twice, and the second is in \ud
                group.aside = []
            case "ud":
                group.aside = None
            case "listtext" | "pntext":
                label = group.aside = []
                group.on_close = lambda: setattr(flow, "label", "".join(label))
            case "footnote" | "shptxt" | "dptxbxtext" if group.unseen:
                group.skipped = True
            case "footnote":
                self._note_count += 1
                name, mark = f"note-{self._note_count}", f"[{self._note_count}]"
                trees.add_note_reference(flow.paragraph, name, mark)
                self._enter(group, Flow(trees.add_note(self._notes, name, mark)))
            case "shptxt" | "dptxbxtext":
                self._enter(group, flow.text_box())
            case "titlepg" | "facingp":
                self._shown_margins.add("f" if word == "titlepg" else "l")
            case _ if margin := _MARGIN.fullmatch(word):
                self._enter(group, Flow(trees.add(self._margins, margin[1])))
                group.in_margin, group.skipped = True, margin[2] not in self._shown_margins
            case "field":
                found = group.field = _Field()
                group.on_close = lambda: self._end_field(group, found)
            case "fldinst" if group.field:
                group.aside = group.field.instruction
            case "fldrslt" if group.field:
                group.skipped = group.in_margin and is_page_number("".join(group.field.instruction))
                group.link = field_link("".join(group.field.instruction)) or group.link
            case "ffl" if group.field:
                group.aside = []
                group.field.choices.append(group.aside)
            case "ffres" | "ffdefres" if group.field:
                group.field.settings[word] = number

    def _end_field(self, group: _Group, found: _Field) -> None:
        if not found.has_result:
            self._write(group, found.drawn)
            if "".join(found.instruction).split() == ["SHAPE"] and not group.unseen:
                group.flow.leave_out(LeftOut.DIAGRAMS)

    def _enter(self, group: _Group, flow: Flow) -> None:
        group.flow, group.on_close, group.aside = flow, flow.end, None
        group.depth = group.heading_level = group.style = 0
        group.shift = ""
