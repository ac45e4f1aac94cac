"""Markup that takes whole lines: front matter, link definitions, fences, HTML blocks and the lines under headings."""

import re
from typing import NamedTuple

from xval.core.citing.addresses import FILE_ENDING
from xval.core.markdown.block_tags import without_block_tags
from xval.core.markdown.shown import Edit
from xval.core.source import Span

# "[sic](1998)" and "[단독](종합)" are no links, since what follows is no address.
ADDRESS = re.compile(
    rf"[a-z][a-z+.-]+:\S|[#/]|\.\.?/|[a-z0-9-]+(?:\.[a-z0-9-]+)*\.[a-z]{{2,}}(?:[/#?]|$)|.*{FILE_ENDING}",
    re.IGNORECASE,
)
TITLE = r"""(?:[ \t]++(?:"[^"\n]*+"|'[^'\n]*+'|\([^()\n]*+\)))?"""

_FRONT_MATTER = re.compile(
    r"""\ufeff?\s*+(---|\+\+\+)[ \t]*\r?\n
        (?=[a-z_][\w-]*\ ?[:=]|Title:|Author:|Date:|제목:)
        (?:(?:[\w-]++\ ?[:=]|[ \t\#\[\]]|-\ )[^\n]*+\n|\r?\n)++
        (?:\1|\.\.\.)[ \t]*(?=\r?\n|\Z)""",
    re.VERBOSE,
)
_DEFINITION = re.compile(
    rf"^ {{0,3}}\[([^^\[\]\n][^\[\]\n]*+)\]:\s*+(?:<([^<>\n]*+)>|(\S++)){TITLE}[ \t]*+(?=\r?$)", re.MULTILINE
)
_UNSEEN = re.compile(
    r"^ {0,3}(?:```+|~~~+)(?:[a-z]+)?[ \t]*+(?=\r?$)|^\[(?://|comment)\]: (?:#|<>) .*", re.MULTILINE
)
_UNDERLINED = re.compile(
    r"(?:\A|(?<=\n\n)|(?<=\n\r\n)|(?<=\n---\n))"
    r"\w[^\r\n|]{0,200}(?<![.!?\s])([ \t]*+\r?\n(?:={3,}+|-{3,}+))[ \t]*+(?=\r?\n|\Z)"
)
_QUOTED_AGAIN = re.compile(r"^> [^\n]*+\n(?=(> ))", re.MULTILINE)
_HEADING_END = re.compile(r"^#{1,6} .*?( (?:#{1,6}|\{#[\w-]+\}))[ \t]*+(?=\r?$)", re.MULTILINE)


class Blocks(NamedTuple):
    edits: list[Edit]  # that hide such markup
    targets: dict[str, str]  # of the defined links, by `label_key`
    underlined: list[Span]  # the headings that have a line under them, and no "#"


def label_key(label: str) -> str:
    return " ".join(label.casefold().split())


def read_blocks(text: str) -> Blocks:
    underlined = list(_UNDERLINED.finditer(text))
    edits = [Edit(*match.span(1), "\n") for match in underlined]
    edits += [Edit(*match.span(1)) for match in _HEADING_END.finditer(text)]
    edits += [Edit(*match.span()) for match in (_FRONT_MATTER.match(text), *_UNSEEN.finditer(text)) if match]
    edits += [Edit(*match.span(1)) for match in _QUOTED_AGAIN.finditer(text)]  # a sentence may go on there
    edits += without_block_tags(text)
    targets: dict[str, str] = {}
    for match in _DEFINITION.finditer(text):
        if ADDRESS.match(target := match[2] or match[3] or ""):
            targets.setdefault(label_key(match[1]), target)
            edits.append(Edit(*match.span()))
    return Blocks(edits, targets, [Span(match.start(), match.start(1)) for match in underlined])
