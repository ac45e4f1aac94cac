"""Lists of claims, typed one a line or kept in a spreadsheet."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from xval.core.errors import InputError
from xval.documents.delimited import Row
from xval.documents.formats import kind_of, naming
from xval.documents.layout import clean
from xval.documents.reading import read_bytes
from xval.documents.tables import Table, cell, filled, find_tables, header_key, load, require_sound, sheets_of
from xval.documents.text import decode

# Headers that surely mean the claims, then those that do when no surer one is there.
_HEADERS = (
    re.compile(
        r"(?:claim|statement|assertion)s?(?:text|tocheck|toverify)?\d?"
        r"|(?:검증|확인)?(?:할|대상)?(?:주장|클레임|진술)(?:문|내용|문장|목록)?(?:claims?)?\d?|claims?주장"
    ),
    re.compile(
        r"(?:text|sentence|fact|hypothesis)s?|(?:검증|확인)?(?:할|대상)?(?:문장|내용)|검증대상|텍스트|가설"
    ),
)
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


class AmbiguousColumnError(InputError):
    """More than one column could hold the claims. Ask again with one of `columns`."""

    def __init__(self, message: str, columns: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.columns = list(columns)


def claims_from_text(text: str) -> list[str]:
    """One claim a line, without bullets and numbering."""
    lines = [line for line in map(str.strip, clean(text).split("\n")) if re.search(r"[^\W_]", line)]
    letters = {match[1] for line in lines if (match := _LETTER.match(line))}
    claims = (_without_marker(line, position, letters) for position, line in enumerate(lines, 1))
    return [claim for claim in claims if claim]


def claims_from_file(name: str, data: bytes, column: str | None = None) -> list[str]:
    """The claims in one column of a spreadsheet, or on the lines of any other file."""
    with naming(name):
        kind = kind_of(name, data)
        if kind in ("csv", "xlsx") or (kind == "text" and _opens_with_header(decode(data), column)):
            claims = [" ".join(clean(text).split()) for text in _cells(load(name, data), column)]
            if not any(claims):
                raise InputError(
                    "The table holds no claims. Put one claim in each row, under a header 'claim'."
                )
            return [claim for claim in claims if claim]
    return claims_from_text(read_bytes(name, data).text)


def _opens_with_header(text: str, column: str | None) -> bool:
    """Excel saves a sheet as "Unicode text" with tabs, under a name that ends in .txt."""
    keys = list(map(header_key, text[:2_000].lstrip().partition("\n")[0].split("\t")))
    return len(keys) > 1 and any(
        _HEADERS[0].fullmatch(key) or key == header_key(column or "claim") for key in keys
    )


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


def _cells(content: str | list[list[Row]], column: str | None) -> Iterator[str]:
    patterns = [re.compile(re.escape(header_key(column)))] if column and header_key(column) else []
    for pattern in [*patterns, *_HEADERS]:

        def is_header(cells: Sequence[str], pattern: re.Pattern[str] = pattern) -> bool:
            return any(pattern.fullmatch(header_key(text)) for text in cells)

        if tables := find_tables(content, is_header):
            choices = [
                (table, [at for at, text in enumerate(table.header) if is_header([text])]) for table in tables
            ]
            break
    else:
        choices = [_unlabelled(rows) for rows in sheets_of(content)]
    for table, likely in choices:
        require_sound(table)
        position = _choose(table, likely, column)
        heading = header_key(table.header[position])
        texts = (cell(row, position) for row in table.rows)
        yield from (text for text in texts if not heading or header_key(text) != heading)


def _choose(table: Table, likely: Sequence[int], column: str | None) -> int:
    names = _column_names(table)
    if column:
        likely = [at for at, name in names.items() if name == column] or [
            at for at, name in names.items() if header_key(name) == header_key(column)
        ]
    if len(likely) == 1:
        return likely[0]
    cause = f'There is no column "{column}".' if column else "More than one column could hold the claims."
    listed = ", ".join(f'"{name}"' for name in names.values())
    raise AmbiguousColumnError(
        f"{cause} The columns are {listed}. Choose one, or give only that one the header 'claim'.",
        list(names.values()),
    )


def _column_names(table: Table) -> dict[int, str]:
    """A name of its own for each column in use."""
    headers = [" ".join(clean(text).split()) for text in table.header]
    counts = Counter(map(header_key, headers))
    used = {at for row in table.rows for at, text in enumerate(row.cells) if text.strip()}
    names = {}
    for at, header in enumerate(headers):
        letter = f"Column {chr(ord('A') + at) if at < 26 else at + 1}"
        if header:
            names[at] = header if counts[header_key(header)] == 1 else f"{header} ({letter})"
        elif at in used:
            names[at] = letter
    return names


def _unlabelled(rows: list[Row]) -> tuple[Table, list[int]]:
    """A table with no known header, and its columns that hold words."""
    width = max(len(row.cells) for row in rows)
    table = Table([""] * width, rows)
    first = next((row for row in rows if filled(row) > 1), None)
    if first and first is not rows[-1] and not any(map(_is_data, first.cells)):
        above = [row for row in rows if row.number < first.number]
        if not any(text.rstrip().endswith(".") for row in above for text in row.cells):
            table = Table(first.cells, rows[len(above) + 1 :])
    wordy = {at for row in table.rows for at, text in enumerate(row.cells) if re.search(r"[^\W\d_]{2}", text)}
    return table, sorted(wordy)


def _is_data(text: str) -> bool:
    """Whether a cell is too much like a number or a sentence to be a header."""
    words = text.split()
    return bool(words) and (
        words[0].isdigit() or len(words) > 4 or (len(words) > 1 and words[-1][-1] in ".!?다")
    )
