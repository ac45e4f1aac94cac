"""Finds the numbers in a table's column of phones, accounts or cards, which only its heading tells from figures."""

import re
from collections.abc import Iterator

from xval.checkers.personal_numbers import Found, Value, digits_of

_NUMBER = r" ?(?:numbers?|no\.?|#|번호)"
# "Mobile" and "Card" alone also head a column of sales.
_HEADINGS = {
    "PHONE": rf"(?:(?:home|work|office|mobile|cell) )?(?:(?:tele)?phone|tel\.?|fax|전화|연락처|팩스)(?:{_NUMBER})?"
    rf"|(?:mobile|cell|contact|휴대폰|휴대전화|핸드폰){_NUMBER}",
    "ACCOUNT": rf"(?:bank )?(?:account|acct\.?){_NUMBER}|bank account|계좌(?:{_NUMBER})?",
    "CARD": rf"(?:credit )?(?:card|카드){_NUMBER}",
    "RESIDENT_NUMBER": rf"주민(?: ?등록)?{_NUMBER}",
}
_HEADING = re.compile("|".join(f"(?P<{kind}>{words})" for kind, words in _HEADINGS.items()), re.I)
_TABLE = re.compile(r"(?:^[^|\t\n]*+[|\t].*+\n?){2,}", re.M)
_CELL = re.compile(r"(?:^|(?<=[|\t]))[^|\t]*")
_VALUE = re.compile(r"\s*(\+?\(?\d(?:[ ().-]{0,2}\d){1,18})\s*", re.ASCII)
_FEWEST_DIGITS = 7


def find_in_columns(text: str) -> Iterator[Found]:
    for table in _TABLE.finditer(text) if "|" in text or "\t" in text else ():
        kinds: dict[int, str] = {}  # by column, from its heading down
        start = table.start()
        for row in table[0].split("\n"):
            pieces = []  # a number may be split over the cells under one heading
            for column, cell in enumerate(_CELL.finditer(row)):
                if heading := _HEADING.fullmatch(cell[0].strip()):
                    kinds[column] = str(heading.lastgroup)
                elif column in kinds and (number := _VALUE.fullmatch(cell[0])):
                    at, value = start + cell.start(), Value(kinds[column], digits_of(number[1]))
                    pieces.append(Found(at + number.start(1), at + number.end(1), value))
            if sum(len(piece.value.key) for piece in pieces) >= _FEWEST_DIGITS:
                yield from pieces
            start += len(row) + 1
