"""What goes back to the writer: the queries as text or as comments in a Word file, and the final text."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from xval.core.markdown.outline import as_it_reads
from xval.core.queries import placing, wording
from xval.core.queries.findings import Queries, queries_on
from xval.core.text.language import language_of
from xval.core.translation import in_language, language, say, spoken
from xval.documents.isolation import by_name, isolated
from xval.store import claims, word_files
from xval.workflows.checking.results import View, show_version
from xval.workflows.workspace import Workspace


class Commented(NamedTuple):
    data: bytes  # a Word file
    unplaced: list[int]  # the numbers of the queries that stand at its top, since it lacks their words


def writers_language(view: View) -> str:
    """That of the claims, if xval speaks it, and else the reader's."""
    return spoken(language_of(" ".join(claim.claim for claim in view.result.claims))) or language()


@contextmanager
def for_the_writer(workspace: Workspace, version_id: int, chosen: str | None) -> Iterator[View]:
    """The version, with all that is said about it in the `chosen` language, or else in the writer's."""
    view = show_version(workspace, version_id)
    with in_language(chosen or writers_language(view)):
        yield show_version(workspace, version_id, earlier=view)  # whose notes are in words already


def queries_of(workspace: Workspace, view: View) -> Queries:
    with workspace.database.read() as db:
        split = {entry.id for entry in claims.entries(db, view.version.id) if entry.split}
    return queries_on(view.states, view.sources, split)


def queries_text(workspace: Workspace, version_id: int, language: str | None = None) -> str:
    with for_the_writer(workspace, version_id, language) as view:
        return wording.as_text(view.version.title, queries_of(workspace, view))


def own_file(workspace: Workspace, view: View, queries: Queries) -> tuple[int, list[int]] | None:
    """If the comments go into the writer's own file: the number of its version, and the queries on words it lacks."""
    with workspace.database.read() as db:
        if not (origin := word_files.origin_of(db, view.version, workspace.person)):
            return None
        entries = claims.entries(db, origin.id)
    remarks = placing.on_draft(queries.asked, origin.draft_text or "", entries).remarks
    return origin.number, [remark.number for remark in remarks if not remark.whole]


def commented(workspace: Workspace, version_id: int, language: str | None = None) -> Commented:
    """The writer's own Word file if the draft came from one, and otherwise a new one."""
    with for_the_writer(workspace, version_id, language) as view:
        return _commented(workspace, view)


def _commented(workspace: Workspace, view: View) -> Commented:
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
    return say(
        "These queries are on words that are not in the Word file's body, so they stand at its top: {numbers}.",
        numbers=", ".join(map(str, numbers)),
    )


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
