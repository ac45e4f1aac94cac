"""The split that each source has been given. Copies in other spacing or line ends share it."""

from collections import defaultdict
from collections.abc import Iterable

from xval.core.measuring.splits import new_splits
from xval.store.database import Connection, as_list

_OF_THE_SOURCE = """(SELECT split FROM sources copy JOIN source_splits USING (hash)
                     WHERE copy.wording = sources.wording ORDER BY source_splits.rowid)"""
_MEMBERS = "set_members JOIN sources USING (hash) LEFT JOIN source_splits own USING (hash)"


def of(db: Connection, hashes: Iterable[str]) -> list[str]:
    """In their order, with "" for a source that has none yet."""
    sql = f"SELECT {_OF_THE_SOURCE} FROM json_each(?) JOIN sources ON hash = value ORDER BY json_each.key"
    return [split or "" for (split,) in db.execute(sql, [as_list(hashes)])]


def lacking(db: Connection, case_ids: Iterable[int]) -> bool:
    sql = f"""SELECT 1 FROM {_MEMBERS} WHERE own.split IS NULL
              AND source_set IN (SELECT source_set FROM json_each(?) JOIN cases ON cases.id = value)"""
    return bool(db.execute(sql, [as_list(case_ids)]).fetchone())


def proposed(db: Connection) -> list[tuple[str, str]]:
    """A hash and a split for each source of a labelled case that lacks one."""
    rows = db.execute(
        f"""SELECT source_set, hash, wording, own.split IS NULL AS is_new, {_OF_THE_SOURCE} AS split FROM {_MEMBERS}
            WHERE source_set IN (SELECT source_set FROM {_MEMBERS} WHERE own.split IS NULL)
            AND EXISTS (SELECT 1 FROM cases WHERE source_set = set_members.source_set AND label IS NOT NULL)"""
    ).fetchall()
    sets = defaultdict(set)
    for row in rows:
        sets[row["source_set"]].add(row["wording"])
    known = {row["wording"]: row["split"] for row in rows if row["split"]}
    every = known | new_splits(sets.values(), known)
    return [(row["hash"], every[row["wording"]]) for row in rows if row["is_new"]]


def keep(db: Connection, given: Iterable[tuple[str, str]]) -> None:
    """A source that has a split keeps it."""
    sql = f"""INSERT OR IGNORE INTO source_splits
              SELECT hash, coalesce({_OF_THE_SOURCE}, ?2) FROM sources WHERE hash = ?1"""
    db.executemany(sql, given)
