"""The fields: sources, claims or a draft, and options."""

from pathlib import Path

import streamlit as st

from xval.core.checks import Author
from xval.core.translation import language, say
from xval.ui import checker_picker, visits
from xval.ui.check_form import rich_paste
from xval.ui.check_form.contents import CLAIMS, DRAFT, add_pasted_text, pasted_keys
from xval.ui.check_form.state import Base
from xval.ui.choices import relabel
from xval.ui.files import held_files
from xval.workflows.upkeep import library
from xval.workflows.workspace import Workspace

_FOCUS = Path(__file__).with_name("first_field.js").read_text(encoding="utf-8")


def inputs(workspace: Workspace, base: Base | None) -> None:
    """What is typed in them survives errors and visits to other pages."""
    relabel("mode", "picked", "checkers", "author")
    left, right = st.container(key="check_form").columns(2, gap="medium")
    with left:
        _sources(workspace, base)
    with right:
        _what_to_check(base)
        with st.container(horizontal=True, vertical_alignment="center"):
            _options(base)
    rich_paste.listen()
    focus = _FOCUS.replace("FIELD", ":is(.st-key-draft, .st-key-claims) textarea" if base else "textarea")
    with st.container(key="form_scripts"):
        st.html(f"<script>{visits.browser_cookie_script()}{focus}</script>", unsafe_allow_javascript=True)


def _sources(workspace: Workspace, base: Base | None) -> None:
    keys = pasted_keys()
    for number, key in enumerate(keys, 1):
        st.text_area(
            say("Source text {number}", number=number) if number > 1 else say("Source"),
            key=key,
            height=228 if len(keys) == 1 else 106,
            placeholder=say("Paste the source's text here, or web addresses, one a line"),
            persist_state="session",
        )
    held_files.uploader(say("Source files"), "source_files", several=True)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(say("Paste another text"), key="paste_another", type="tertiary", on_click=add_pasted_text)
        if names := _stored_source_names(workspace, base):
            st.multiselect(
                say("Stored sources"),
                names,
                format_func=names.__getitem__,
                key="picked",
                persist_state="session",
                placeholder=say("Use a stored source again"),
                label_visibility="collapsed",
            )


def _what_to_check(base: Base | None) -> None:
    names = {CLAIMS: say("Claims"), DRAFT: say("Draft")}
    mode = st.radio(
        say("What to check"),
        names,
        format_func=names.__getitem__,
        key="mode",
        disabled=bool(base),
        horizontal=True,
        label_visibility="collapsed",
        persist_state="session",
    )
    hint = (
        say("One claim a line")
        if mode == CLAIMS
        else say("Paste the draft here, with its links, or its web address. Every sentence is checked.")
    )
    st.text_area(
        names[mode],
        key=mode.lower(),
        height=172,
        placeholder=hint,
        label_visibility="collapsed",
        persist_state="session",
    )
    held_files.uploader(say("Claims file") if mode == CLAIMS else say("Draft file"), f"{mode.lower()}_file")


def _options(base: Base | None) -> None:
    st.checkbox(
        say("High-risk"),
        key="high_risk",
        disabled=bool(base and base.version.options.high_risk),
        help=say("Nothing is settled until a person has read it."),
        persist_state="session",
    )
    st.checkbox(
        say("Confidential"),
        key="confidential",
        disabled=bool(base and base.version.options.confidential),
        help=say(
            "Covers the text and the sources that you bring. None of it leaves this computer, now or later."
        ),
        persist_state="session",
    )
    with st.popover(say("More options")):
        st.text_area(
            say("Names and terms to mask"),
            key="mask_terms",
            height=80,
            help=say("Separated by commas."),
            persist_state="session",
        )
        checker_picker.show("checkers")
        st.selectbox(
            say("Who wrote the draft"),
            list(Author),
            format_func=lambda author: author.words,
            key="author",
            persist_state="session",
        )


def _stored_source_names(workspace: Workspace, base: Base | None) -> dict[str, str]:
    """The browser sends a choice back by its name, so each source keeps one name of its own until the form is reset."""
    names = {source.hash: source.in_words for source in library.stored_sources(workspace)}
    for source in base.content.sources if base else []:
        names.setdefault(source.hash, source.label)
    for hash in st.session_state.get("picked", []):
        names.setdefault(hash, say("Source {hash}", hash=hash[:8]))
    shown: dict[str, str] = st.session_state.setdefault("source_names", {}).setdefault(language(), {})
    for hash, name in names.items():
        if hash not in shown:
            shown[hash] = f"{name} {hash[:8]}" if name in shown.values() else name
    return {hash: shown[hash] for hash in names}
