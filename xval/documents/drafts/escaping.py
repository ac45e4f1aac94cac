"""Writes words as Markdown that shows exactly those words. Only what could be taken for markup is escaped."""

import re

from xval.core.markdown.blocks import ADDRESS

_IN_A_LINE = re.compile(
    r"""(?<![^\s(\[{"“‘'「『—–>|*_~])(?:[*_]|~(?=~))(?!\s) | ` | <(?=[\w/!]) | &(?=\#?\w+;)
        | \[(?=\^) | (?<=\])[(:] | \A\( | !\Z""",
    re.VERBOSE,
)
_AT_ITS_START = re.compile(r"^(?=#|>|\+[ +]|-{3}|={3})", re.MULTILINE)


def escaped(words: str, in_a_link: bool = False) -> str:
    def escape(part: str) -> str:
        part = _IN_A_LINE.sub(lambda match: f"\\{match[0]}", part)
        return re.sub(r"(?<!\\)[\[\]]", r"\\\g<0>", part) if in_a_link else part

    return "&#92;".join(map(escape, re.split(r"\\(?![^\W_])", words)))


def as_paragraph(markdown: str) -> str:
    """So that "> 50%" is no quotation, and "# of users" no heading."""
    return _AT_ITS_START.sub(r"\\", markdown)


def link(words: str, target: str) -> str:
    """The space around the words stays outside the link."""
    label = words.strip()
    if not label or not target:
        return escaped(words)
    target = re.sub(r"[<>|\s]", lambda match: f"%{ord(match[0]):02X}" if match[0].isascii() else "", target)
    target = target.replace("\\", "/")
    target = target if ADDRESS.match(target) and not re.search(r"[()]", target) else f"<{target}>"
    before, _, after = words.partition(label)
    return f"{before}[{escaped(label, in_a_link=True)}]({target}){after}"


def comment(words: str) -> str:
    safe = " ".join(words.split()).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return f"<!-- {safe.replace('|', '&#124;')} -->" if safe else ""
