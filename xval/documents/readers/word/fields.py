"""Word's fields: an instruction, which is not shown, and its result, which is."""

import re
from dataclasses import dataclass
from typing import Any

from xval.documents.readers.office.package import is_on
from xval.documents.readers.symbols import CHECKED, UNCHECKED, as_drawn
from xval.documents.readers.word.styles import W, value_of

_ARGUMENT = re.compile(r'"([^"]*)"|(\S+)')
_PAGE_NUMBERS = ("PAGE", "NUMPAGES", "SECTIONPAGES")


@dataclass
class _Field:
    instruction: str = ""
    form: Any = None  # the settings of a check box or a list
    is_in_result: bool = False
    hides_result: bool = False
    link: str = ""


class Fields:
    """The fields that are open at a point in the text. They nest, and may run over several paragraphs."""

    def __init__(self, shows_page_numbers: bool = True) -> None:
        self._open: list[_Field] = []
        self._shows_page_numbers = shows_page_numbers
        self._count = 0

    @property
    def hides_text(self) -> bool:
        return any(field.hides_result or not field.is_in_result for field in self._open)

    @property
    def link(self) -> str:
        return next((field.link for field in reversed(self._open) if field.link), "")

    def begin(self, instruction: str = "", form: Any = None) -> None:
        self._open.append(_Field(instruction, form))

    def instruct(self, text: str) -> None:
        if self._open:
            self._open[-1].instruction += text

    def separate(self) -> None:
        for field in self._open[-1:]:
            name, arguments = _parsed(field.instruction)
            field.is_in_result = True
            field.link = _link(name, arguments)
            is_page_number = name in _PAGE_NUMBERS and not self._shows_page_numbers
            field.hides_result = is_page_number or name == "SYMBOL" or bool(_form_value(field.form))

    def end(self) -> str:
        """What the field shows that is not stored as its result."""
        if not self._open:
            return ""
        field = self._open.pop()
        name, arguments = _parsed(field.instruction)
        if name == "SYMBOL" and re.fullmatch(r"\d{2,5}|0x[\da-fA-F]{2,4}", code := "".join(arguments[:1])):
            return as_drawn(chr(int(code, 16 if "x" in code else 10)), _switch(arguments, "\\f"))
        if field.is_in_result and not field.hides_result:
            return ""
        if name.startswith("AUTONUM"):
            self._count += 1
            return f"{self._count}."
        if name == "LISTNUM":
            return "[?]"  # a number that only Word works out
        if name == "EQ":
            return _equation(field.instruction.strip()[2:])
        return " ".join(arguments[1:]) if name == "MACROBUTTON" else _form_value(field.form)

    def end_paragraph(self) -> None:
        """A field that a faulty program left open must not hide the rest of the document."""
        for field in self._open:
            field.is_in_result, field.hides_result = True, False


def _parsed(instruction: str) -> tuple[str, list[str]]:
    name, *arguments = [quoted or bare for quoted, bare in _ARGUMENT.findall(instruction)] or [""]
    return name.upper(), arguments


def _switch(arguments: list[str], name: str) -> str:
    return "".join(arguments[arguments.index(name) + 1 :][:1]) if name in arguments else ""


def _link(name: str, arguments: list[str]) -> str:
    if name in ("REF", "NOTEREF") and arguments:
        return f"#{arguments[0]}"
    if name != "HYPERLINK":
        return ""
    taken = {_switch(arguments, switch) for switch in ("\\l", "\\o", "\\t")}
    address = next((word for word in arguments if word not in taken and not re.fullmatch(r"\\\w", word)), "")
    return address + (f"#{anchor}" if (anchor := _switch(arguments, "\\l")) else "")


def _form_value(form: Any) -> str:
    if form is None:
        return ""
    if (box := form.find(f"{W}checkBox")) is not None:
        return CHECKED if is_on(value_of(box, "checked") or value_of(box, "default")) else UNCHECKED
    if (choices := form.find(f"{W}ddList")) is not None:
        chosen = int(value_of(choices, "result") or value_of(choices, "default") or 0)
        return "".join(
            entry.get(f"{W}val", "") for entry in choices.findall(f"{W}listEntry")[chosen : chosen + 1]
        )
    return ""


def _equation(code: str) -> str:
    """Fractions, and characters drawn over each other, such as a number in a circle."""
    code = re.sub(r"\\f\(([^(),;]*)[,;]([^()]*)\)", r" \1/\2 ", code, flags=re.I)
    return re.sub(r'\\\* ?(?:"[^"]*"|\S+)|\\[a-z]+ ?\d*', "", code, flags=re.I).strip()
