"""Puts a Word document together: its body, and after it its notes, page headers and page footers."""

from itertools import count
from typing import Any

from xval.core.source import LeftOut
from xval.documents.layout import require_short_enough
from xval.documents.readers import trees
from xval.documents.readers.office.package import Part, R, is_on
from xval.documents.readers.word.accepting import accept_changes
from xval.documents.readers.word.body import Body
from xval.documents.readers.word.fields import Fields
from xval.documents.readers.word.numbering import Numbering
from xval.documents.readers.word.styles import Styles, W, value_of


def document_tree(main: Part, with_comments: bool) -> Any:
    require_short_enough(sum(len(text.text or "") for text in main.root.iter(f"{W}t")))
    root, styles = trees.new_tree(), Styles(main.first("styles").root)
    numbering = Numbering(main.first("numbering").root, styles)
    note_parts = {kind: main.first(f"{kind}s") for kind in ("footnote", "endnote", "comment")}
    notes = {
        (kind, note.get(f"{W}id")): note
        for kind, part in note_parts.items()
        for note in accept_changes(part.root)
    }
    marks: dict[tuple[str, str], str] = {}
    referred: list[tuple[str, str]] = []
    numbers = count(1)

    def refer(parent: Any, kind: str, note_id: str) -> None:
        if kind == "comment" and not with_comments:
            trees.leave_out(parent, LeftOut.COMMENTS)
        elif (kind, note_id) in notes:
            if (kind, note_id) not in marks:
                marks[kind, note_id] = "" if kind == "comment" else f"[{next(numbers)}]"
                referred.append((kind, note_id))
            trees.add_note_reference(parent, f"{kind}-{note_id}", marks[kind, note_id])

    def add(parent: Any, part: Part, holder: Any, is_margin: bool = False) -> None:
        Body(part, styles, numbering, refer, Fields(shows_page_numbers=not is_margin)).add_blocks(
            parent, holder
        )

    add(root, main, accept_changes(main.root).find(f"{W}body"))
    for kind, note_id in referred:  # grows where a note has a comment
        add(
            trees.add_note(root, f"{kind}-{note_id}", marks[kind, note_id]),
            note_parts[kind],
            notes[kind, note_id],
        )
    for tag, part in _margins(main):
        add(trees.add(root, tag), part, accept_changes(part.root), is_margin=True)
    trees.drop_repeated_margins(root)
    return root


def _margins(main: Part) -> list[tuple[str, Part]]:
    """The headers and footers that some page shows. Word keeps those that were switched off, too."""
    sections = list(main.root.iter(f"{W}sectPr"))
    shown = {
        "default": True,
        "first": any(is_on(value_of(section, "titlePg")) for section in sections),
        "even": is_on(value_of(main.first("settings").root, "evenAndOddHeaders")),
    }
    return [
        (tag, main.linked(reference.get(f"{R}id")))
        for tag in ("header", "footer")
        for section in sections
        for reference in section.iterchildren(f"{W}{tag}Reference")
        if shown.get(reference.get(f"{W}type", "default"))
    ]
