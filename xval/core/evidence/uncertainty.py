"""Tells a checker's stated doubt from its way of saying that it has none."""

import re
import unicodedata

_DOUBT = r"(?:doubts?|uncertaint(?:y|ies)|concerns?|ambiguity|issues?|reservations?)"
_NO_DOUBT = re.compile(
    r"|n ?a|not applicable|nil|null|false|empty|no|certain|(?:i am |i m )?(?:fully )?confident"
    r"|(?:none|nothing)(?: at all| noted| identified| found| significant| of note| to (?:note|report|add))?"
    rf"|(?:there (?:is|are) |i have )?no (?:significant |real |material |remaining )?{_DOUBT}"
    r"(?: at all| here| noted| identified| found| about (?:the|this) verdict)?"
)
_NO_DOUBT_IN_KOREAN = re.compile(
    r"(?:특별한|별다른)?(?:(?:해당|특이|의문)(?:사항|점)?|의심|의심의여지|불확실성|불확실한점)?[은는이가]?"
    r"(?:없음|없다|없습니다|없어요)|무|확실함"
)


def is_doubt(uncertainty: str) -> bool:
    """False only where the whole text says that there is none: "None, but the table is cut off" is a doubt."""
    words = " ".join(re.findall(r"[^\W_]+|\?", unicodedata.normalize("NFKC", uncertainty).lower()))
    return not (_NO_DOUBT.fullmatch(words) or _NO_DOUBT_IN_KOREAN.fullmatch(words.replace(" ", "")))
