"""The wording that may not leave the computer."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from xval.core.access.fingerprints import Letters, Print, is_stock, prints_of
from xval.core.cases import words_key
from xval.core.source import Source
from xval.store.database import Connection, as_list
from xval.store.sources import brought_openly_by


def may_leave(db: Connection, texts: Iterable[str], sources: Sequence[Source]) -> bool:
    """The one predicate: whether claims or questions, with these sources, may be sent to a provider."""
    return first_secret(db, texts, sources) is None


def first_secret(db: Connection, texts: Iterable[str], sources: Sequence[Source]) -> Source | str | None:
    """The first of the sources or texts that may not leave."""
    if marked := next((s for s in sources if s.confidential or is_marked(db, s)), None):
        return marked
    if not db.execute("SELECT 1 FROM secrets UNION ALL SELECT 1 FROM secret_prints").fetchone():
        return None
    # A source that is in open use does not become secret because a confidential draft quotes much of it.
    unknown = [source for source in sources if brought_openly_by(db, source.hash) is None]
    for source, letters in zip(unknown, _letters_of(*(source.text for source in unknown)), strict=True):
        if letters.is_copy(_candidates(db, letters)):
            return source
    for text in texts:
        letters = Letters(text)
        if letters.find(_candidates(db, letters)) or _any_kept(db, _short_claim_keys(text, sources)):
            return text
    return None


def keep_claims(db: Connection, claims: Iterable[str], sources: Sequence[Source]) -> None:
    for claim in claims:
        keep_prints(db, prints_of(claim))
        _keep(db, _short_claim_keys(claim, sources))


def keep_prints(db: Connection, prints: Iterable[Print]) -> None:
    db.executemany("INSERT OR IGNORE INTO secret_prints VALUES (?, ?, ?)", prints)


def mark(db: Connection, source: Source) -> bool:
    """Marks this very text, in any spacing. Its prints are kept separately. Returns whether the mark is new."""
    new = not is_marked(db, source)
    _keep(db, [source.wording])
    return new


def is_marked(db: Connection, source: Source) -> bool:
    return _any_kept(db, [source.wording])


def _short_claim_keys(claim: str, sources: Sequence[Source]) -> list[str]:
    """A claim too short to have a print is known by the sources that it is checked against."""
    if prints_of(claim) or is_stock(claim):
        return []
    return [words_key(f"{claim} {source.wording}") for source in sources]


@lru_cache(maxsize=4)
def _letters_of(*texts: str) -> list[Letters]:
    """The form asks again at each change, and a long source takes seconds to read."""
    return [Letters(text) for text in texts]


def _candidates(db: Connection, letters: Letters) -> list[Print]:
    sql = "SELECT head, length, digest FROM json_each(?) CROSS JOIN secret_prints ON head = value"
    return [Print(*row) for row in db.execute(sql, [as_list(letters.heads)])]


def _keep(db: Connection, keys: Iterable[str]) -> None:
    db.execute("INSERT OR IGNORE INTO secrets SELECT value FROM json_each(?)", [as_list(keys)])


def _any_kept(db: Connection, keys: Iterable[str]) -> bool:
    return bool(
        db.execute("SELECT 1 FROM json_each(?) JOIN secrets ON print = value", [as_list(keys)]).fetchone()
    )
