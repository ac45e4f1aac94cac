"""Uploaded files, and what was read from them."""

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from xval.core.reading_notes import reading_notes
from xval.core.source import Source
from xval.ui import text
from xval.workflows import files

_PREVIEW_CHARACTERS = 20_000


def sources_in(uploaded: list[UploadedFile]) -> dict[str, Source]:
    """Each under a key for its widgets."""
    return {file.file_id: read(file) for file in uploaded}


def read(file: UploadedFile) -> Source:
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


def claims_in(file: UploadedFile) -> list[str]:
    try:
        claims = _claims_from(file.name, file.getvalue(), None)
    except files.AmbiguousColumnError as error:
        if not (column := st.selectbox("Which column holds the claims?", error.columns, index=None)):
            raise
        claims = _claims_from(file.name, file.getvalue(), column)
    with st.expander(f"{len(claims):,} claims were read from the file", expanded=True):
        text.passage("\n".join(claims[:200]))
    return claims


def preview(source: Source, key: str) -> None:
    text.minor(f"{source.label}, {len(source.text):,} characters")
    for note in reading_notes(source):
        text.notice(note.words, "warning" if note.warns else "info")
    parts = -(-len(source.text) // _PREVIEW_CHARACTERS)
    part = st.number_input(f"Part, of {parts}", 1, parts, key=f"part-{key}", width=160) if parts > 1 else 1
    text.passage(source.text[(part - 1) * _PREVIEW_CHARACTERS : part * _PREVIEW_CHARACTERS])
