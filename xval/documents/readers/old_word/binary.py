"""Opens a .doc file's streams, and reads the records that dochan's decoder of them leaves out."""

import struct
from itertools import pairwise
from typing import Any

from dochan.office_binary import doc_binary

from xval.core.errors import InputError
from xval.documents.formats import PASSWORD
from xval.documents.isolation import DAMAGED
from xval.documents.readers import symbols
from xval.documents.readers.flow_tables import CellShape

# The decoder keeps only the properties that these tables name. It runs in a process of its own.
doc_binary._BOOL_SPRMS.update({0x083C: "hidden", 0x2A53: "struck_twice", 0x080A: "is_object"})
doc_binary._VALUE_SPRMS.update({0x460B: "list", 0x260A: "list_level", 0x2640: "outline", 0x4845: "lift"})

UNSEEN = ("deleted", "hidden", "strikeout", "struck_twice")

_ENCRYPTED, _SECOND_TABLE = 0x100, 0x200
_WORD_97 = 0xC0
_SECTIONS, _MARGINS, _SETTINGS, _PIECES = 6, 11, 31, 33
_MARGIN_TAGS = ("header", "header", "footer", "footer", "header", "footer")  # of even, odd and first pages
_TITLE_PAGE = b"\x0a\x30\x01"
_UNSEEN_IN_SHORT = (0x41, 0x57, 0x5C, 0x73)  # the same four, as a piece of a fast save numbers them


def opened(file: Any) -> Any:
    """The decoded document. Raises InputError where deleted text could not be told from the rest."""
    word = file.openstream("WordDocument").read()
    version, flags = struct.unpack_from("<2xH6xH", word)
    if flags & _ENCRYPTED:
        raise InputError(PASSWORD)
    if version < _WORD_97:
        raise InputError("The file is from Word 95 or earlier. Open it and save it as .docx or PDF.")
    table = file.openstream("1Table" if flags & _SECOND_TABLE else "0Table").read()
    binary = doc_binary.DocBinary(word, table, file.openstream("Data").read() if file.exists("Data") else b"")
    if not binary.valid and not any("limit" in warning for warning in binary.warnings):
        raise InputError(DAMAGED)
    if not binary.valid or any("FKP" in warning for warning in binary.warnings) or _has_late_changes(binary):
        raise InputError(
            "The document may hold tracked deletions or struck text that cannot be left out in this old format. "
            "Open it and save it as .docx."
        )
    return binary


def ranges(binary: Any, index: int, record_bytes: int) -> list[tuple[int, int, bytes]]:
    """The start, end and record of each entry in one of the file's lists of positions."""
    listed = binary.blob(index)
    count = max(0, len(listed) - 4) // (4 + record_bytes)
    positions = struct.unpack_from(f"<{count + 1}I", listed) if count else ()
    records = listed[4 * (count + 1) :]
    return [
        (start, end, records[at * record_bytes : (at + 1) * record_bytes])
        for at, (start, end) in enumerate(pairwise(positions))
    ]


def margins(binary: Any) -> list[tuple[str, int, int]]:
    """The page headers and footers that some page shows. Word keeps those that were switched off, too."""
    has_facing_pages = bool(binary.blob(_SETTINGS)[:1] and binary.blob(_SETTINGS)[0] & 1)
    stretches, found = ranges(binary, _MARGINS, 0)[6:], []  # the first six part the notes from the text
    for number, (_, _, section) in enumerate(ranges(binary, _SECTIONS, 12)):
        at = int.from_bytes(section[2:6], "little")
        size = int.from_bytes(binary.word[at : at + 2], "little")
        has_title_page = _TITLE_PAGE in binary.word[at + 2 : at + 2 + size]
        shown = (has_facing_pages, True, has_facing_pages, True, has_title_page, has_title_page)
        own = zip(_MARGIN_TAGS, stretches[6 * number : 6 * number + 6], shown, strict=False)
        found += [(tag, start, end) for tag, (start, end, _), is_shown in own if is_shown]
    return found


def cell_shapes(row: dict[str, Any]) -> list[CellShape]:
    definition = row.get("table_def", b"\0\0\0")
    count = definition[0]
    edges = struct.unpack_from(f"<{count + 1}h", definition, 1)
    flags = [int.from_bytes(definition[3 + 2 * count + 20 * at :][:2], "little") for at in range(count)]
    vertical = {at: flag >> 5 & 3 for at, flag in enumerate(flags)}
    vertical |= {change[0]: change[1] for change in row.get("vert_merge", [])}
    return [
        CellShape(left, right, joins_above=vertical[at] == 1, joins_left=flags[at] & 3 == 2)
        for at, (left, right) in enumerate(pairwise(edges))
    ]


def form_value(binary: Any, location: int) -> str:
    """What a check box or a drop-down list shows. A text field has its value in the text."""
    record = binary.data[location + 0x44 : location + 0x44 + 65_536]
    if not record.startswith(b"\xff\xff\xff\xff"):
        return ""
    (bits,) = struct.unpack_from("<H", record, 4)
    kind, chosen = bits & 3, bits >> 2 & 31
    if not kind:
        return ""
    at = read_string(record, 10)[1] + 2  # past the field's name
    chosen = struct.unpack_from("<H", record, at)[0] if chosen == 25 else chosen  # 25 stands for "not set"
    if kind == 1:
        return symbols.CHECKED if chosen else symbols.UNCHECKED
    at += 2
    for _ in range(5):  # its format, help texts and macros
        at = read_string(record, at)[1] + 2
    count, choice = struct.unpack_from("<H", record, at + 2)[0], ""
    at += 6
    for _ in range(chosen + 1 if chosen < count else 0):
        choice, at = read_string(record, at)
    return choice


def read_string(record: bytes, at: int) -> tuple[str, int]:
    """One that opens with its length, and where it ends."""
    end = at + 2 + 2 * struct.unpack_from("<H", record, at)[0]
    return record[at + 2 : end].decode("utf-16-le", "replace"), end


def _has_late_changes(binary: Any) -> bool:
    """A fast save notes changes beside the pieces of the text, where the decoder does not look."""
    pieces, at, changes = binary.blob(_PIECES), 0, []
    while pieces[at] == 1:
        (size,) = struct.unpack_from("<H", pieces, at + 1)
        changes.append(doc_binary.decode_grpprl(pieces[at + 3 : at + 3 + size]))
        at += 3 + size
    count = len(binary.pieces)
    modifiers = {each for (each,) in struct.iter_unpack("<6xH", pieces[at + 9 + 4 * count :][: 8 * count])}
    return any(
        any(map(changes[each >> 1].get, UNSEEN))
        if each & 1
        else each >> 1 & 0x7F in _UNSEEN_IN_SHORT and each >> 8
        for each in modifiers
    )
