"""What tells that two sources are readings of one file. A file that is read anew may give another text."""

import hashlib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

from xval.core.source import Source
from xval.store.database import Connection, as_list

_OPENING_LETTERS = 200


def note(db: Connection, source: Source) -> bool:
    """Keeps the signs of where a stored source came from. True if any of them is new."""
    rows = [(source.hash, hashlib.sha256(sign).hexdigest()[:32]) for sign in _signs(source)]
    return (
        bool(rows) and db.executemany("INSERT OR IGNORE INTO source_origins VALUES (?, ?)", rows).rowcount > 0
    )


def of(db: Connection, hashes: Iterable[str]) -> dict[str, set[str]]:
    """By hash. Two sources are versions of each other if they share a sign. Their wording is one."""
    sql = """SELECT hash, sign FROM json_each(?1) JOIN source_origins ON hash = value
             UNION SELECT hash, wording FROM json_each(?1) JOIN sources ON hash = value"""
    found = defaultdict(set)
    for hash, sign in db.execute(sql, [as_list(hashes)]):
        found[hash].add(sign)
    return dict(found)


def _signs(source: Source) -> list[bytes]:
    """Only a PDF's bytes are kept, so another file that was renamed is known by how its text opens."""
    opening = re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", source.text[: 10 * _OPENING_LETTERS]))
    is_known_by_opening = source.name and len(opening) >= _OPENING_LETTERS
    words = [source.name.casefold(), source.url, opening[:_OPENING_LETTERS] if is_known_by_opening else ""]
    return [sign for sign in [*(each.encode() for each in words), source.pdf] if sign]
