"""Format 1 to format 2: runs become versions of checks, and all that people did becomes one log.

Ids of runs and cases stay, so old links keep working.
"""

import json
import sqlite3
from collections import defaultdict
from typing import Any

from sqlite_utils import Database

from xval.core.access.fingerprints import prints_of
from xval.core.cases import Claim, case_key, words_key
from xval.core.checks import Options, text_hash
from xval.core.source import Source
from xval.settings import listed, load_settings
from xval.store import cases, checks, index, origins, preferences, secrets, sources
from xval.store.database import SCHEMA
from xval.store.migrations.format_2_log import build_log
from xval.store.migrations.format_2_privacy import hidden_runs, separate_cases

_KEPT_AS_THEY_ARE = (
    *("settings", "saved_keys", "source_texts", "source_pdfs", "cases_seen", "batches"),
    *("requests", "spending", "evaluated_cases", "question_decisions"),
)
_VERBATIM = "iif({0} = '', NULL, json_quote({0}))"  # a sentence is read as a notice that holds it


def to_format_2(db: Database) -> None:
    _swap_schema(db)
    _copy_plain_tables(db)
    _copy_sources(db)
    _note_origins(db)
    twins = separate_cases(db)
    _copy_runs(db)
    _copy_cases(db)
    earlier = _copy_claims(db)
    for case_id, twin in twins.items():  # the decisions that moved still hold for the case that they left
        cases.follow(db.conn, case_id, [twin])
        earlier[case_id].add(twin)
    build_log(db, earlier)
    _mark_secrets(db)
    index.rebuild(db.conn)
    # Ids of deleted rows are never given out again, since links and bookings name them.
    for new, old in {"versions": "runs", "cases": "cases", "questions": "questions"}.items():
        db.execute("DELETE FROM sqlite_sequence WHERE name = ?", [new])
        db.execute(
            "INSERT INTO sqlite_sequence SELECT ?, seq FROM sqlite_sequence WHERE name = ?",
            [new, f"old_{old}"],
        )
    for name in db.table_names():
        if name.startswith("old_"):
            db.table(name).drop()


def _swap_schema(db: Database) -> None:
    """The old tables get the prefix old_, and keep the indexes that reading them needs."""
    for trigger in db.triggers:
        db.execute(f"DROP TRIGGER {trigger.name}")
    for name in db.table_names():
        if "sqlite_" not in name:
            for old_index in db.table(name).indexes:
                if old_index.origin == "c":
                    db.execute(f"DROP INDEX {old_index.name}")
            db.rename_table(name, f"old_{name}")
    db.table("old_claims").create_index(["run_id"])
    db.table("old_claims").create_index(["case_id"])
    db.table("old_decisions").create_index(["case_id"])
    db.executescript(SCHEMA.read_text(encoding="utf-8"))


def _copy_plain_tables(db: Database) -> None:
    """The cache is left behind: it holds answers to another contract, which no request can meet again."""
    for name in _KEPT_AS_THEY_ARE:
        if name == "spending":
            db.execute("DELETE FROM spending")  # the triggers have added the requests up again
        db.execute(f"INSERT INTO {name} SELECT * FROM old_{name}")
    db.executescript(
        f"""INSERT INTO versions_seen SELECT * FROM old_runs_seen;
        INSERT INTO evaluations SELECT id, created_at, setup, finished, regressed, {_VERBATIM.format("progress")}
            FROM old_evaluations;
        INSERT INTO questions SELECT id, created_at, owner, owner_name, question, options, waiting, tier,
            {_VERBATIM.format("stopped")}, steps, result FROM old_questions;"""
    )


