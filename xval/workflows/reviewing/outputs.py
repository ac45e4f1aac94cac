"""The files that a command writes about its check: the report, the queries and the Word file with comments."""

import os
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from xval.core.errors import InputError
from xval.core.translation import language_set
from xval.workflows.files import write_file
from xval.workflows.reviewing import queries
from xval.workflows.reviewing.report import report_html
from xval.workflows.workspace import Workspace


class Outputs(NamedTuple):
    report: Path | None
    queries: Path | None
    comments: Path | None

    def require_writable(self, inputs: Iterable[str | Path | None]) -> None:
        """To be asked before anything is paid for. Raises InputError, also where a file that is read would be lost."""
        if self.comments and self.comments.suffix.lower() != ".docx":
            raise InputError(
                "{path} would be a Word file, so its name must end in .docx.", path=self.comments
            )
        taken = [os.path.expanduser(path) for path in inputs if path]
        for path in filter(None, self):
            if any(_same_file(path, other) for other in taken):
                raise InputError(
                    "{path} is named twice, and would be overwritten. Choose another name.", path=path
                )
            taken.append(str(path))
            try:
                if path.exists() and not path.is_file():
                    raise InputError("{path} could not be written: it is no ordinary file.", path=path)
                tempfile.NamedTemporaryFile(prefix=path.name, suffix=".tmp", dir=path.parent).close()
            except OSError as error:
                raise InputError(
                    "{path} could not be written: {cause}.", path=path, cause=error.strerror
                ) from None

    def write(self, workspace: Workspace, version_id: int, warn: Callable[[str], None]) -> None:
        """In the language that `XVAL_LANGUAGE` sets, or else in the draft's."""
        if self.report:
            write_file(self.report, [report_html(workspace, version_id, language_set())])
        if self.queries:
            write_file(self.queries, [queries.queries_text(workspace, version_id, language_set())])
        if self.comments:
            data, unplaced = queries.commented(workspace, version_id, language_set())
            write_file(self.comments, data)
            if unplaced:
                warn(queries.unplaced_in_words(unplaced))


def _same_file(path: Path, other: str) -> bool:
    if os.path.exists(path) and os.path.exists(other):
        return os.path.samefile(path, other)
    return os.path.realpath(path) == os.path.realpath(other)
