"""Uploads that stay in the form. Streamlit's own uploader forgets its files when its page is left."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from uuid import uuid4

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from xval.core.translation import say
from xval.workflows import files

_IN_DIALOG = "dialog-files-"


@dataclass(frozen=True)
class Upload:
    slot: str  # the uploader that it belongs to
    file_id: str
    name: str
    data: bytes = field(repr=False, compare=False)


@dataclass
class _Held:
    uploads: dict[str, Upload] = field(default_factory=dict)
    shown: dict[str, set[str]] = field(
        default_factory=dict
    )  # by slot, the ids that its uploader lists itself
    # In the uploaders' keys, so that they start empty after a restart and when the form is filled anew.
    generation: str = field(default_factory=lambda: uuid4().hex)


def uploader(label: str, slot: str, *, several: bool = False) -> None:
    """Beneath it stand the files that it no longer lists itself."""
    held = _held()
    key = f"{slot}-{held.generation}"
    st.file_uploader(label, files.SUFFIXES, several, key, on_change=_take, args=[slot, key, several])
    held.shown[slot] = set(_listed(key))
    for upload in of(slot):
        if upload.file_id not in held.shown[slot]:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.text(upload.name, width="stretch")
                st.button(
                    say("Remove"),
                    f"remove-{upload.file_id}",
                    type="tertiary",
                    on_click=_remove,
                    args=[upload.file_id],
                )


def dialog_uploader(label: str, slot: str, *, several: bool = False) -> list[Upload]:
    """Its files are no part of the form, and leave with the dialog."""
    key = f"{_IN_DIALOG}{slot}"
    st.file_uploader(label, files.SUFFIXES, several, key)
    return [Upload(key, id, file.name, file.getvalue()) for id, file in _listed(key).items()]


def ids() -> set[str]:
    """Of the uploads in the form and in an open dialog."""
    in_dialogs = (key for key in map(str, st.session_state) if key.startswith(_IN_DIALOG))
    return {*_held().uploads, *(id for key in in_dialogs for id in _listed(key))}


def of(slot: str | None = None) -> list[Upload]:
    return [upload for upload in _held().uploads.values() if slot in (None, upload.slot)]


def replace_all(uploads: Iterable[Upload] = ()) -> None:
    st.session_state["held_files"] = _Held({upload.file_id: upload for upload in uploads})


def _remove(file_id: str) -> None:
    _held().uploads.pop(file_id, None)


def _take(slot: str, key: str, several: bool) -> None:
    held, listed = _held(), _listed(key)
    replaced = (
        {upload.file_id for upload in of(slot)} if listed and not several else held.shown.get(slot, set())
    )
    for id in replaced - listed.keys():
        held.uploads.pop(id, None)
    for id, file in listed.items():
        held.uploads.setdefault(id, Upload(slot, id, file.name, file.getvalue()))


def _listed(key: str) -> dict[str, UploadedFile]:
    value = st.session_state.get(key)
    return {
        file.file_id: file
        for file in (value if isinstance(value, list) else [value])
        if isinstance(file, UploadedFile)
    }


def _held() -> _Held:
    held: _Held = st.session_state.setdefault("held_files", _Held())
    return held
