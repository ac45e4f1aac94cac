"""The form on the Check page: sources, claims or a draft, and options."""

from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from xval.core.runs import Author, Run, RunOptions
from xval.core.source import Source
from xval.settings import listed
from xval.ui import text
from xval.workflows import files
from xval.workflows.checking import examples
from xval.workflows.checking.submission import Submission
from xval.workflows.upkeep import library
from xval.workflows.workspace import Workspace

CLAIMS, DRAFT = "Claims", "Draft"
_DETAILS = {"title": "Title", "publisher": "Publisher", "date": "Date", "url": "URL"}
_PREVIEW_CHARACTERS = 20_000


def start_from(run: Run) -> None:
    """Fill the form for the next version of a draft."""
    st.session_state.update(mode=DRAFT, draft=run.draft_text, picked=run.source_hashes, source="")
    st.session_state.update(confidential=run.confidential, mask_terms=", ".join(run.options.mask_terms))


def clear() -> None:
    st.session_state.update(source="", claims="", draft="", picked=[])


def start_with_draft(draft: str) -> None:
    st.session_state.update(mode=DRAFT, draft=draft)


def load_example(language: str) -> None:
    st.session_state.update(examples.example(language)._asdict(), picked=[])


def inputs(workspace: Workspace) -> None:
    """The fields. What is typed in them survives errors and visits to other pages."""
    left, right = st.columns(2, gap="medium")
    with left:
        st.text_area(
            "Source", key="source", height=228, placeholder="Paste the source here", persist_state="session"
        )
        st.file_uploader("Source files", files.SUFFIXES, accept_multiple_files=True, key="source_files")
        names = {source.hash: source.in_words for source in library.stored_sources(workspace)}
        for hash in st.session_state.get("picked", []):
            names.setdefault(hash, f"Source {hash[:8]}")
        if names:
            st.multiselect(
                "Stored sources",
                names,
                format_func=names.__getitem__,
                key="picked",
                persist_state="session",
                placeholder="Use a stored source again",
                label_visibility="collapsed",
            )
    with right:
        st.session_state.setdefault("mode", CLAIMS)
        mode = st.radio(
            "What to check",
            [CLAIMS, DRAFT],
            key="mode",
            horizontal=True,
            label_visibility="collapsed",
            persist_state="session",
        )
        hint = "One claim a line" if mode == CLAIMS else "Paste the draft here. Every sentence is checked."
        st.text_area(
            mode,
            key=mode.lower(),
            height=172,
            placeholder=hint,
            label_visibility="collapsed",
            persist_state="session",
        )
        st.file_uploader(f"{mode} file", [*files.SUFFIXES], key=f"{mode.lower()}_file")
        with st.container(horizontal=True, vertical_alignment="center"):
            st.checkbox(
                "High-risk",
                key="high_risk",
                help="Nothing is settled until a person has read it.",
                persist_state="session",
            )
            st.checkbox(
                "Confidential",
                key="confidential",
                help="Nothing leaves this computer, now or later.",
                persist_state="session",
            )
            with st.popover("More options"):
                st.text_area(
                    "Names and terms to mask",
                    key="mask_terms",
                    height=80,
                    help="Separated by commas.",
                    persist_state="session",
                )
                st.text_input(
                    "Checkers", key="checkers", placeholder="gemini,claude", persist_state="session"
                )
                st.selectbox(
                    "Who wrote the draft",
                    list(Author),
                    format_func=lambda author: author.words,
                    key="author",
                    persist_state="session",
                )


