"""The charts of .xls and .doc files, as dochan decodes them: a title, and a table of values."""

from collections.abc import Sequence
from typing import Any

from xval.core.source import LeftOut
from xval.documents.readers import trees


def add_chart(parent: Any, decoded: Sequence[Any]) -> None:
    """A chart that stores no values, and refers to none in its own file, is named as left out."""
    tables = [[[cell.text for cell in row] for row in each.rows] for each in decoded if hasattr(each, "rows")]
    if not any(any(row[1:]) for rows in tables for row in rows[1:]):
        trees.leave_out(parent, LeftOut.CHARTS)
        return
    for each in decoded:
        for line in getattr(each, "caption", [each]):
            trees.add(parent, "p", line.text)
    for rows in tables:
        trees.add_table(parent, rows)
