"""What a figure looks like in a table."""

import re
from functools import lru_cache

_SIGNS = r"[-–−+±<>≤≥~≈△▲▽▼(\[*†‡#⁰-⁹¹²³ᵃ-ᶻʰ-ʸ ]"
_CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₩]|USD|EUR|GBP|KRW)"
_KOREAN_UNIT = "원|명|건|개소?|개[월국]|년대?|월|일|세|위|회|배|톤|대|곳|호|점|시간|분기|가구|달러|포인트"
FIGURE = re.compile(
    rf"(?:{_SIGNS}|{_CURRENCY}){{0,6}}[.,]?\d(?:[\W\d_⁰-⁹¹²³ᵃ-ᶻʰ-ʸ]++|to|[mb]illion|[천만억조]|{_KOREAN_UNIT})*+"
    r"(?:[^\W\d가-힣]\W*+){0,3}"
)
_NO_FIGURE = re.compile(r"\(?(?:[-–—−‒―─.…:*†‡#§]{1,3}|n[./]?[adms]\.?|nil|[xzds])\)?", re.IGNORECASE)
_YEAR = (
    r"(?:19|20)\d\d(?: ?[-–/] ?\d{0,4}|(?:\. ?[01]?\d){1,2}\.?|년? ?[1-4]?(?:/4|\d)?(?:월|분기)| ?[QH]\d)?"
)
_PERIOD = re.compile(
    rf"(?:\(?{_YEAR}(?: ?(?:to|[-–~∼]) ?{_YEAR})?|\d\d?[./]\d\d?[./]{_YEAR}|[’'‘]\d\d|\W+000)"
    r"(?:\D{0,5}|\D*\(\d\))|\d{1,4} ?(?:년|월|분기|[QH]\d*|st|nd|rd|th).*|\(\W*1,?000\W*\)|[0-3]?\d,"
)
# A year that a narrow cell wraps. It could also be two numbers.
BROKEN_YEAR = re.compile(r"(?:19|20)(?: \d ?|\d )\d ?년?")
BEFORE_FIGURE = re.compile(rf"\(?{_CURRENCY}\(?|[(<>≤≥△▲▽▼]")
AFTER_FIGURE = re.compile(r"\)%?|%\)?")
# A figure with a space in it: 1 649 692, or 2023. 5. 17.
GROUP = re.compile(r"\D{0,3}(?:\d{1,3} \d{3}(?!\d)(?!,\d{3}).*|(?:\d\d){1,2}\. \d\d?\.?\D*|\d\. \d\d?\.\D*)")


@lru_cache(maxsize=4096)
def kind_of(text: str) -> tuple[bool, bool]:
    """Whether the text is a figure, and whether it is an amount."""
    if len(text) < 40 and FIGURE.fullmatch(text):
        return True, not (_PERIOD.fullmatch(text) or BROKEN_YEAR.fullmatch(text))
    return len(text) < 7 and bool(_NO_FIGURE.fullmatch(text)), False
