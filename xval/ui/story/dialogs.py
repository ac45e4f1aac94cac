"""The dialogs that take a file or a pasted text: a source, a record of a check elsewhere, the next version."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from xval.core.checks import Version
from xval.core.errors import InputError
from xval.core.source import Source
from xval.core.translation import say
from xval.ui import progress, session, text
from xval.ui.desk.sitting import Dialog, Sitting
from xval.ui.drafts import check_list
from xval.ui.files import held_files, uploads
from xval.ui.files.held_files import Upload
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
        st.dialog(say("Add a source"), width="medium")(_add_source)(version, sitting)


def open_next_version(view: View, sitting: Sitting) -> None:
    st.dialog(say("The next version, from a file"), width="medium")(_next_version)(view, sitting)


@text.errors_shown()
def _add_source(version: Version, sitting: Sitting) -> None:
    key = _key(f"source-{version.check_id}", sitting)
    pasted = st.text_area(say("Its text, or web addresses, one a line"), key=key, persist_state="session")
    uploaded = held_files.dialog_uploader(say("Or its files"), "sources", several=True)

    def save(given: list[Source]) -> None:
        workspace, addresses = session.workspace(), links.addresses_in(pasted)
        content = editing.for_editing(workspace, version.id)[1]
        warning = links.exposure(workspace, replace(content, sources=[*content.sources, *given]), addresses)
        if warning and sitting.warned_of != addresses:
            sitting.warned_of = addresses
            return text.notice(f"{warning} " + say("To go on, press the button again."), "warning")
        with progress.bar() as report:
            _close(sitting, editing.add_sources(workspace, version.id, given, report))

    _offer(say("Add and check again"), key, save, Source(pasted), uploaded)


@text.errors_shown()
def _record(asked: Dialog, sitting: Sitting) -> None:
    text.minor(say("It joins the sources, so that a colleague can read what you saw."))
    note = st.text_input(say("Who or what confirmed it"), asked.note)
    key = _key(f"record-{asked.desks[0].case.id}", sitting)
    pasted = st.text_area(
        say("Your notes of the call, the e-mail or the page's text"), key=key, persist_state="session"
    )
    uploaded = held_files.dialog_uploader(say("Or a file"), "record")

    def save(given: list[Source]) -> None:
        links.refuse_addresses(given, say("Paste the page's text, or use Add source."))
        receipt = excusing.check_elsewhere(session.workspace(), asked.desks, asked.how, note, *given)
        if receipt.saved:
            sitting.go(None)
        _close(sitting, receipt, sitting.answered)

    typed = Source(pasted, title=say("Record of a check elsewhere"))
    _offer(say("Save as checked elsewhere"), key, save, typed, uploaded)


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


def _key(name: str, sitting: Sitting) -> str:
    """A click beside a dialog closes it, so its text waits under this key until something is saved."""
    return f"dialog-{name}-{sitting.dialogs_saved}"


def _offer(
    button: str, key: str, save: Callable[[list[Source]], None], pasted: Source, uploaded: list[Upload]
) -> None:
    """The button, what came of pressing it, and beneath them the files as they were read."""
    with st.container(horizontal=True, vertical_alignment="center"):
        pressed = st.button(button, "dialog-save", type="primary")
        secret = st.checkbox(say("Confidential source"), key=f"{key}-secret", persist_state="session")
    messages, read = st.container(), uploads.sources_in(uploaded)
    for file_key, source in read.items():
        with st.expander(say("The text that was read"), expanded=len(read) == 1):
            uploads.preview(source, file_key)
    given = [*([pasted] if pasted.text.strip() else []), *read.values()]
    with messages, text.errors_shown():
        if pressed and not given:
            raise InputError("Nothing was saved. Paste a text, or choose a file.")
        if pressed:
            save([replace(each, confidential=secret or each.confidential) for each in given])


def _close(sitting: Sitting, receipt: Receipt, event_id: str = "") -> None:
    sitting.accept(receipt, event_id)
    sitting.dialogs_saved += receipt.saved
    st.rerun()
