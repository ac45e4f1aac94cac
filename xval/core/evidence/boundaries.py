"""Where a quote may start and end: never inside a number, nor inside a word."""

import re

from xval.core.source import Span
from xval.core.text.folding import DASHES, Folded, plain_text

UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"  # Thai to Chinese
_LETTER = rf"[^\W\d_{UNSPACED}¹²³⁰⁴-⁹①-⑳]"
_LETTER_OR_DIGIT = rf"(?:{_LETTER}|\d)"
_CUT = "\ufdd3"

PARTICLE = (
    "(?:은|는|이|가|을|를|의|에|에서|에게|께|께서|한테|와|과|도|만|으로|로|로서|로써|으로서|으로써|부터|까지|보다|처럼"
    "|마다|조차|마저|밖에|뿐|나|이나|라고|라는|라며|라면|란|며|고|랑|하고|요|씩|대로|만큼|들|인|임|다|라|였다|었다|였고|었고"
    "|입니다|였습니다|었습니다|지만|므로|었으며|였으며|인데|든|든지|서|면서|던|거나)"
)

_TENS = r"(?i:twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety)"
_ONES = r"(?i:one|two|three|four|five|six|seven|eight|nine)\b"

# Each pattern describes a forbidden cut, with _CUT standing where the quote's edge falls.
_INSIDE_NUMBER = (
    rf"\d{_CUT}[.,．]?\d|\d[.,．]{_CUT}\d|\d{_CUT}[¹²³⁰⁴-⁹⁻¼-¾⅐-⅞십백천만억조]|[¹²³⁰⁴-⁹⁻]{_CUT}[¹²³⁰⁴-⁹]"
    rf"|\d{_CUT}[/:^]\d|\d[/:^]{_CUT}\d|\d[천백]?[천만억] ?{_CUT}\d|\d[천백]?조 ?{_CUT}[\d,]+[천백]?[억만]"
    rf"|\d[천백]?[천만억]{_CUT} ?[\d,]+(?![년월일세시분])[가-힣]|\d[천백]?조{_CUT} ?[\d,]+[천백]?[억만]"
    rf"|{_TENS}\s{_CUT}{_ONES}|{_TENS}{_CUT}\s{_ONES}"
)
_HYPHENATED = rf"{_LETTER}[-‐‑](?:\s*\n\s*)?{_CUT}{_LETTER}|{_LETTER}{_CUT}[-‐‑](?:\s*\n\s*)?{_LETTER}"
_BAD_START = re.compile(
    rf"{_INSIDE_NUMBER}|{_HYPHENATED}|{_LETTER_OR_DIGIT}{_CUT}{_LETTER_OR_DIGIT}"
    rf"|(?<![\w)%])[{DASHES}+±△]{_CUT}[$€£¥₩.]?\d|(?<![\w.)])\.{_CUT}\d|[A-Za-z]['’]{_CUT}[a-z]"
)
_BAD_END = re.compile(
    rf"{_INSIDE_NUMBER}|{_HYPHENATED}|{_LETTER_OR_DIGIT}{_CUT}(?![가-힣]){_LETTER_OR_DIGIT}"
    rf"|[가-힣]{_CUT}(?!{PARTICLE}{{1,3}}(?![가-힣]))[가-힣]|n{_CUT}['’]t\b"
)


def stands_apart(source: Folded, span: Span) -> bool:
    return not _BAD_START.search(_around(source, span.start)) and not _BAD_END.search(
        _around(source, span.end)
    )


def _around(source: Folded, offset: int) -> str:
    near = source.plain[max(0, offset - 24) : offset] + _CUT + source.plain[offset : offset + 40]
    return plain_text(re.sub(rf"\u00ad({_CUT}?)\s+", r"\1", near))  # a soft hyphen joins the lines
