"""Sources, each stored once under the hash of its text, and what each person said about them."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from pydantic import TypeAdapter

from xval.core.access.people import Person
from xval.core.clock import now
from xval.core.errors import InputError
from xval.core.source import Source
from xval.core.text.searching import pattern_for
from xval.core.translation import say, say_count, say_date
from xval.store import visibility
from xval.store.database import Connection, as_list, insert, update

_DESCRIPTION = ("name", "title", "publisher", "date", "url", "official", "fetched_at", "archived_at")
_LAYOUT = (
    "page_unit",
    "page_starts",
    "unread_pages",
    "headings",
    "cues",
    "recognised",
    "unsure_tables",
    "left_out",
    "maybe_partial",
)
_SOURCE = TypeAdapter(Source)
_KEPT_IN_MEMORY = 8

_MARKED = "EXISTS (SELECT 1 FROM secrets WHERE print = sources.wording)"
_OWN_USE = "(u.person = :person OR u.private_to IN (:person, :unowned))"
# A person is shown the sources that they brought, and those that anyone uses openly.
_SHOWN_USE = f"u.hash = sources.hash AND ({_OWN_USE} OR u.private_to IS NULL AND NOT {_MARKED})"
_SHOWN_DESCRIPTION = f"""(SELECT description FROM source_uses u WHERE {_SHOWN_USE} AND description IS NOT NULL
                          ORDER BY described DESC LIMIT 1)"""

# A long source must not be read from the disk again at each key press.
_loaded: dict[tuple[Any, ...], Source] = {}


@dataclass(frozen=True)
class Listing:
    hash: str
    label: str
    version: int  # among the sources with the same file name
    created_at: str
    characters: int
    confidential: bool

    @property
    def in_words(self) -> str:
        about = [
            say("version {number}", number=self.version) if self.version > 1 else "",
            say_date(date.fromisoformat(self.created_at[:10])),
            say_count("{count:,} character", "{count:,} characters", self.characters),
            say("confidential") if self.confidential else "",
        ]
        return f"{self.label} ({', '.join(filter(None, about))})"


def save(
    db: Connection, source: Source, person: str, private_to: str | None, mask_terms: Sequence[str]
) -> None:
    """A source that is stored already keeps its text. A newer description or page layout replaces the old."""
    db.execute(
        "INSERT INTO sources VALUES (?1, ?2, ?2, ?3, ?4, ?5) ON CONFLICT DO UPDATE SET used_at = ?2",
        [source.hash, now(), len(source.text), " ".join(source.text[:60].split()), source.wording],
    )
    db.execute(
        "INSERT INTO source_texts VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET layout = ?2 WHERE ?4 AND layout != ?2",
        [
            source.hash,
            _json(source, _LAYOUT),
            source.text,
            _json(source, _LAYOUT) != _json(Source(""), _LAYOUT),
        ],
    )
    if source.pdf:
        db.execute("INSERT OR REPLACE INTO source_pdfs VALUES (?, ?)", [source.hash, source.pdf])
    for attachment in source.attachments:
        db.execute("INSERT OR IGNORE INTO source_attachments VALUES (?, ?)", [source.hash, attachment.hash])

    use = {"hash": source.hash, "person": person, "private_to": private_to}
    sql = "SELECT id, mask_terms FROM source_uses WHERE hash = :hash AND person = :person AND private_to IS :private_to"
    id, terms = db.execute(sql, use).fetchone() or (
        insert(db, "source_uses", use | {"mask_terms": "[]"}),
        "[]",
    )
    if mask_terms:
        update(db, "source_uses", id, {"mask_terms": as_list(sorted({*json.loads(terms), *mask_terms}))})
    if any(getattr(source, name) for name in _DESCRIPTION):
        known = load(db, source.hash, private_to)
        if (
            known.fetched_at and not source.fetched_at
        ):  # a copy of a snapshot does not undo where it came from
            source = replace(
                source, url=known.url, fetched_at=known.fetched_at, archived_at=known.archived_at
            )
        (latest,) = db.execute(
            "SELECT max(described) FROM source_uses WHERE hash = ?", [source.hash]
        ).fetchone()
        update(db, "source_uses", id, {"description": _json(source, _DESCRIPTION), "described": latest + 1})


def load(db: Connection, hash: str, private_to: str | None) -> Source:
    """As described in open work, or in the confidential work of `private_to`. `pdf_of` gives its PDF."""
    described = """(SELECT description FROM source_uses u WHERE u.hash = sources.hash AND private_to IS :private_to
                    AND description IS NOT NULL ORDER BY described DESC LIMIT 1)"""
    return _load(db, hash, described, {"private_to": private_to})


def pick(db: Connection, hash: str, person: Person) -> Source | None:
    """The source as it is listed for this person, or None if it is not."""
    sql = f"SELECT 1 FROM sources JOIN source_uses u ON {_SHOWN_USE} WHERE sources.hash = :hash"
    viewer = visibility.viewer(person)
    listed = db.execute(sql, {"hash": hash, **viewer}).fetchone()
    return _load(db, hash, _SHOWN_DESCRIPTION, viewer) if listed else None


def pdf_of(db: Connection, hash: str) -> bytes | None:
    row = db.execute("SELECT pdf FROM source_pdfs WHERE hash = ?", [hash]).fetchone()
    return row[0] if row else None


def has_pdf(db: Connection, hash: str) -> bool:
    return bool(db.execute("SELECT 1 FROM source_pdfs WHERE hash = ?", [hash]).fetchone())


def attachments_of(db: Connection, mail: Source) -> list[Source]:
    """The stored attachments of an e-mail with this wording, and theirs in turn.

    One that a colleague had brought openly, without ever having the e-mail, is theirs and is not among them.
    """
    sql = """WITH RECURSIVE attached (hash) AS (
                 SELECT hash FROM sources WHERE wording = ?1
                 UNION SELECT attachment FROM attached JOIN source_attachments USING (hash))
             SELECT hash FROM attached JOIN sources USING (hash) WHERE wording != ?1"""
    holders = "SELECT person FROM sources JOIN source_uses USING (hash) WHERE wording = ?"
    return [
        load(db, hash, None)
        for (hash,) in db.execute(sql, [mail.wording]).fetchall()
        if brought_openly_by(db, hash) in (None, "", *(row[0] for row in db.execute(holders, [mail.wording])))
    ]


def set_of(db: Connection, hashes: Sequence[str]) -> int:
    """The id of the set of these stored sources, in this order."""
    if row := db.execute("SELECT id FROM source_sets WHERE hashes = ?", [as_list(hashes)]).fetchone():
        return int(row[0])
    rows = db.execute("SELECT wording FROM json_each(?) JOIN sources ON hash = value", [as_list(hashes)])
    id = insert(db, "source_sets", {"hashes": as_list(hashes), "wordings": as_list(row[0] for row in rows)})
    db.executemany("INSERT INTO set_members VALUES (?, ?)", [(hash, id) for hash in hashes])
    return id


def brought_openly_by(db: Connection, hash: str) -> str | None:
    """Who first used the source in open work. None if nobody has, or if it has been marked since."""
    sql = f"""SELECT person FROM sources JOIN source_uses USING (hash)
              WHERE hash = ? AND private_to IS NULL AND NOT {_MARKED} ORDER BY id"""
    return next((person for (person,) in db.execute(sql, [hash])), None)


def is_own_secret(db: Connection, hash: str, person: Person) -> bool:
    """Whether the source is confidential, and nobody else has brought it."""
    sql = f"""SELECT min(u.person = :person AND (u.private_to IS NOT NULL OR {_MARKED}))
              FROM sources JOIN source_uses u USING (hash) WHERE hash = :hash"""
    return bool(db.execute(sql, {"hash": hash, **visibility.viewer(person)}).fetchone()[0])


def mask_terms(db: Connection, wordings: Iterable[str]) -> list[str]:
    """All that anyone has had masked for these sources, in any spacing."""
    sql = """SELECT DISTINCT term.value FROM sources JOIN source_uses USING (hash), json_each(mask_terms) term
             WHERE wording IN (SELECT value FROM json_each(?)) ORDER BY 1"""
    return [row[0] for row in db.execute(sql, [as_list(wordings)])]


def all_mask_terms(db: Connection) -> list[str]:
    return [
        row[0]
        for row in db.execute("SELECT DISTINCT value FROM source_uses, json_each(mask_terms) ORDER BY 1")
    ]


def mask_terms_to_export(db: Connection, hashes: Iterable[str], private_to: str | None) -> list[str]:
    """Without the terms of other people's confidential work."""
    sql = """SELECT DISTINCT term.value FROM source_uses, json_each(mask_terms) term
             WHERE hash IN (SELECT value FROM json_each(?)) AND (private_to IS NULL OR private_to = ?) ORDER BY 1"""
    return [row[0] for row in db.execute(sql, [as_list(hashes), private_to])]


