"""What is known of each key's plan. Rows are only added, and a key is known by its digest alone."""

from enum import StrEnum

from xval.core.access.people import Person
from xval.core.clock import now
from xval.store.database import Connection, insert


class Word(StrEnum):
    # Of the key, for everyone who uses it
    PAID = "paid"
    UNPAID = "unpaid"
    SHOWN_UNPAID = "shown_unpaid"  # by the provider's own answer
    # Of one person's texts
    AGREED = "agreed"
    WITHDRAWN = "withdrawn"


def add(db: Connection, digest: str, word: Word, person: Person) -> None:
    row = {"digest": digest, "word": word, "person": person.id, "name": person.name, "at": now()}
    insert(db, "key_plans", row)


def plan(db: Connection, digest: str) -> Word | None:
    sql = "SELECT word FROM key_plans WHERE digest = ? AND word NOT IN (?, ?) ORDER BY id DESC"
    row = db.execute(sql, [digest, Word.AGREED, Word.WITHDRAWN]).fetchone()
    return Word(row[0]) if row else None


def has_agreed(db: Connection, digest: str, person: Person) -> bool:
    sql = "SELECT word FROM key_plans WHERE digest = ? AND person = ? AND word IN (?, ?) ORDER BY id DESC"
    row = db.execute(sql, [digest, person.id, Word.AGREED, Word.WITHDRAWN]).fetchone()
    return row is not None and row[0] == Word.AGREED
