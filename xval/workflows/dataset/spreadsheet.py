"""A record as the cells of a CSV row and back. Every offset counts in its cell as a CSV reader gives it.

When a spreadsheet saves the file, it changes line ends, drops tabs and other control characters, and rewrites
what it takes for a number. All of that is prevented here, or undone.
"""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from xval.core.source import Span
from xval.core.text.cells import CELL_UNITS, escape, fits, unescape
from xval.workflows.dataset.cutting import cut
from xval.workflows.dataset.record import Record

MISREAD_HEADER = "\ufeffsource".encode().decode("cp1252")

_LISTS = {"sources", "evidence_spans", "mask_terms", "disputed_words", "disputed_spans"}
_DETAILS = {"name", "title", "publisher", "date", "url", "page_starts", "unread_pages"}
_TYPED = ("claim", "context", "note", "reviewer", "correction", "checker_1_quote", "checker_2_quote")
_MONTH = "(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]{0,6}+"
_OF_A_VALUE = rf"[\d .,:/%$€£¥₩()+년월일ETZ-]|[ap]m|오[전후]|{_MONTH}"
# What a spreadsheet takes for a number, a date or a truth value, and writes back in its own way.
_VALUE = re.compile(rf"'*\s*(?:true|false|(?=\D*\d)(?:{_OF_A_VALUE}){{1,60}}+)\s*", re.IGNORECASE)
_CONTROLS = re.compile(r"([\x00-\x1f]+)")
_AS_LETTERS = {code: code + 64 for code in range(32)}  # as in ^M for a carriage return
_FROM_LETTERS = {letter: code for code, letter in _AS_LETTERS.items()}
# LibreOffice gives private code points to the five bytes that Windows-1252 leaves out.
_AS_BYTES = {ord(bytes([at]).decode("cp1252", "ignore") or chr(0xF100 + at)): at for at in range(128, 160)}


def cells_of(record: Record) -> Iterator[object]:
    """In the order of the fields. `csv_lines` adds the apostrophes before formulas, which the offsets allow for."""
    record = record if fits(record.source) else cut(record)
    if escape(record.source) != record.source:
        record = _with_source_moved(record, 1)
    typed = {name: f"'{text}" for name in _TYPED if _is_value(text := getattr(record, name))}
    if "claim" in typed or escape(record.claim) != record.claim:
        record = _with_claim_moved(record, 1)
    cells = vars(record) | _lists(record) | _source_cells(record.source) | typed
    for name, value in cells.items():
        is_too_long = isinstance(value, str) and name not in _LISTS and not fits(value)
        yield value[: CELL_UNITS // 2] if is_too_long else value


def as_meant(record: Record, cells: Mapping[str, str]) -> Record:
    """The record that was read from these cells, with texts and offsets that leave the apostrophes out."""
    source, claim, start, end = cells["source"], cells["claim"], record.evidence_start, record.evidence_end
    for name in _TYPED:
        if _is_value(text := getattr(record, name)):
            setattr(record, name, text.removeprefix("'"))
    if record.claim != claim and [claim[a:b] for a, b in record.disputed_spans] == record.disputed_words:
        record = _with_claim_moved(record, -1)
    if record.sources and record.sources[0].escaped:
        record.source = source.removeprefix("'")
        return _with_source_moved(record, -1)
    if not record.sources and unescape(source) != source and record.evidence in ("", source[start:end]):
        return _with_source_moved(record, -1)
    return record


def as_utf8(cell: str) -> str:
    """Of a file that was opened as Windows-1252, which `MISREAD_HEADER` shows. What was typed since stays."""
    with suppress(UnicodeError):
        return cell.translate(_AS_BYTES).encode("latin-1").decode()
    return cell


def originals_of(record: Record) -> Iterator[str]:
    """What `source` may have been before a spreadsheet or an editor saved it. The hashes tell which it was."""
    yield record.source
    bare, pieces, at = _CONTROLS.sub("", record.source), [], 0
    for length, letters in re.findall(r"(\d{1,5})([@-_]+)", record.control_characters):
        pieces += [bare[at : (at := at + int(length))], letters.translate(_FROM_LETTERS)]
    yield "".join(pieces) + bare[at:]
    yield from (re.sub(r"\r\n?|\n", line_end, record.source) for line_end in ("\n", "\r\n", "\r"))


def _is_value(text: str) -> bool:
    """One that looks like a formula gets its apostrophe anyway."""
    return bool(_VALUE.fullmatch(text)) and escape(text) == text


@lru_cache(maxsize=1)  # neighbouring rows share their source
def _source_cells(source: str) -> dict[str, str]:
    """Unless all are plain line ends, each run of controls follows the length of the text before it: "57MJ 12I"."""
    parts = _CONTROLS.split(source)
    runs = zip(parts[::2], parts[1::2], strict=False) if "".join(parts[1::2]).strip("\n") else ()
    return {
        "source": source.replace("\0", "\x1f"),  # pandas would end the cell there
        "control_characters": " ".join(f"{len(text)}{run.translate(_AS_LETTERS)}" for text, run in runs),
    }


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
