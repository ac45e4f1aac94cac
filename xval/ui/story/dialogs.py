"""The dialogs that take a file or a pasted text: a source, a record of a check elsewhere, the next version."""

from collections.abc import Iterator, Sequence

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from xval.core.errors import InputError
from xval.core.source import Source
from xval.ui import check_list, progress, session, text
from xval.ui.desk.sitting import Dialog, Sitting
from xval.workflows import files
from xval.workflows.fetching import links
from xval.workflows.reviewing import editing, excusing, overview
from xval.workflows.reviewing.steps import Receipt


def open_asked(sitting: Sitting) -> None:
    """The one that the desk's last event asked for, if any."""
    asked, sitting.dialog = sitting.dialog, None
    if not asked or not (version := asked.desks[0].version):
        return
    if asked.name == "details":
        check_list.edit_details(version.check_id, overview.details_of(session.workspace(), version.check_id))
    elif asked.name == "record":
        _record(asked, sitting)
    else:
        _add_source(version.id, sitting)


@st.dialog("Add a source")
@text.errors_shown()
def _add_source(version_id: int, sitting: Sitting) -> None:
    workspace = session.workspace()
    with st.form("source", border=False):
        pasted = st.text_area("Its text, or web addresses, one a line")
        uploaded = st.file_uploader("Or its files", files.SUFFIXES, accept_multiple_files=True)
        if not st.form_submit_button("Add and check again", type="primary"):
            return
    content, addresses = editing.for_editing(workspace, version_id)[1], links.addresses_in(pasted)
    if (warning := links.exposure(workspace, content, addresses)) and sitting.warned_of != addresses:
        sitting.warned_of = addresses
        return text.notice(f"{warning} To go on, press the button again.", "warning")
    given = [each for source in _sources(pasted, uploaded) for each in _with_attachments(source)]
    with progress.bar() as report:
        receipt = editing.add_sources(workspace, version_id, given, report)
    _close(sitting, receipt)


@st.dialog("Your record of the check")
@text.errors_shown()
def _record(asked: Dialog, sitting: Sitting) -> None:
    with st.form("record", border=False):
        text.minor("It joins the sources, so that a colleague can read what you saw.")
        note = st.text_input("Who or what confirmed it", asked.note)
        pasted = st.text_area("Your notes of the call, the e-mail or the page's text")
        uploaded = st.file_uploader("Or a file", files.SUFFIXES)
        if not st.form_submit_button("Save as checked elsewhere", type="primary"):
            return
    record, *more = _sources(pasted, [uploaded] if uploaded else [], "Record of a check elsewhere")
    if more:
        raise InputError("Nothing was saved. Give a text or a file, and not both.")
    links.refuse_addresses([record], "Paste the page's text, or use Add source.")
    receipt = excusing.check_elsewhere(session.workspace(), asked.desks, asked.how, note, record)
    _close(sitting, receipt, sitting.answered)


@st.dialog("The next version, from a file")
@text.errors_shown()
def next_version(version_id: int, sitting: Sitting) -> None:
    text.minor("The sources stay, and so do the decisions on all that has not changed.")
    if file := st.file_uploader("The new text", files.SUFFIXES):
        with progress.bar() as report:
            receipt = editing.replace_text(
                session.workspace(), version_id, file.name, file.getvalue(), report
            )
        sitting.go(None)
        _close(sitting, receipt)


def _sources(pasted: str, uploaded: Sequence[UploadedFile], title: str = "") -> list[Source]:
    given = [Source(pasted, title=title)] if pasted.strip() else []
    with progress.bar() as report:
        given += [files.read_bytes(file.name, file.getvalue(), None, report) for file in uploaded]
    if not given:
        raise InputError("Nothing was saved. Paste a text, or choose a file.")
    return given


def _with_attachments(source: Source) -> Iterator[Source]:
    yield source
    for attachment in source.attachments:
        yield from _with_attachments(attachment)


def _close(sitting: Sitting, receipt: Receipt, event_id: str = "") -> None:
    sitting.accept(receipt, event_id)
    st.rerun()
