"""The numbered clause that an offset lies in: 12.3(b), Article 4, 제3조 제2항."""

import re

_REACH = 6_000  # a number further back than this says little about the place
_KOREAN_ARTICLE = re.compile(r"제\s?(\d+)\s?조(의\s?\d+)?(?=\s*[(\[【①]|\s+(?!제\s?\d|및|또는)|$)")
_KOREAN_PARAGRAPH = re.compile(r"[①-⑳]")
_KOREAN_ITEM = re.compile(r"(\d{1,2})\.\s")
_NAMED = re.compile(
    r"(Article|Section|Clause|ARTICLE|SECTION|CLAUSE|§)\s*(\d+(?:\.\d+)*|[IVXL]+)\b(?!\.?\d|\s+[a-z]|[,(])"
)
# "3.5 million people" and "2020. 3. 11." open no clause.
_NUMBERED = re.compile(
    r"(\d{1,3}(?:\.\d{1,2})+)\.?\s*(?=\(\w{1,4}\))|(\d{1,3}(?:\.\d{1,2})+|\d{1,3}(?=\.))\.?\s+"
)
_OPENS_CLAUSE = re.compile(r"[A-Z가-힣\"“‘(\[]")
_ITEM = re.compile(r"\(([a-z]|[ivx]{1,4}|\d{1,2})\)\s")


def clause_at(text: str, offset: int, not_before: int = 0) -> str:
    """Empty where no numbered line stands between `not_before` and the offset."""
    start = max(not_before, offset - _REACH)
    lines = text[start : offset + 40].split("\n")[: text.count("\n", start, offset) + 1]
    if start > not_before:
        del lines[0]
    lines = [line.lstrip(" \t\u3000#*").rstrip() for line in lines]
    for index in reversed(range(len(lines))):
        if article := _KOREAN_ARTICLE.match(lines[index]):
            return f"제{article[1]}조{(article[2] or '').replace(' ', '')}{_korean_parts(lines[index:])}"
    for index in reversed(range(len(lines))):
        line = lines[index]
        if named := _NAMED.match(line):
            return f"{named[1].capitalize()} {named[2]}{_items(lines[index + 1 :])}"
        if (numbered := _NUMBERED.match(line)) and _OPENS_CLAUSE.match(line, numbered.end()):
            items = _items([line[numbered.end() :], *lines[index + 1 :]])
            return f"clause {numbered[1] or numbered[2]}{items}"
    return ""


def _korean_parts(lines: list[str]) -> str:
    paragraph = item = ""
    for index, line in enumerate(lines):
        if mark := _KOREAN_PARAGRAPH.match(line) if index else re.search("①", line):
            paragraph, item = f" 제{ord(mark[0]) - ord('①') + 1}항", ""
        elif number := _KOREAN_ITEM.match(line):
            item = f" 제{number[1]}호"
    return paragraph + item


def _items(lines: list[str]) -> str:
    """The open items, outermost first. "(i)" is a letter only where it follows "(h)"."""
    levels: dict[str, str] = {}
    for line in lines:
        if item := _ITEM.match(line):
            mark = item[1]
            follows_letter = len(mark) == 1 and levels.get("letter") == chr(ord(mark) - 1)
            roman = not mark.strip("ivx") and not follows_letter
            kind = "digit" if mark.isdigit() else "roman" if roman else "letter"
            while kind in levels:
                levels.popitem()
            levels[kind] = mark
    return "".join(f"({mark})" for mark in levels.values())
