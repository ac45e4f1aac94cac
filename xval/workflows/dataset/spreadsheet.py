"""A record as the cells of a CSV row and back. Every offset counts in its cell as a CSV reader gives it."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import groupby, repeat

from xval.core.cells import CELL_UNITS, escape, fits, unescape
from xval.core.source import Span
from xval.workflows.dataset.cutting import cut
from xval.workflows.dataset.record import Record

_LISTS = {"sources", "evidence_spans", "mask_terms", "disputed_words", "disputed_spans"}
_DETAILS = {"name", "title", "publisher", "date", "url", "page_starts", "unread_pages"}
_LINE_ENDS = re.compile(r"[\r\n]+")
_NUL, _NUL_SHOWN = "\0", "␀"  # spreadsheets drop the character, and pandas ends the cell at it


def cells_of(record: Record) -> Iterator[object]:
    """In the order of the fields. `csv_lines` adds the apostrophes that the offsets allow for."""
    record = record if fits(record.source) else cut(record)
    if escape(record.source) != record.source:
        record = _with_source_moved(record, 1)
    if escape(record.claim) != record.claim:
        record = _with_claim_moved(record, 1)
    source, line_ends = _source_cells(record.source)
    for name, value in (vars(record) | _lists(record) | {"source": source, "line_ends": line_ends}).items():
        is_too_long = isinstance(value, str) and name not in _LISTS and not fits(value)
        yield value[: CELL_UNITS // 2] if is_too_long else value


def as_meant(record: Record, cells: Mapping[str, str]) -> Record:
    """The record that was read from these cells, with offsets that leave the apostrophes out again."""
    source, start, end = cells["source"], record.evidence_start, record.evidence_end
    if record.sources:
        is_moved = record.sources[0].escaped
    else:
        is_moved = unescape(source) != source and record.evidence in ("", source[start:end])
    claim = cells["claim"]
    if unescape(claim) != claim and [claim[a:b] for a, b in record.disputed_spans] == record.disputed_words:
        record = _with_claim_moved(record, -1)
    return _with_source_moved(record, -1) if is_moved else record


def originals_of(record: Record) -> Iterator[str]:
    """What `source` may have been before a spreadsheet or an editor saved it. The hashes tell which it was."""
    yield record.source
    unix = record.source.replace("\r\n", "\n").replace("\r", "\n")
    named = re.findall(r"([\r\n]{1,99})(\d{1,5})", record.line_ends.translate(str.maketrans("rn", "\r\n")))
    runs = (run for ends, count in named for run in repeat(ends, int(count)))
    restored = _LINE_ENDS.sub(lambda found: next(runs, found[0]), unix)
    yield from (restored, restored.replace(_NUL_SHOWN, _NUL), unix.replace("\n", "\r\n"))


@lru_cache(maxsize=1)  # neighbouring rows share their source
def _source_cells(source: str) -> tuple[str, str]:
    """The line ends are named only if some are not plain, as in "rn12 n1" for twelve CR LF and then one LF."""
    runs = _LINE_ENDS.findall(source) if "\r" in source else []
    counted = (f"{run}{len(list(same))}" for run, same in groupby(runs))
    return source.replace(_NUL, _NUL_SHOWN), " ".join(counted).translate(str.maketrans("\r\n", "rn"))


def _lists(record: Record) -> dict[str, str]:
    """As brief JSON. Where the sources' details would not fit, only what an import needs stays."""
    for left_out in (None, {"sources": {"__all__": _DETAILS}}):
        brief = record.model_dump(mode="json", include=_LISTS, exclude=left_out, exclude_defaults=True)
        cells = {
            name: json.dumps(brief[name], ensure_ascii=False) if name in brief else "[]" for name in _LISTS
        }
        if fits(cells["sources"]):
            break
    return cells


def _with_source_moved(record: Record, by: int) -> Record:
    """The apostrophe counts as the first character of the first source."""
    entries = [
        e.model_copy(update={"characters": e.characters + by, "escaped": by > 0}) for e in record.sources[:1]
    ]
    spans = [s if s.source else replace(s, start=s.start + by, end=s.end + by) for s in record.evidence_spans]
    offsets = {"evidence_start": record.evidence_start, "evidence_end": record.evidence_end}
    first = {name: max(0, at + by) for name, at in offsets.items() if at is not None}
    return record.model_copy(
        update={"sources": entries + record.sources[1:], "evidence_spans": spans, **first}
    )


def _with_claim_moved(record: Record, by: int) -> Record:
    spans = [Span(start + by, end + by) for start, end in record.disputed_spans]
    return record.model_copy(update={"disputed_spans": spans})
