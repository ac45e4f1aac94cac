"""The wording that may not leave the computer."""

from collections.abc import Iterable, Sequence

from xval.core.secrecy import claim_prints, is_copy, source_prints
from xval.core.source import Source
from xval.store.database import Connection, as_list
from xval.store.sources import brought_openly_by


def may_leave(db: Connection, texts: Iterable[str], sources: Sequence[Source]) -> bool:
    """The one predicate: whether claims or questions, with these sources, may be sent to a provider."""
    if any(source.confidential for source in sources):
        return False
    if not db.execute("SELECT 1 FROM secrets").fetchone():
        return True
    prints = [source.wording for source in sources]
    prints += [print_ for text in texts for print_ in claim_prints(text, sources)]
    if _among(db, prints):
        return False
    # A source that is in open use does not become secret because a confidential draft quotes much of it.
    unknown = (source for source in sources if brought_openly_by(db, source.hash) is None)
    return not any(is_copy(source, _among(db, source_prints(source))) for source in unknown)


def keep_claims(db: Connection, claims: Iterable[str], sources: Sequence[Source]) -> None:
    _keep(db, (print_ for claim in claims for print_ in claim_prints(claim, sources)))


def keep_source(db: Connection, source: Source) -> bool:
    """Returns whether the mark is new."""
    if is_marked(db, source):
        return False
    _keep(db, [source.wording, *source_prints(source)])
    return True


def is_marked(db: Connection, source: Source) -> bool:
    return bool(_among(db, [source.wording]))


def _keep(db: Connection, prints: Iterable[str]) -> None:
    db.execute("INSERT OR IGNORE INTO secrets SELECT value FROM json_each(?)", [as_list(prints)])


def _among(db: Connection, prints: Iterable[str]) -> set[str]:
    sql = "SELECT print FROM json_each(?) JOIN secrets ON print = value"
    return {row[0] for row in db.execute(sql, [as_list(prints)])}
