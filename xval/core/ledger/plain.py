"""A text respelled for reading figures, with the way back to the original offsets."""

import re
import string
import unicodedata
from bisect import bisect_right

from xval.core.source import Span
from xval.core.text.folding import INVISIBLE, plain_text

# What may change in length: entities, emphasis, invisible marks, spacing and decomposed letters.
# Also the subscripts of CO₂ and PM₂.₅, which are digits unless they would join a figure.
_IRREGULAR = re.compile(
    rf"(?P<nothing>[*{INVISIBLE}]+|(?<=[a-z])-[^\S\n]*+\n\s*+(?=lion|sand|dred))|(?P<space>\s{{2,}}|[^\S ])"
    r"|&#?\w{1,30};(?:#?\w{1,30};)?|[\u1100-\u115f][\u1160-\u11ff]{1,2}"
    r"|(?P<lowered>(?=[₀-₉])(?<![\d₀-₉가-힣])(?<![\d₀-₉][.,])[₀-₉][₀-₉.,]*+(?!\d))"
)
# Width is folded, but not exponents, which would join the number before them.
_NARROW = str.maketrans(
    {wide: unicodedata.normalize("NFKC", wide) for wide in [*map(chr, range(0xFF01, 0xFF5F)), *"￦￥￡"]}
    | {"’": "'", "‘": "'", "∼": "~", "〜": "~", "−": "-", "‐": "-", "‑": "-"}
)
_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


class Plain:
    """`cased` and `text`, which is in lower case, have the same offsets."""

    def __init__(self, original: str) -> None:
        self.original = original
        self._offsets, self._original_offsets = [0], [0]
        self.cased = _IRREGULAR.sub(self._respell, original).translate(_NARROW)
        self.text = self.cased.translate(_LOWER)

    def original_span(self, span: Span) -> Span:
        start, end = self._origin(span.start), self._origin(span.end)
        return Span(start, start + len(self.original[start:end].rstrip("*" + INVISIBLE)))

    def before(self, offset: int, reach: int = 40) -> str:
        return self.text[max(0, offset - reach) : offset]

    def after(self, offset: int, reach: int = 40) -> str:
        return self.text[offset : offset + reach]

    def _respell(self, match: re.Match[str]) -> str:
        if match["lowered"]:
            return unicodedata.normalize("NFKC", match[0])
        spelled = "" if match["nothing"] else " " if match["space"] else plain_text(match[0])
        if len(spelled) != len(match[0]):
            self._offsets.append(
                self._offsets[-1] + match.start() - self._original_offsets[-1] + len(spelled)
            )
            self._original_offsets.append(match.end())
        return spelled.replace("\xa0", " ")

    def _origin(self, offset: int) -> int:
        index = bisect_right(self._offsets, offset) - 1
        return self._original_offsets[index] + offset - self._offsets[index]
