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
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

from xval.core.access.people import Person
from xval.core.cases import Claim
from xval.core.clock import now
from xval.core.errors import InputError, StoreError
from xval.core.history.log import Action, Step
from xval.core.history.standing import standing_of
from xval.core.measuring.splits import OVERLAP
from xval.core.source import Source
from xval.core.translation import say, say_count
from xval.store import cases, index, log, secrets, splits
from xval.store.database import Connection, Database, as_store_error
from xval.workflows.checking.intake import mark_in_turns, save_sources
from xval.workflows.dataset import values
from xval.workflows.dataset.record import UNNAMED, Record
from xval.workflows.dataset.resolving import Resolved, resolve
from xval.workflows.workspace import Workspace

_ROWS_AT_ONCE = 25
_LONG_ROW = 20_000  # characters
_BYTES_A_ROW = 2_000  # in the database, with its indexes and without its source


class Imported(NamedTuple):
    added: int = 0
    already_there: int = 0
    disputed: int = 0  # of those added
    outdated: int = 0

    def __str__(self) -> str:
        counts = self._asdict()
        said = [
            say_count(
                "Imported {count:,} case; {already_there:,} were there already.",
                "Imported {count:,} cases; {already_there:,} were there already.",
                self.added,
                **counts,
            )
        ]
        if self.disputed:
            said.append(say("{disputed:,} differ from a label given here, and wait for an expert.", **counts))
        if self.outdated:
            said.append(say("{outdated:,} have been changed or reopened here since, and stay so.", **counts))
        return " ".join(said)


class _Sources(NamedTuple):
    """All that a row says about its sources. Neighbouring rows mostly say the same."""

    texts: list[Source]
    splits: list[str]
    mask_terms: list[str]
    private: bool
    example: bool
    cut: bool


class _Row(NamedTuple):
    record: Record
    found: Resolved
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
                rows = 0
                for record in records:
                    print(record.model_dump_json(exclude_defaults=True), file=file)
                    rows += 1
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
        return Imported()
    with accepted.open(encoding="utf-8") as file:
        person = Person(**json.loads(file.readline()))
        try:
            for long, lines in groupby(file, key=lambda line: len(line) > _LONG_ROW):
                (_add_long if long else _add_short)(database, person, lines, counts)
        except StoreError as error:
            raise StoreError(
                "{error} The import is kept, and goes on at the next start, import or export.", error=error
            ) from error
    accepted.unlink()
    return Imported(**counts)


def _add_short(database: Database, person: Person, lines: Iterator[str], counts: Counter[str]) -> None:
    def add_some(db: Connection) -> bool:
        some = list(islice(lines, _ROWS_AT_ONCE))
        _add_rows(db, person, filter(None, (_read(db, person, line) for line in some)), counts)
        return bool(some)

    database.write_in_turns(add_some)


def _add_long(database: Database, person: Person, lines: Iterator[str], counts: Counter[str]) -> None:
    """Looking for confidential wording in a long source takes seconds, so it is done between the turns."""
    for line in lines:
        with database.read() as db:
            if not (row := _read(db, person, line)):
                continue
            to_mark = [
                source
                for source in row.found.texts
                if source.confidential and not secrets.is_marked(db, source)
            ]
        mark_in_turns(database, to_mark)
        with database.write() as db:
            _add_rows(db, person, [row], counts)


def _read(db: Connection, person: Person, line: str) -> _Row | None:
    record = Record.model_validate_json(line)
    try:
        found = resolve(db, person, record)
    except InputError:  # its stored source has been deleted since
        return None
    words = list(filter(None, [record.claim, record.correction]))
    return _Row(record, found, record.confidential or not secrets.may_leave(db, words, found.texts))


def _add_rows(db: Connection, person: Person, rows: Iterable[_Row], counts: Counter[str]) -> None:
    case_ids = []
    for sources, neighbours in groupby(rows, _sources_of):
        origin = _save(db, person, sources)
        for row in neighbours:
            case_ids.append(_case(db, person, row, origin))
            _add_steps(db, person, row, case_ids[-1], counts)
    index.refresh_cases(db, index.with_same_words_if_rejected(db, case_ids))


def _add_steps(db: Connection, person: Person, row: _Row, case_id: int, counts: Counter[str]) -> None:
    record, history = row.record, log.on_cases(db, [case_id])[case_id]
    who = {
        "person": record.author,
        "name": record.reviewer.strip() or UNNAMED,
        "at": record.decided_at or now(),
    }
    about: dict[str, Any] = who | {"case_id": case_id, "private": row.private, "imported": True}
    step = Step(
        action=record.decided_by,
        verdict=record.label,
        marks=row.found.marks,
        marked_by_person=record.evidence_from != "checkers",
        disputed=record.disputed_in(cases.by_ids(db, [case_id])[case_id].claim.text),
        reviews=record.reviews,
        **about,
        **record.model_dump(include={"note", "correction", "queued_for", "blind", "carried_over"}),
    )
    if record.high_risk and not any(earlier.action == Action.HIGH_RISK for earlier in history):
        mark = Step.by(person, Action.HIGH_RISK)
        log.append(db, mark.model_copy(update={"case_id": case_id, "private": row.private}))
    if _is_news(step, history, named=bool(record.reviewer)):
        step.id = log.append(db, step)
        counts["added"] += 1
        counts["disputed"] += bool(history) and standing_of([*history, step]).disputed
    else:
        standing = standing_of(history)
        stands = any(vote.verdict == step.verdict for vote in standing.counted)
        counts["already_there" if stands else "outdated"] += 1
    # Like its label, a file's kind of error never replaces one that was given here.
    kinds = [old for old in history if old.action == Action.CLASSIFY]
    if (
        record.error_kind
        and step.rejects
        and (not kinds or (kinds[-1].imported and kinds[-1].error_kind != record.error_kind))
    ):
        log.append(db, Step(action=Action.CLASSIFY, error_kind=record.error_kind, **about))


def _sources_of(row: _Row) -> _Sources:
    record, found, private = row
    parts = (
        [entry.split for entry in record.sources]
        if record.split == OVERLAP
        else [values.split(record.split)] * len(found.texts)
    )
    return _Sources(found.texts, parts, record.mask_terms, private, record.example, found.cut)


def _save(db: Connection, person: Person, given: _Sources) -> cases.Origin:
    texts = {source.hash: source for source in given.texts}
    private_to = person.id if given.private else None
    source_set = save_sources(db, list(texts.values()), person.id, private_to, given.mask_terms)
    splits.keep(db, [(s.hash, split) for s, split in zip(given.texts, given.splits, strict=False) if split])
    return cases.Origin(source_set, list(texts), person.id, private_to, given.example, cut=given.cut)


def _case(db: Connection, person: Person, row: _Row, origin: cases.Origin) -> int:
    record, texts = row.record, row.found.texts
    claim = Claim(record.claim.strip(), record.context)
    if record.confidential or any(source.confidential for source in texts):
        secrets.keep_claims(db, list(filter(None, [claim.text, record.correction])), texts)
    # A case that became confidential after it was checked is the one that was exported.
    was_open = row.private and cases.find(db, claim, origin.source_hashes, None)
    if was_open and cases.visible_among(db, [was_open], person).get(was_open):
        return was_open
    return cases.ensure(db, claim, origin)


def _is_news(step: Step, history: list[Step], named: bool) -> bool:
    """A file replaces what its author's last file said. An old export undoes nothing that was done here since."""
    if filed := [old for old in history if old.verdict and old.person == step.person]:
        return filed[-1].verdict != step.verdict
    return not any(old.verdict == step.verdict and (not named or old.name == step.name) for old in history)
