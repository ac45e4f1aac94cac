"""Markup within a paragraph: emphasis, code, links, pictures, escapes, comments and a few HTML tags."""

import html
import re
from collections.abc import Mapping
from html.entities import html5
from typing import NamedTuple

from xval.core.markdown.blocks import ADDRESS, TITLE, label_key
from xval.core.markdown.shown import Edit
from xval.core.source import Span

_PUNCTUATION = r"[!-/:-@\[\]-`{-~]"
_ESCAPE = rf"\\(?:{_PUNCTUATION}|\\(?!\w))"
_TAGS = "a|b|i|u|s|em|strong|span|mark|small|sub|sup|del|ins|code|cite|abbr|time|font|kbd|q|br|img"
_TOKEN = re.compile(
    rf"""(?P<escape>{_ESCAPE})
    | (?P<wrap>\\(?=\r?\n))
    | (?P<entity>&(?:\#\d{{1,7}}|\#[xX][0-9a-fA-F]{{1,6}}|[A-Za-z]\w{{1,30}});)
    | (?P<code>(?<![A-Za-z0-9`])(?P<ticks>`{{1,3}}+)[^`\n]++(?P=ticks)(?![A-Za-z0-9`]))
    | (?P<comment><!--(?:(?!<!--|-->)[\s\S])*+-->)
    | (?P<autolink><(?:https?://[^\s<>]++|[\w.+-]++@[\w.-]++)>)
    | (?P<tag></?(?P<name>{_TAGS})(?:\s++[\w-]++=(?:"[^"<>]*+"|'[^'<>]*+'|[^\s"'<>]++))*+\s?/?>)
    | (?P<opening>!?\[) | (?P<closing>\])
    | (?P<run>\*++|_++|~++)
    | (?P<block>\n[ \t\r]*+(?=\n|[-*+]\ |\#|\||\d{{1,3}}[.)]\ |\[\^))""",
    re.VERBOSE,
)
_TARGET = re.compile(rf"\([ \t]*+(?:<([^<>\n]*+)>|((?:[^\s()\\]|\\.|\([^\s()]*+\))++)){TITLE}[ \t]*+\)")
_REFERENCE = re.compile(r"\[([^\[\]\n]*+)\]")
_HREF = re.compile(r"""href=["']?([^"'\s>]+)""")
_BEFORE_EMPHASIS = re.compile(r"""[\s(\[{"“‘'「『—–>|*_~]""")
_WORD = re.compile(r"[^\W_]")
_FIGURES = re.compile(r"[\d ,+−-]+")
_MOVED = {
    "sup": str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻"),
    "sub": str.maketrans("0123456789+-−", "₀₁₂₃₄₅₆₇₈₉₊₋₋"),
}
_LONGEST_LABEL = 200


class Pair(NamedTuple):
    """The markup on both sides of some words."""

    opener: Span
    closer: Span
    target: str = ""  # of a link

    @property
    def whole(self) -> Span:
        return Span(self.opener.start, self.closer.end)


