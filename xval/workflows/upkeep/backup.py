"""A copy of the database, made while it is in use."""

from pathlib import Path

from xval.core.errors import SetupError
from xval.settings import database_path
from xval.store.database import database_at


def back_up(target: Path) -> Path:
    """Returns the file that was copied. Unlike other work, it never begins a new database."""
    path = database_path()
    if not path.exists():
        raise SetupError(
            "There is no database at {path}, so nothing was backed up. Check XVAL_HOME.", path=path
        )
    database_at(path).backup(target)
    return path
