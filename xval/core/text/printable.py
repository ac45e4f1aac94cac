"""Makes words safe for a file that goes to someone else."""

import re

_SPACES = re.compile(r"[\t\n\v\f\r \x1c-\x1f\x85\u2028\u2029]+")
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def printable(words: str) -> str:
    """On one line, and without the control characters that XML forbids and a terminal would obey."""
    return _UNPRINTABLE.sub("\ufffd", _SPACES.sub(" ", words))