class Inline:
    """What one pass over the text finds. `targets` are those of the links that are defined elsewhere in it."""

    def __init__(self, text: str, targets: Mapping[str, str]) -> None:
        self.edits: list[Edit] = []
        self.pairs: list[Pair] = []
        self.comments: list[tuple[Span, str]] = []
        self._text, self._targets = text, targets
        self._open: dict[str, list[Span]] = {}  # by kind, the markup that waits for its other half
        self._position = self._last_word = 0
        while token := _TOKEN.search(text, self._position):
            if word := _WORD.search(text, self._position, token.end()):
                self._last_word = word.start()
            self._position = token.end()
            self._read(token, Span(*token.span()))

    def _read(self, token: re.Match[str], span: Span) -> None:
        match token.lastgroup:
            case "escape" | "wrap":
                self.edits.append(Edit(*span, token[0][1:]))
            case "entity" if token[0][1] == "#" or token[0][1:] in html5:
                self.edits.append(Edit(*span, html.unescape(token[0])))
            case "code" | "autolink":
                width = len(token["ticks"] or "<")
                self._pair(Span(span.start, span.start + width), Span(span.end - width, span.end))
            case "comment":
                self.edits.append(Edit(*span))
                self.comments.append((span, html.unescape(token[0][4:-3])))
            case "tag":
                self._tag(token["name"], token[0], span)
            case "opening":
                self._open.setdefault("[", []).append(span)
            case "closing" if self._open.get("["):
                self._link(self._open["["].pop(), span)
            case "run" if len(token[0]) <= 3 and token[0] not in ("~", "~~~"):
                self._emphasis(token[0][0], span)
            case "block":
                self._open.clear()

    def _pair(self, opener: Span, closer: Span, target: str = "") -> None:
        self.pairs.append(Pair(opener, closer, target))
        self.edits += [Edit(*opener), Edit(*closer)]

    def _link(self, opener: Span, bracket: Span) -> None:
        if not (found := self._target(opener, bracket)):
            return
        target, self._position = found
        # "It fell![1](…)" is a link after an exclamation.
        if self._text[opener.start] == "!" and not self._text[opener.start - 1 : opener.start].isalnum():
            self.edits.append(Edit(opener.start, self._position))
        else:
            self._pair(Span(opener.end - 1, opener.end), Span(bracket.start, self._position), target)

    def _target(self, opener: Span, bracket: Span) -> tuple[str, int] | None:
        """Where the bracketed words lead, and where their markup ends."""
        if given := _TARGET.match(self._text, bracket.end):
            target = re.sub(_ESCAPE, lambda escape: escape[0][1], given[1] or given[2] or "")
            if ADDRESS.match(target) or given[1]:
                return target.replace("&amp;", "&"), given.end()
        label = label_key(self._text[opener.end : min(bracket.start, opener.end + _LONGEST_LABEL)])
        if label.isdecimal() or label.startswith("^"):  # "[3][4]" are two marks
            return None
        named = _REFERENCE.match(self._text, bracket.end)
        if named and (key := label_key(named[1]) or label) in self._targets and len(label + key) > 2:
            return self._targets[key], named.end()
        is_mark = len(label) == 1 and label.isascii()  # as "[a]" is
        return (self._targets[label], bracket.end) if label in self._targets and not is_mark else None

    def _emphasis(self, sign: str, run: Span) -> None:
        """Never from within a word, as in "2*3*4" or "홍**". A Korean particle may follow at once."""
        before, after = self._text[run.start - 1 : run.start] or " ", self._text[run.end : run.end + 1] or " "
        waiting, start = self._open.setdefault(sign, []), run.start
        closes = not before.isspace() and not (after.isascii() and after.isalnum())
        while closes and waiting and start < run.end and self._last_word >= waiting[-1].end:
            opener = waiting.pop()
            width = min(opener.end - opener.start, run.end - start)
            self._pair(Span(opener.end - width, opener.end), Span(start, start + width))
            if sign == "~":  # struck out, and so left out as in any other format
                self.edits.append(Edit(opener.start, run.end))
            if opener.end - width > opener.start:
                waiting.append(Span(opener.start, opener.end - width))
            start += width
        if start == run.start and not after.isspace() and _BEFORE_EMPHASIS.match(before):
            waiting.append(run)

    def _tag(self, name: str, tag: str, span: Span) -> None:
        waiting = self._open.setdefault(name, [])
        if name in ("br", "img"):
            self.edits.append(Edit(*span, "" if name == "img" else " "))
        elif not tag.startswith("</"):
            waiting.append(span)
        elif waiting:
            opener = waiting.pop()
            link = _HREF.search(self._text, *opener)
            self._pair(opener, span, html.unescape(link[1]) if link else "")
            if name in ("s", "del"):
                self.edits.append(Edit(opener.start, span.end))
            elif name in _MOVED and (figures := _FIGURES.fullmatch(self._text, opener.end, span.start)):
                self.edits.append(Edit(*figures.span(), figures[0].translate(_MOVED[name])))
