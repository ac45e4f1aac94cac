"""Lists of claims, typed one a line or kept in a file."""

import re
from dataclasses import replace

from xval.core.errors import InputError
from xval.core.source import LeftOut, Source
from xval.documents import delimited
from xval.documents.claim_cells import leading_labels, names_claims
from xval.documents.claim_columns import EVERY_LINE, AmbiguousColumnError, ClaimList, claims_in_tables
from xval.documents.claim_headers import rows_of_text
from xval.documents.delimited import Row
from xval.documents.formats import kind_of, naming
from xval.documents.isolation import isolated
from xval.documents.layout import clean
from xval.documents.reading import read_bytes
from xval.documents.tables import WORKBOOKS, workbook_rows
from xval.documents.text import decoded

_TABLE_ROW = re.compile(r"^\||(?:^| )\| ")
_TABLE_RULE = re.compile(r"[\s|:-]*--[\s|:-]*")
_MARKDOWN_HEADING = re.compile(r"#{1,6}\s")
_BULLET = re.compile(
    r"(?:[•◦▪▫‣⁃●○■□◆◇▶►※☐☑✓✔\uf0b7\uf0a7]\s*|[-*+–—·ㆍㅇ]\s+|-(?=[가-힣]))(?:\[[ xX]\]\s+)?"
)
_NUMBER = re.compile(
    r"(?:\d{1,3}[.)]|\(\d{1,3}\)|\[\d{1,3}\])(?:\s+|(?=[A-Z가-힣\"“]))|[①-⑳]\s*|\d{1,4}\.?\t+"
)
_BEFORE_FIGURE = re.compile(r"(\d{1,2})\. \d{1,2} ")
_LONG_NUMBER = re.compile(r"(\d{4})[.)]\s+")
_LETTER = re.compile(r"\(?([A-Za-z가나다라마바사아자차카타파하])([.)])\s+")
_DATE = re.compile(r"\d{1,4}\.\s*\d{1,2}\.(?!\d)")
_LETTERS = ("abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "가나다라마바사아자차카타파하")


def claims_from_text(text: str) -> list[str]:
    """One claim a line, without bullets and numbering."""
    lines = [line for line in map(str.strip, clean(text).split("\n")) if re.search(r"[^\W_]", line)]
    letters = {match[1] for line in lines if (match := _LETTER.match(line))}
    claims = (_without_marker(line, position, letters) for position, line in enumerate(lines, 1))
    return [claim for claim in claims if claim]


def claims_from_file(
    name: str, data: bytes, column: str | None = None, encoding: str | None = None
) -> ClaimList:
    """The claims in one column of the file's tables, or else on its lines.

    Raises AmbiguousColumnError where the column cannot be told, and InputError for other faults.
    """
    with naming(name):
        kind = kind_of(name, data)
        if kind in WORKBOOKS:
            sheets, struck = isolated(workbook_rows, kind, data)
            return replace(claims_in_tables(sheets, column), has_struck_text=bool(struck))
        if kind in ("csv", "text"):
            text, codec = decoded(data, encoding)
            if kind == "csv" or _is_delimited(text, column):
                return _claims_in_delimited(text, column, codec)
    source = read_bytes(name, data, encoding)
    with naming(name):
        if source.recognised:
            raise InputError(
                "The file is a scan or a picture, and text recognition can change a claim's digits. "
                "Type or paste the claims, or use the file that it was made from."
            )
        has_struck_text = any(omission.kind == LeftOut.STRUCK_TEXT for omission in source.left_out)
        found = _claims_in_document(source, column)
        return replace(found, encoding=source.encoding, has_struck_text=has_struck_text)


def _claims_in_delimited(text: str, column: str | None, encoding: str) -> ClaimList:
    try:
        return replace(claims_in_tables([rows_of_text(text, column)], column), encoding=encoding)
    except AmbiguousColumnError as error:
        error.encoding = encoding
        raise


def _is_delimited(text: str, column: str | None) -> bool:
    """Excel saves a sheet as "Unicode text" with tabs, under a name that ends in .txt."""
    start = text[:20_000]
    lines = [line.strip(" ") for line in start.splitlines() if line.strip()]
    tabbed = sum(bool(re.search(r"\S\t+\S", line)) and not _BULLET.match(line) for line in lines)
    return tabbed * 2 > len(lines) > 1 or any(
        len(row.cells) > 1 and any(names_claims(cell, column) for cell in row.cells) and row.number <= 5
        for separator in "\t;,"
        for row in delimited.rows(start, separator)
        if separator == "\t" or all(len(cell.split()) <= 2 and cell[:1] != " " for cell in row.cells)
    )


def _claims_in_document(source: Source, column: str | None) -> ClaimList:
    """A table holds the claims if its header says so, or if it outweighs the text around it."""
    tables, outside = _tables_and_lines(source.text)
    if not tables:
        return _claims_on_lines(source)
    try:
        found = claims_in_tables(tables, None if column == EVERY_LINE else column)
    except AmbiguousColumnError as error:
        if column == EVERY_LINE or (not column and sum(map(len, outside)) * 2 > len(source.text)):
            return replace(_claims_on_lines(source), column=EVERY_LINE, columns=(*error.columns, EVERY_LINE))
        error.columns.append(EVERY_LINE)
        raise
    columns = (*found.columns, EVERY_LINE)
    on_lines = _claims_on_lines(replace(source, text="\n".join(outside))) if outside else ClaimList([])
    outweighs = sum(map(len, found.claims)) >= sum(map(len, on_lines.claims))
    if column != EVERY_LINE and (column or names_claims(found.column) or outweighs):
        return replace(found, columns=columns, skipped=(*outside, *found.skipped))
    return replace(_claims_on_lines(source), column=EVERY_LINE, columns=columns)


def _tables_and_lines(text: str) -> tuple[list[list[Row]], list[str]]:
    tables: list[list[Row]] = []
    outside: list[str] = []
    for paragraph in text.split("\n\n"):
        lines = [line.strip() for line in paragraph.split("\n") if not _TABLE_RULE.fullmatch(line)]
        first = next((at for at, line in enumerate(lines) if _TABLE_ROW.search(line)), len(lines))
        if len(lines) - first < 2 or sum(map(bool, map(_TABLE_ROW.search, lines))) * 2 < len(lines) - first:
            first = len(lines)
        outside += filter(None, lines[:first])
        bordered = all(line.startswith("|") for line in lines[first:] if line)  # as in Markdown
        cells = [re.split(r"(?<!\\)\|", line[bordered:].removesuffix("|")) for line in lines[first:] if line]
        width = max(map(len, cells), default=0)
        if cells:
            tables.append([Row(at, row + [""] * (width - len(row))) for at, row in enumerate(cells, 1)])
    return tables, outside


def _claims_on_lines(source: Source) -> ClaimList:
    lines = [line for line in map(str.strip, source.text.split("\n")) if re.search(r"[^\W_]", line)]
    headings = {heading for _, heading in source.headings}
    titles = {line for line in lines if line in headings or _MARKDOWN_HEADING.match(line)}
    if len(titles) * 2 > len(lines):  # the claims themselves are set as headings
        titles = set()
    body = [line for line in lines if line not in titles]
    labels = leading_labels(body)
    skipped = (*(line for line in lines if line in titles), *body[:labels])
    return ClaimList(claims_from_text("\n".join(body[labels:])), skipped=skipped)


def _without_marker(line: str, position: int, letters: set[str]) -> str:
    if bullet := _BULLET.match(line):
        line = line[bullet.end() :]
    marker = None if _DATE.match(line) else _NUMBER.match(line)
    if (figure := _BEFORE_FIGURE.match(line)) and int(figure[1]) not in (1, position):
        marker = None  # "5. 18 민주화운동" opens with a date
    if (number := _LONG_NUMBER.match(line)) and int(number[1]) == position:  # otherwise a year
        marker = number
    if letter := _LETTER.match(line):
        # "J. Smith" opens with an initial, unless the list counts up to it.
        alphabet = next(alphabet for alphabet in _LETTERS if letter[1] in alphabet)
        counted = letters.issuperset(alphabet[: max(2, alphabet.index(letter[1]) + 1)])
        marker = letter if counted or letter[2] == ")" or not letter[1].isascii() else None
    return line[marker.end() :] if marker else line