def _copy_sources(db: Database) -> None:
    """A source had one description for everyone, and its masked terms were kept with its cases."""
    db.execute(
        "INSERT INTO sources SELECT hash, created_at, used_at, characters, opening, wording FROM old_sources"
    )
    terms: defaultdict[tuple[str, bool], set[str]] = defaultdict(set)
    for hash, confidential, masked in db.execute(
        "SELECT DISTINCT hash, confidential, mask_terms FROM old_case_sources JOIN old_cases ON id = case_id"
    ):
        terms[hash, bool(confidential)].update(json.loads(masked))
    sql = """SELECT hash, person, description,
                    EXISTS (SELECT 1 FROM old_run_sources s JOIN old_runs ON id = run_id WHERE s.hash = old_sources.hash
                            AND owner = person AND json_extract(options, '$.confidential')) AS used_in_secret
             FROM old_sources JOIN old_source_owners USING (hash)
             LEFT JOIN (SELECT hash, owner AS person, min(id) AS first_run FROM old_run_sources
                        JOIN old_runs ON id = run_id GROUP BY hash, owner) USING (hash, person)
             ORDER BY first_run"""
    secret = set(_secret_sources(db))
    db.table("source_uses").insert_all(
        {
            "hash": hash,
            "person": person,
            "private_to": person if private else None,
            "description": description,
            "mask_terms": sorted(terms[hash, private]),
        }
        for hash, person, description, used_in_secret in db.execute(sql).fetchall()
        for private in ([False, True] if used_in_secret or hash in secret else [False])
    )


def _note_origins(db: Database) -> None:
    sql = """SELECT description, text, pdf FROM old_sources JOIN source_texts USING (hash)
             LEFT JOIN source_pdfs USING (hash)"""
    for description, text, pdf in db.execute(sql):
        about = json.loads(description or "{}")
        origins.note(db.conn, Source(text, about.get("name", ""), url=about.get("url", ""), pdf=pdf))


def _secret_sources(db: Database) -> list[str]:
    """The marked ones, and those that only confidential work used: ticking it for a draft left them open."""
    sql = """SELECT hash FROM old_sources WHERE confidential UNION
             SELECT hash FROM old_case_sources JOIN old_cases ON id = case_id GROUP BY hash HAVING min(confidential)"""
    return [row[0] for row in db.execute(sql)]


def _copy_runs(db: Database) -> None:
    """A draft keeps its id as its check's. Each list of claims becomes a check of one version."""
    db.execute("INSERT INTO checks (id, owner, name) SELECT id, owner, name FROM old_drafts")
    hidden = hidden_runs(db)
    specs = listed(load_settings(preferences.settings(db.conn)).checkers) or ["gemini", "claude"]
    usual = {spec.partition(":")[0] for spec in specs}
    for run in db.query("SELECT * FROM old_runs ORDER BY id"):
        check_id = run["draft_id"] or checks.create(db.conn, run["owner"], "")
        given = json.loads(run["options"])
        given.pop("example")
        # Format 1 stored who judged, and not whether the editor chose them. On-device ones mostly stood in.
        named = {spec.partition(":")[0] for spec in given["checkers"]}
        chosen = named != usual and not any(name.startswith("local-") for name in named)
        options = Options(**given | {"checkers": given["checkers"] if chosen else [], "economy": None})
        if run["id"] in hidden:
            checks.make_private(db.conn, check_id, run["owner"], marked=run["confidential"])
        texts = [
            row[0]
            for row in db.execute("SELECT text FROM old_claims WHERE run_id = ? ORDER BY id", [run["id"]])
        ]
        row = {
            **{name: run[name] for name in ("id", "created_at", "title", "state", "draft_text")},
            "check_id": check_id,
            "number": run["version"] or 1,
            "person": run["owner"],
            "name": "",  # who made a version was not recorded
            "source_set": sources.set_of(db.conn, json.loads(run["source_hashes"])),
            "private": options.confidential,
            "text_hash": text_hash(run["draft_text"], texts),
            "progress": run["progress"] or None,
            "options": options.model_dump(mode="json"),
            "checkers": given["checkers"],
            "economy": bool(given["economy"]),
            "setup": "",
            "notes": json.loads(run["notes"]),
            "draft_unread_pages": json.loads(run["draft_unread_pages"]),
        }
        checks.add_version(db.conn, row)


