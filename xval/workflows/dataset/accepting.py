"""Adds an import's rows to the database in short turns, so that reviewers can go on deciding.

The rows first go to a file beside the database. Renaming that file accepts the import: until then a failure
or a kill adds nothing, and from then on whoever finds the file finishes the job.
"""

import json
import os
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from xval.core.cases import Claim
from xval.core.clock import now
from xval.core.errors import InputError, StoreError
from xval.core.log import Action, Step
from xval.core.people import Person
from xval.core.source import Excerpt, Source
from xval.core.standing import standing_of
from xval.store import cases, index, log, secrets
from xval.store.database import Connection, Database, as_store_error
from xval.workflows.checking.intake import mark_in_turns, save_sources
from xval.workflows.dataset.record import UNNAMED, Record
from xval.workflows.dataset.resolving import marks_of, sources_of
from xval.workflows.workspace import Workspace

_ROWS_AT_ONCE = 25
_LONG_ROW = 20_000  # characters
_BYTES_A_ROW = 2_000  # in the database, with its indexes and without its source


class Imported(NamedTuple):
    added: int
    already_there: int
    disputed: int

    def __str__(self) -> str:
        conflicts = (
            f" {self.disputed:,} differ from a label given here, and wait for an expert."
            if self.disputed
            else ""
        )
        return f"Imported {self.added:,} cases; {self.already_there:,} were there already.{conflicts}"


class _Row(NamedTuple):
    record: Record
    texts: list[Source]
    marks: list[Excerpt]
    private: bool


def accept(workspace: Workspace, records: Iterable[Record]) -> Imported:
    """Adds all of the records, or none if reading them raises."""
    database = workspace.database
    unfinished, accepted = _files(database)
    with _lock(database):
        _finish(database)
        try:
            with as_store_error(unfinished, OSError), unfinished.open("w", encoding="utf-8") as file:
                unfinished.chmod(0o600)
                print(json.dumps(asdict(workspace.person)), file=file)
                rows = sum(bool(file.write(r.model_dump_json(exclude_defaults=True) + "\n")) for r in records)
                file.flush()
                os.fsync(file.fileno())
            if shutil.disk_usage(unfinished).free < unfinished.stat().st_size + rows * _BYTES_A_ROW:
                raise StoreError("Nothing was imported: the disk is too full. Free some space and try again.")
            unfinished.replace(accepted)
        finally:
            unfinished.unlink(missing_ok=True)
        return _finish(database)


def finish_imports(database: Database) -> None:
    """Complete an import that was accepted and then stopped. One that is under way is left to its process."""
    if any(path.exists() for path in _files(database)):
        with suppress(Timeout), _lock(database).acquire(blocking=False):
            _files(database)[0].unlink(missing_ok=True)
            _finish(database)


def _files(database: Database) -> tuple[Path, Path]:
    return database.path.with_name("import.unfinished"), database.path.with_name("import.accepted")


def _lock(database: Database) -> FileLock:
    return FileLock(database.path.parent / "locks" / "import")


def _finish(database: Database) -> Imported:
    """Starting over is safe, since a row that is there already adds nothing."""
    accepted, counts = _files(database)[1], Counter[str]()
    if not accepted.exists():
        return Imported(0, 0, 0)
    with accepted.open(encoding="utf-8") as file:
        person = Person(**json.loads(file.readline()))
        try:
            for long, lines in groupby(file, key=lambda line: len(line) > _LONG_ROW):
                (_add_long if long else _add_short)(database, person, lines, counts)
        except StoreError as error:
            raise StoreError(
                f"{error} The import is kept, and goes on at the next start, import or export."
            ) from error
    accepted.unlink()
    return Imported(counts["added"], counts["there"], counts["disputed"])


def _add_short(database: Database, person: Person, lines: Iterator[str], counts: Counter[str]) -> None:
    def add_some(db: Connection) -> bool:
        some = list(islice(lines, _ROWS_AT_ONCE))
        _refresh(db, [_add(db, person, row, counts) for line in some if (row := _read(db, person, line))])
        return bool(some)

    database.write_in_turns(add_some)


def _add_long(database: Database, person: Person, lines: Iterator[str], counts: Counter[str]) -> None:
    """Looking for confidential wording in a long source takes seconds, so it is done between the turns."""
    for line in lines:
        with database.read() as db:
            if not (row := _read(db, person, line)):
                continue
            to_mark = [
                source for source in row.texts if source.confidential and not secrets.is_marked(db, source)
            ]
        mark_in_turns(database, to_mark)
        with database.write() as db:
            _refresh(db, [_add(db, person, row, counts)])


def _read(db: Connection, person: Person, line: str) -> _Row | None:
    record = Record.model_validate_json(line)
    try:
        texts = sources_of(db, person, record)
        marks, texts = marks_of(record, texts), list({source.hash: source for source in texts}.values())
    except InputError:  # its stored source has been deleted since
        return None
    return _Row(record, texts, marks, record.confidential or not secrets.may_leave(db, [record.claim], texts))


def _refresh(db: Connection, case_ids: list[int]) -> None:
    index.refresh_cases(db, index.with_same_words_if_rejected(db, case_ids))


def _add(db: Connection, person: Person, row: _Row, counts: Counter[str]) -> int:
    record, texts, marks, private = row
    claim, hashes = Claim(record.claim.strip(), record.context), [source.hash for source in texts]
    private_to = person.id if private else None
    source_set = save_sources(db, texts, person.id, private_to, record.mask_terms)
    if record.confidential or any(source.confidential for source in texts):
        secrets.keep_claims(db, [claim.text], texts)
    # A case that became confidential after it was checked is the one that was exported.
    visible = cases.visible_among(db, [cases.find(db, claim, hashes, None)], person) if private else {}
    case_id = next((id for id, confidential in visible.items() if confidential), None) or cases.ensure(
        db, claim, cases.Origin(source_set, hashes, person.id, private_to, record.example)
    )

    history = log.on_cases(db, [case_id])[case_id]
    step = Step(
        action=record.decided_by,
        verdict=record.label,
        person=record.author,
        name=record.reviewer.strip() or UNNAMED,
        at=record.decided_at or now(),
        case_id=case_id,
        private=private,
        marks=marks,
        marked_by_person=record.evidence_from != "checkers",
        disputed=record.disputed_in(cases.by_ids(db, [case_id])[case_id].claim.text),
        reviews=record.reviews,
        imported=True,
        **record.model_dump(include={"note", "queued_for", "blind", "carried_over"}),
    )
    if record.high_risk and not any(earlier.action == Action.HIGH_RISK for earlier in history):
        log.append(
            db, Step.by(person, Action.HIGH_RISK).model_copy(update={"case_id": case_id, "private": private})
        )
    # A row that says nothing new adds nothing, so an old file cannot undo a reopening either.
    if any(old.verdict == step.verdict and (not record.reviewer or old.name == step.name) for old in history):
        counts["there"] += 1
    else:
        step.id = log.append(db, step)
        counts.update(added=1, disputed=standing_of([*history, step]).disputed)
    return case_id