def listing(db: Connection, person: Person, search: str = "") -> list[Listing]:
    """The most recently used first. `search` is looked for in the description and in the whole text."""
    rows = db.execute(
        f"""SELECT rowid AS position, *, {_MARKED} AS marked, coalesce({_SHOWN_DESCRIPTION}, '{{}}') AS description
            FROM sources WHERE EXISTS (SELECT 1 FROM source_uses u WHERE {_SHOWN_USE})
            AND (:search = ''
                 OR EXISTS (SELECT 1 FROM json_each(description) WHERE type = 'text' AND atom REGEXP :pattern)
                 OR (SELECT text REGEXP :pattern FROM source_texts WHERE hash = sources.hash))
            ORDER BY used_at DESC, rowid DESC""",
        {"search": search.strip(), "pattern": pattern_for(search), **visibility.viewer(person)},
    ).fetchall()
    described = [(row, json.loads(row["description"])) for row in rows]
    counts, versions = Counter[str](), {}
    for row, about in sorted(described, key=lambda pair: pair[0]["position"]):
        counts[name := about.get("name") or row["hash"]] += 1
        versions[row["hash"]] = counts[name]
    return [
        Listing(
            row["hash"],
            about.get("title") or about.get("name") or f"{row['opening']}…",
            versions[row["hash"]],
            row["created_at"],
            row["characters"],
            bool(row["marked"]),
        )
        for row, about in described
    ]