def _copy_cases(db: Database) -> None:
    """A confidential case becomes the private one of whoever checked it first, or else of whoever imported it."""
    sql = """SELECT *,
        coalesce(
            (SELECT person FROM old_claims JOIN versions ON versions.id = run_id
             WHERE case_id = old_cases.id ORDER BY run_id),
            (SELECT person FROM old_case_viewers WHERE case_id = old_cases.id AND person NOT LIKE 'import:%'),
            (SELECT person FROM old_case_people WHERE case_id = old_cases.id AND person NOT LIKE 'import:%'),
            '') AS created_by
        FROM old_cases"""

    def case(row: sqlite3.Row) -> dict[str, Any]:
        claim, hashes = Claim(row["claim"], row["context"]), json.loads(row["source_hashes"])
        private_to = row["created_by"] if row["confidential"] else None
        return {
            **{name: row[name] for name in ("id", "claim", "context", "created_by", "example", "spot_check")},
            "key": case_key(claim, hashes, private_to),
            "words": words_key(claim.text),
            "source_set": sources.set_of(db.conn, hashes),
            "private_to": private_to,
        }

    db.table("cases").insert_all(map(case, db.execute(sql)))


def _copy_claims(db: Database) -> defaultdict[int, set[int]]:
    """A claim takes the id of the one that it came from. Returns the cases that came before each case.

    Format 1 copied decisions on as it checked a claim. Only one that it had not checked yet follows its earlier
    cases now, so that every label stays as it was.
    """
    referred = {row[0] for row in db.execute("SELECT case_id FROM old_decisions WHERE action = 'referred'")}
    origin: dict[int, tuple[int, int, str]] = {}  # by old id: the new id, the case and the text
    past: defaultdict[int, set[int]] = defaultdict(set)
    earlier: defaultdict[int, set[int]] = defaultdict(set)
    for run in db.execute("SELECT id, draft_id FROM old_runs ORDER BY id").fetchall():
        rows, taken = [], set()
        sql = "SELECT * FROM old_claims WHERE run_id = ? ORDER BY coalesce(part_of, id), id"
        for position, old in enumerate(db.execute(sql, [run["id"]]).fetchall()):
            id, case_before, text_before = origin.get(old["previous_id"], (old["id"], 0, ""))
            # Rewording used to end a referral, which must not come back to void a sign-off.
            if id in taken or (case_before in referred and text_before != old["text"]):
                id = old["id"]
            taken.add(id)
            origin[old["id"]] = id, old["case_id"], old["text"]
            earlier[old["case_id"]] |= past[id] - {old["case_id"]}
            if old["status"] == "pending":
                cases.follow(db.conn, old["case_id"], past[id])
            past[id].add(old["case_id"])
            trips = [
                [why, "" if why == "checker_failed" else about] for why, about in json.loads(old["trips"])
            ]
            rows.append(
                {
                    **{name: old[name] for name in ("case_id", "draft_start", "draft_end", "status", "text")},
                    "version_id": run["id"],
                    "id": id,
                    "position": position,
                    "part_of": old["part_of"] and origin[old["part_of"]][0],
                    "split": bool(old["part_of"] and not old["added"]),
                    "trips": trips,
                }
            )
            for seat, review in db.execute(
                "SELECT seat, review FROM old_reviews WHERE claim_id = ?", [old["id"]]
            ):
                db.execute(
                    "INSERT INTO reviews VALUES (?, ?, ?, 0, ?)", [run["id"], id, seat, _review(review)]
                )
        db.table("claims").insert_all(rows)
    return earlier


def _review(stored: str) -> str:
    """It had one quote, and now has a list."""
    review = json.loads(stored)
    if quote := review.pop("evidence_quote", ""):
        review |= (
            {"evidence": [quote]} if review.get("anchored") else {"evidence": [quote], "not_found": [quote]}
        )
    return json.dumps(review, ensure_ascii=False)


def _mark_secrets(db: Database) -> None:
    for hash in _secret_sources(db):
        source = sources.load(db.conn, hash, None)
        secrets.mark(db.conn, source)
        secrets.keep_prints(db.conn, prints_of(source.text))
    sql = """SELECT claim, source_hashes FROM old_cases WHERE confidential UNION
             SELECT text, source_hashes FROM old_claims JOIN old_runs ON old_runs.id = run_id WHERE confidential
             ORDER BY source_hashes"""
    for claim, hashes in db.execute(sql).fetchall():
        secrets.keep_claims(
            db.conn, [claim], [sources.load(db.conn, hash, None) for hash in json.loads(hashes)]
        )
