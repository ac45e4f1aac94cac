"""A statement's twins: its own words with another figure of the passage in the place of one of its own.

A model that supports a twin as well has seen the figure in the passage, but not what it belongs to.
"""

import re

_MOST_TWINS = 4  # each costs a reading
_NUMERAL = re.compile(
    r"(?<![\w.,-])(?:(?P<year>(?:19|20)\d\d)|\d+(?:[,.]\d+)*)(?![\w]|[,.]\d)(?P<share>(?=\s?(?:%|per ?cent)))?"
)


def twins(statement: str, passage: str) -> list[str]:
    """Those whose figure stands nearest to the statement's own come first."""
    own, stated = list(_NUMERAL.finditer(statement)), list(_NUMERAL.finditer(passage))
    used = {numeral[0] for numeral in own}
    swaps = sorted(
        (
            abs(other.start() - place.start()),
            statement[: numeral.start()] + other[0] + statement[numeral.end() :],
        )
        for numeral in own
        for place in stated
        for other in stated
        if place[0] == numeral[0] and other[0] not in used and other.lastgroup == place.lastgroup
    )
    return list(dict.fromkeys(twin for _, twin in swaps))[:_MOST_TWINS]
