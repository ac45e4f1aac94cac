"""Sources, each stored once under the hash of its text."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from xval.core.clock import now
from xval.core.errors import InputError
from xval.core.people import Person
from xval.core.source import Source
from xval.store import visibility
from xval.store.database import Connection, as_list

_DESCRIPTION = ("name", "title", "publisher", "date", "url", "official")
_LAYOUT = ("page_unit", "page_starts", "unread_pages", "headings")
_KEPT_IN_MEMORY = 8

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
        version = f"version {self.version}, " * (self.version > 1)
        about = f"{version}{self.created_at[:10]}, {self.characters:,} characters{', confidential' * self.confidential}"
        return f"{self.label} ({about})"


def save(db: Connection, source: Source, owner: str) -> None:
    """A source that is stored already keeps its text. A newer description or page layout replaces the old."""
    description, layout = _json(source, _DESCRIPTION), _json(source, _LAYOUT)
    described = any(getattr(source, name) for name in _DESCRIPTION)
    db.execute(
        """INSERT INTO sources VALUES (?1, ?2, ?2, ?3, 0, ?4, ?5, ?7) ON CONFLICT DO UPDATE
           SET used_at = ?2, description = iif(?6, ?5, description)""",
        [
            source.hash,
            now(),
            len(source.text),
            " ".join(source.text[:60].split()),
            description,
            described,
            source.wording,
        ],
    )
    db.execute(
        "INSERT INTO source_texts VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET layout = ?2 WHERE ?4 AND layout != ?2",
        [source.hash, layout, source.text, bool(source.page_starts or source.headings)],
    )
    if source.pdf:
        db.execute("INSERT OR REPLACE INTO source_pdfs VALUES (?, ?)", [source.hash, source.pdf])
    db.execute("INSERT OR IGNORE INTO source_owners VALUES (?, ?)", [source.hash, owner])
    if source.confidential:
        _mark_confidential(db, source.hash)


def load(db: Connection, hash: str) -> Source:
    """Without its PDF, which `pdf_of` gives."""
    row = db.execute(
        "SELECT description, confidential, layout FROM sources JOIN source_texts USING (hash) WHERE hash = ?",
        [hash],
    ).fetchone()
    if row is None:
        raise InputError("That source is no longer stored.")
    key = (hash, *row)
    source = _loaded.get(key)
    if source is None:
        layout = json.loads(row["layout"])
        source = Source(
            db.execute("SELECT text FROM source_texts WHERE hash = ?", [hash]).fetchone()[0],
            **json.loads(row["description"]),
            confidential=bool(row["confidential"]),
            page_unit=layout["page_unit"],
            page_starts=tuple(layout["page_starts"]),
            unread_pages=tuple(layout["unread_pages"]),
            headings=tuple(map(tuple, layout["headings"])),
        )
        for oldest in list(_loaded)[: -_KEPT_IN_MEMORY + 1]:
            _loaded.pop(oldest, None)
        _loaded[key] = source
    return source


def pdf_of(db: Connection, hash: str) -> bytes | None:
    row = db.execute("SELECT pdf FROM source_pdfs WHERE hash = ?", [hash]).fetchone()
    return row[0] if row else None


def has_pdf(db: Connection, hash: str) -> bool:
    return bool(db.execute("SELECT 1 FROM source_pdfs WHERE hash = ?", [hash]).fetchone())


def is_marked(db: Connection, source: Source) -> bool:
    """Whether the source is confidential, also where it was marked in another spacing."""
    sql = "SELECT 1 FROM sources WHERE wording = ? AND confidential"
    return source.confidential or bool(db.execute(sql, [source.wording]).fetchone())


def others_use_openly(db: Connection, hash: str, person: str) -> bool:
    sql = "SELECT 1 FROM sources JOIN source_owners USING (hash) WHERE hash = ? AND person != ? AND NOT confidential"
    return bool(db.execute(sql, [hash, person]).fetchone())


def wordings(db: Connection, hashes: Sequence[str]) -> list[str]:
    sql = "SELECT wording FROM sources WHERE hash IN (SELECT value FROM json_each(?))"
    return [row[0] for row in db.execute(sql, [as_list(hashes)])]


def is_visible(db: Connection, hash: str, person: Person) -> bool:
    sql = f"SELECT 1 FROM sources WHERE hash = :hash AND {visibility.SOURCE}"
    return bool(db.execute(sql, {"hash": hash, **visibility.viewer(person)}).fetchone())


def listing(db: Connection, person: Person, search: str = "", limit: int = 200) -> list[Listing]:
    """The most recently used first."""
    rows = db.execute(
        f"""SELECT rowid AS position, * FROM sources
            WHERE {visibility.SOURCE} AND instr(lower(description || opening), lower(:search))
            ORDER BY used_at DESC, rowid DESC LIMIT :limit""",
        {"search": search, "limit": limit, **visibility.viewer(person)},
    ).fetchall()
    described = [(row, json.loads(row["description"])) for row in rows]
    versions: dict[str, list[str]] = {}
    for row, about in sorted(described, key=lambda pair: pair[0]["position"]):
        versions.setdefault(about["name"] or row["hash"], []).append(row["hash"])
    return [
        Listing(
            row["hash"],
            about["title"] or about["name"] or f"{row['opening']}…",
            versions[about["name"] or row["hash"]].index(row["hash"]) + 1,
            row["created_at"],
            row["characters"],
            bool(row["confidential"]),
        )
        for row, about in described
    ]


def unused_since(db: Connection, moment: str) -> list[str]:
    return [row[0] for row in db.execute("SELECT hash FROM sources WHERE used_at < ?", [moment])]


def labels_resting_on(db: Connection, hashes: list[str]) -> int:
    sql = """SELECT count(DISTINCT id) FROM case_sources JOIN cases ON id = case_id
             WHERE hash IN (SELECT value FROM json_each(?)) AND label IS NOT NULL"""
    return int(db.execute(sql, [as_list(hashes)]).fetchone()[0])


def delete(db: Connection, hash: str) -> None:
    """The runs and cases that rest on the source go too, and with them every answer and decision."""
    db.execute("DELETE FROM runs WHERE id IN (SELECT run_id FROM run_sources WHERE hash = ?)", [hash])
    db.execute("DELETE FROM cases WHERE id IN (SELECT case_id FROM case_sources WHERE hash = ?)", [hash])
    db.execute("DELETE FROM drafts WHERE NOT EXISTS (SELECT 1 FROM runs WHERE draft_id = drafts.id)")
    db.execute("DELETE FROM sources WHERE hash = ?", [hash])
    _loaded.clear()


def _mark_confidential(db: Connection, hash: str) -> None:
    """The mark reaches earlier work on the source too, which those who did it go on seeing."""
    if not db.execute(
        "UPDATE sources SET confidential = 1 WHERE hash = ? AND NOT confidential", [hash]
    ).rowcount:
        return
    db.execute(
        "UPDATE runs SET confidential = 1 WHERE id IN (SELECT run_id FROM run_sources WHERE hash = ?)", [hash]
    )
    newly = "SELECT id FROM case_sources JOIN cases ON id = case_id WHERE hash = ? AND NOT confidential"
    db.execute(
        f"INSERT OR IGNORE INTO case_viewers SELECT * FROM case_people WHERE case_id IN ({newly})", [hash]
    )
    db.execute(f"UPDATE cases SET confidential = 1 WHERE id IN ({newly})", [hash])


def _json(source: Source, names: tuple[str, ...]) -> str:
    return json.dumps({name: getattr(source, name) for name in names}, ensure_ascii=False)
