"""The dialogs that take a file or a pasted text: a source, a record of a check elsewhere, the next version."""

from dataclasses import replace

import streamlit as st

from xval.core.errors import InputError
from xval.core.source import Source
from xval.core.translation import say
from xval.ui import check_list, held_files, progress, session, text, uploads
from xval.ui.desk.sitting import Dialog, Sitting
from xval.ui.held_files import Upload
from xval.workflows.checking.results import View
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
        st.dialog(say("Your record of the check"), width="medium")(_record)(asked, sitting)
    else:
        st.dialog(say("Add a source"), width="medium")(_add_source)(version.id, sitting)


def open_next_version(view: View, sitting: Sitting) -> None:
    st.dialog(say("The next version, from a file"), width="medium")(_next_version)(view, sitting)


@text.errors_shown()
def _add_source(version_id: int, sitting: Sitting) -> None:
    pasted = st.text_area(say("Its text, or web addresses, one a line"), key="dialog-source")
    uploaded = held_files.dialog_uploader(say("Or its files"), "sources", several=True)
    given = _sources(say("Add and check again"), Source(pasted), uploaded)
    if not given:
        return
    workspace = session.workspace()
    content = editing.for_editing(workspace, version_id)[1]
    content, addresses = replace(content, sources=[*content.sources, *given]), links.addresses_in(pasted)
    if (warning := links.exposure(workspace, content, addresses)) and sitting.warned_of != addresses:
        sitting.warned_of = addresses
        return text.notice(f"{warning} " + say("To go on, press the button again."), "warning")
    with progress.bar() as report:
        receipt = editing.add_sources(workspace, version_id, given, report)
    _close(sitting, receipt)


@text.errors_shown()
def _record(asked: Dialog, sitting: Sitting) -> None:
    text.minor(say("It joins the sources, so that a colleague can read what you saw."))
    note = st.text_input(say("Who or what confirmed it"), asked.note, key="dialog-note")
    pasted = st.text_area(say("Your notes of the call, the e-mail or the page's text"), key="dialog-record")
    uploaded = held_files.dialog_uploader(say("Or a file"), "record")
    # The title is written into the source, and so is data.
    given = _sources(
        say("Save as checked elsewhere"), Source(pasted, title="Record of a check elsewhere"), uploaded
    )
    if not given:
        return
    if pasted.strip() and uploaded:
        raise InputError("Nothing was saved. Give a text or a file, and not both.")
    links.refuse_addresses(given[:1], say("Paste the page's text, or use Add source."))
    receipt = excusing.check_elsewhere(session.workspace(), asked.desks, asked.how, note, *given)
    _close(sitting, receipt, sitting.answered)


@text.errors_shown()
def _next_version(view: View, sitting: Sitting) -> None:
    text.minor(say("The sources stay, and so do the decisions on all that has not changed."))
    uploaded = held_files.dialog_uploader(say("The new text"), "version")
    row = st.container(horizontal=True, vertical_alignment="bottom")
    pressed = row.button(say("Check this version"), "dialog-save", type="primary", disabled=not uploaded)
    if not uploaded:
        return
    messages, file = st.container(), uploaded[0]
    new = uploads.claims_in(file, row) if view.version.draft_text is None else uploads.draft_in(file)
    if pressed:
        with messages, text.errors_shown():
            receipt = editing.replace_text(session.workspace(), view.version.id, new)
            sitting.go(None)
            _close(sitting, receipt)


def _sources(button: str, pasted: Source, uploaded: list[Upload]) -> list[Source]:
    """Draws the button, and beneath it the files as they were read. Empty until the button is pressed."""
    with st.container(horizontal=True, vertical_alignment="center"):
        pressed = st.button(button, "dialog-save", type="primary")
        secret = st.checkbox(say("Confidential source"), key="dialog-secret")
    read = uploads.sources_in(uploaded)
    for key, source in read.items():
        with st.expander(
            say("The text that was read"), expanded=len(read) == 1 and not pressed, key=f"read-{key}"
        ):
            uploads.preview(source, key)
    given = [*([pasted] if pasted.text.strip() else []), *read.values()]
    if pressed and not given:
        raise InputError("Nothing was saved. Paste a text, or choose a file.")
    return [replace(each, confidential=secret or each.confidential) for each in given] if pressed else []


def _close(sitting: Sitting, receipt: Receipt, event_id: str = "") -> None:
    sitting.accept(receipt, event_id)
    st.rerun()