def submission(workspace: Workspace, draft_id: int | None) -> Submission:
    """Reads the fields, and shows each source as it was read."""
    state = st.session_state
    options = RunOptions(
        checkers=state["checkers"],
        high_risk=state["high_risk"],
        mask_terms=listed(state["mask_terms"]),
        author=state["author"] if state["mode"] == DRAFT else Author.PERSON,
    )
    about_upload = st.container()  # a question about the claims goes above the sources
    given = [
        (f"picked-{hash}", library.pick_source(workspace, hash), False) for hash in state.get("picked", [])
    ]
    given += [("pasted", Source(state["source"]), False)] if state["source"].strip() else []
    given += [(file.file_id, _read(file), True) for file in state["source_files"]]
    unique = {source.hash: (key, source, uploaded) for key, source, uploaded in given}
    sources = [_described(number, *item) for number, item in enumerate(unique.values(), 1)]
    if state["confidential"] or any(source.confidential for source in sources):
        workspace.person.require_name()

    upload = state.get(f"{state['mode'].lower()}_file")
    if state["mode"] == CLAIMS:
        with about_upload:
            claims = files.claims_from_text(state["claims"]) + (_claims_in(upload) if upload else [])
        return Submission(
            sources, claims, options=options.model_copy(update={"confidential": state["confidential"]})
        )
    draft = replace(_read(upload) if upload else Source(state["draft"]), confidential=state["confidential"])
    if upload:
        with about_upload.expander(
            "The draft, as it was read. It is checked in place of any pasted one.", expanded=True
        ):
            _preview(draft, "draft")
    return Submission(sources, draft=draft, draft_id=draft_id, options=options)


def _read(file: UploadedFile) -> Source:
    """Each upload is read once, and forgotten when it leaves the form."""
    present = [*st.session_state["source_files"], st.session_state.get("draft_file")]
    kept: dict[str, Source] = st.session_state.get("read", {})
    kept = st.session_state["read"] = {f.file_id: kept[f.file_id] for f in present if f and f.file_id in kept}
    if file.file_id not in kept:
        with st.spinner("Reading the file"):
            kept[file.file_id] = files.read_bytes(file.name, file.getvalue())
    return kept[file.file_id]


@st.cache_data(max_entries=2, scope="session", show_spinner=False)
def _claims_from(name: str, data: bytes, column: str | None) -> list[str]:
    return files.claims_from_file(name, data, column)


def _claims_in(file: UploadedFile) -> list[str]:
    try:
        claims = _claims_from(file.name, file.getvalue(), None)
    except files.AmbiguousColumnError as error:
        if not (column := st.selectbox("Which column holds the claims?", error.columns, index=None)):
            raise
        claims = _claims_from(file.name, file.getvalue(), column)
    with st.expander(f"{len(claims):,} claims were read from the file", expanded=True):
        text.passage("\n".join(claims[:200]))
    return claims


def _described(number: int, key: str, source: Source, uploaded: bool) -> Source:
    with st.expander(f"Source {number}: the text that was read, and its details", expanded=uploaded):
        _preview(source, key)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            details: dict[str, Any] = {
                name: st.text_input(
                    label, getattr(source, name), 500, f"{name}-{source.hash}", persist_state="session"
                )
                for name, label in _DETAILS.items()
            }
            official = st.checkbox(
                "Official", source.official, f"official-{source.hash}", persist_state="session"
            )
            # Keyed by the field and not by the text, so that an edit cannot drop the mark.
            secret = st.checkbox(
                "Confidential source",
                source.confidential,
                f"secret-{key}",
                disabled=source.confidential,
                persist_state="session",
            )
    return replace(source, **details, official=official, confidential=secret or source.confidential)


def _preview(source: Source, key: str) -> None:
    text.minor(f"{source.label}, {len(source.text):,} characters")
    if source.unread_pages:
        text.notice(
            f"No text could be read on {source.page_unit} {', '.join(map(str, source.unread_pages))}.",
            "warning",
        )
    parts = -(-len(source.text) // _PREVIEW_CHARACTERS)
    part = st.number_input(f"Part, of {parts}", 1, parts, key=f"part-{key}", width=160) if parts > 1 else 1
    text.passage(source.text[(part - 1) * _PREVIEW_CHARACTERS : part * _PREVIEW_CHARACTERS])
