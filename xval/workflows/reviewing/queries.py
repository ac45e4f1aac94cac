"""What goes back to the writer: the queries as text or as comments in a Word file, and the final text."""

from typing import NamedTuple

from xval.core.markdown.outline import as_it_reads
from xval.core.queries import placing, wording
from xval.core.queries.findings import Queries, queries_on
from xval.documents.isolation import by_name, isolated
from xval.store import claims, word_files
from xval.workflows.checking.results import View, show_version
from xval.workflows.workspace import Workspace


class Commented(NamedTuple):
    data: bytes  # a Word file
    unplaced: list[int]  # the numbers of the queries that stand at its top, since it lacks their words


def queries_of(workspace: Workspace, view: View) -> Queries:
    with workspace.database.read() as db:
        split = {entry.id for entry in claims.entries(db, view.version.id) if entry.split}
    return queries_on(view.states, view.sources, split)


def queries_text(workspace: Workspace, version_id: int) -> str:
    view = show_version(workspace, version_id)
    return wording.as_text(view.version.title, queries_of(workspace, view))


def own_file(workspace: Workspace, view: View, queries: Queries) -> tuple[int, list[int]] | None:
    """If the comments go into the writer's own file: the number of its version, and the queries on words it lacks."""
    with workspace.database.read() as db:
        if not (origin := word_files.origin_of(db, view.version, workspace.person)):
            return None
        entries = claims.entries(db, origin.id)
    remarks = placing.on_draft(queries.asked, origin.draft_text or "", entries).remarks
    return origin.number, [remark.number for remark in remarks if not remark.whole]


def commented(workspace: Workspace, version_id: int) -> Commented:
    """The writer's own Word file if the draft came from one, and otherwise a new one."""
    view = show_version(workspace, version_id)
    version, asked = view.version, queries_of(workspace, view).asked
    with workspace.database.read() as db:
        origin = word_files.origin_of(db, version, workspace.person)
        own = origin and word_files.load(db, origin)
        entries = claims.entries(db, (origin or version).id)
    draft = (origin or version).draft_text
    remarks = placing.on_list(asked, entries) if draft is None else placing.on_draft(asked, draft, entries)
    data = own or _new_file(view)
    return Commented(*isolated(by_name, "xval.documents.writers.comments:with_comments", data, remarks))


def unplaced_in_words(numbers: list[int]) -> str:
    listed = ", ".join(map(str, numbers))
    return f"These queries are on words that are not in the Word file's body, so they stand at its top: {listed}."


def final_text(view: View) -> str:
    """As it reads, without markup. A list has one claim a line."""
    if view.version.draft_text is None:
        return "".join(f"{claim.claim}\n" for claim in view.result.claims)
    return as_it_reads(view.version.draft_text)


def final_word_file(workspace: Workspace, version_id: int) -> bytes:
    return _new_file(show_version(workspace, version_id))


def _new_file(view: View) -> bytes:
    from xval.documents.writers import word

    version = view.version
    if version.draft_text is None:
        return word.from_claims(version.title, [claim.claim for claim in view.result.claims])
    return word.from_draft(version.title, version.draft_text)
