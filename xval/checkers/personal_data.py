"""Finds personal data in a text. `personal_numbers` has the numbers' rules."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping

from xval.checkers.personal_columns import find_in_columns
from xval.checkers.personal_numbers import WRAP, Found, Value, find_numbers
from xval.core.text.folding import DASHES, INVISIBLE

_INVISIBLE = re.compile(f"[{INVISIBLE}]")
_VARIANT = re.compile(f"[{DASHES[1:]}\uff01-\uff5e\u00a0\u2000-\u200a\u202f\u3000]")

_LETTERS = "A-Za-zÀ-ÖØ-öø-ɏ"
_LABEL = rf"[{_LETTERS}0-9](?:[{_LETTERS}0-9]|-(?:{WRAP})?){{0,62}}"
# Matched backwards from the @, so that text without one costs nothing.
_MAILBOX_REVERSED = re.compile(
    rf"(?:\n\r?)?(?:(?:[{_LETTERS}0-9_%+-]|[.'’](?=[{_LETTERS}0-9])|\n\r?(?=[_-]\w))+|[가-힣]+)"
)
_DOMAIN = re.compile(
    rf"(?:{WRAP})?{_LABEL}(?:{WRAP})?\.(?:{WRAP})?(?:{_LABEL}\.){{0,6}}[A-Za-z]{{2,24}}"
    rf"(?:\.{WRAP}(?:(?:co\.)?(?:kr|uk)|com|org|net|edu|gov)(?![A-Za-z]))?"
)


def find_personal_data(text: str, known: Mapping[str, Value]) -> list[Found]:
    """The finds may overlap. `known` holds the numbers found earlier, by their digits."""
    dropped = [match.start() - count for count, match in enumerate(_INVISIBLE.finditer(text))]
    plain = _VARIANT.sub(_plain_character, _INVISIBLE.sub("", text))
    in_columns = list(find_in_columns(plain))
    numbers = find_numbers(plain, {**{find.value.key: find.value for find in in_columns}, **known})
    return [
        Found(start + bisect_right(dropped, start), end + bisect_right(dropped, end - 1), value)
        for start, end, value in [*_emails(plain), *numbers, *in_columns]
    ]


def _plain_character(match: re.Match[str]) -> str:
    if match[0] in DASHES:
        return "-"
    return " " if match[0].isspace() else chr(ord(match[0]) - 0xFEE0)


def _emails(text: str) -> Iterator[Found]:
    for sign in re.finditer("@", text):
        at = sign.start()
        mailbox = _MAILBOX_REVERSED.match(text[max(0, at - 80) : at][::-1])
        if mailbox and (domain := _DOMAIN.match(text, at + 1)):
            start = at - mailbox.end()
            address = "".join(text[start : domain.end()].split()).casefold()
            yield Found(start, domain.end(), Value("EMAIL", address))