def hidden_from(db: Connection, person: Person) -> list[Listing]:
    """Other people's confidential sources, known only by who brought them, and when."""
    rows = db.execute(
        f"""SELECT hash, created_at, characters,
                   (SELECT group_concat(DISTINCT person) FROM source_uses WHERE hash = sources.hash) AS people
            FROM sources WHERE NOT EXISTS (SELECT 1 FROM source_uses u WHERE {_SHOWN_USE}) ORDER BY used_at DESC""",
        visibility.viewer(person),
    )
    return [
        Listing(hash, say("Brought by {people}", people=people), 1, at, length, True)
        for hash, at, length, people in rows
    ]


def unused_since(db: Connection, moment: str) -> list[str]:
    """Neither checked nor decided on."""
    sql = """SELECT hash FROM sources WHERE used_at < ?1 AND NOT EXISTS (
                 SELECT 1 FROM set_members JOIN cases USING (source_set) JOIN steps ON case_id = cases.id
                 WHERE hash = sources.hash AND at >= ?1)"""
    return [row[0] for row in db.execute(sql, [moment])]


def delete(db: Connection, hash: str) -> None:
    """Its versions and cases must be gone already."""
    db.execute(
        "DELETE FROM source_sets WHERE id IN (SELECT source_set FROM set_members WHERE hash = ?)", [hash]
    )
    db.execute("DELETE FROM sources WHERE hash = ?", [hash])
    _loaded.clear()


def _load(db: Connection, hash: str, description: str, values: dict[str, Any]) -> Source:
    """`description` is the SQL that chooses among what people have said about the source."""
    sql = f"SELECT {description}, {_MARKED}, layout FROM sources JOIN source_texts USING (hash) WHERE hash = :hash"
    row = db.execute(sql, {"hash": hash, **values}).fetchone()
    if row is None:
        raise InputError("That source is no longer stored.")
    key = (hash, *row)
    source = _loaded.get(key)
    if source is None:
        (text,) = db.execute("SELECT text FROM source_texts WHERE hash = ?", [hash]).fetchone()
        details = json.loads(row[0] or "{}") | json.loads(row["layout"])
        source = _SOURCE.validate_python({"text": text, "confidential": bool(row[1]), **details})
        for oldest in list(_loaded)[: -_KEPT_IN_MEMORY + 1]:
            _loaded.pop(oldest, None)
        _loaded[key] = source
    return source


def _json(source: Source, names: tuple[str, ...]) -> str:
    return json.dumps({name: getattr(source, name) for name in names}, ensure_ascii=False)
