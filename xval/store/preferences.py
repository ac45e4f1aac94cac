"""Saved settings, and people's sealed API keys."""

import json
from collections.abc import Mapping
from typing import Any

from xval.store.database import Connection


def settings(db: Connection) -> dict[str, Any]:
    return {name: json.loads(value) for name, value in db.execute("SELECT name, value FROM settings")}


def save_settings(db: Connection, values: Mapping[str, object]) -> None:
    rows = [(name, json.dumps(value)) for name, value in values.items()]
    db.executemany("INSERT OR REPLACE INTO settings VALUES (?, ?)", rows)


def sealed_keys(db: Connection, person: str) -> dict[str, bytes]:
    return dict(db.execute("SELECT provider, sealed FROM saved_keys WHERE person = ?", [person]).fetchall())


def save_sealed_key(db: Connection, person: str, provider: str, sealed: bytes) -> None:
    db.execute("INSERT OR REPLACE INTO saved_keys VALUES (?, ?, ?)", [person, provider, sealed])


def forget_key(db: Connection, person: str, provider: str) -> None:
    db.execute("DELETE FROM saved_keys WHERE person = ? AND provider = ?", [person, provider])
