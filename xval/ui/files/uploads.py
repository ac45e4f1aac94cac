"""Uploaded files, and what was read from them."""

from collections.abc import Iterator, Sequence
from typing import TypeVar, cast

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from xval.core.errors import InputError
from xval.core.reading_notes import reading_notes
from xval.core.source import Source
from xval.core.translation import say
from xval.ui import text
from xval.ui.files import upload_readings
from xval.ui.files.held_files import Upload
from xval.ui.files.upload_readings import Reader
from xval.workflows import files

_PREVIEW_CHARACTERS = 20_000
_PREVIEW_CLAIMS = 200
_ATTACHED = "/"  # between an e-mail's key and the number of its attachment

_T = TypeVar("_T")


def sources_in(uploaded: list[Upload]) -> dict[str, Source]:
    """Each file and each attachment, under a key for its widgets. One InputError names all that are unreadable."""
    sources: dict[str, Source] = {}
    refusals = []
    for file in uploaded:
        try:
            sources.update(_with_attachments(file.file_id, _read(file, files.read_bytes)))
        except InputError as error:
            refusals.append(error)
    if refusals:
        raise files.all_of(refusals)
    return sources


def draft_in(file: Upload) -> Source:
    """Shows the draft as it was read."""
    draft = _read(file, files.read_draft)
    if draft.recognised:
        warning = say(
            "This draft was recognised in a picture, so its words and digits may be wrong. "
            "Compare it with the original, or use the file that it was made from."
        )
        text.notice(warning, "warning")
    with st.expander(
        say("The draft, as it was read. It is checked in place of any pasted one."), expanded=True
    ):
        preview(draft, file.file_id)
    return draft


def claims_in(file: Upload, beside_run: DeltaGenerator) -> list[str]:
    """Shows the claims, and in `beside_run` the column that they come from."""
    column = _chosen("column", file.file_id)
    try:
        found = _read(
            file, lambda name, data, codec, _: files.claims_from_file(name, data, column, codec), column
        )
    except files.AmbiguousColumnError as error:
        _offer_columns(beside_run, file.file_id, error.columns, None)
        if error.encoding:
            _offer_encodings(file.file_id, error.encoding)
        raise
    if len(found.columns) > 1:
        _offer_columns(beside_run, file.file_id, found.columns, found.column)
    with st.expander(say("Claims read from the file: {count:,}", count=len(found.claims)), expanded=True):
        if found.words:
            text.minor(found.words)
        if found.encoding:
            _offer_encodings(file.file_id, found.encoding)
        text.passage("\n".join(found.claims[:_PREVIEW_CLAIMS]))
    return found.claims


def preview(source: Source, key: str) -> None:
    """Under the key of an upload, the editor can also pick another encoding."""
    text.minor(say("{source}, {count:,} characters", source=source.label, count=len(source.text)))
    if _ATTACHED in key and upload_readings.has(key.partition(_ATTACHED)[0]):
        text.minor(say("Attached to an e-mail above. It is confidential if that e-mail is."))
    for note in reading_notes(source):
        text.notice(note.words, "warning" if note.warns else "info")
    if advice := files.recognition_advice(source):
        text.notice(advice, "warning")
    if source.encoding and upload_readings.has(key):
        _offer_encodings(key, source.encoding)
    parts = -(-len(source.text) // _PREVIEW_CHARACTERS)
    part = (
        st.number_input(say("Part, of {count}", count=parts), 1, parts, key=f"part-{key}", width=160)
        if parts > 1
        else 1
    )
    text.passage(source.text[(part - 1) * _PREVIEW_CHARACTERS : part * _PREVIEW_CHARACTERS])


def _with_attachments(key: str, source: Source) -> Iterator[tuple[str, Source]]:
    yield key, source
    for number, attachment in enumerate(source.attachments):
        yield from _with_attachments(f"{key}{_ATTACHED}{number}", attachment)


def _read(file: Upload, reader: Reader[_T], column: str | None = None) -> _T:
    """Beside a refusal that another encoding may lift, the encodings are offered."""
    encoding = _chosen("encoding", file.file_id)
    try:
        return upload_readings.outcome(file, reader, encoding, column)
    except InputError as error:
        is_about_columns = isinstance(error, files.AmbiguousColumnError)
        if isinstance(error, files.EncodingError) or (encoding and not is_about_columns):
            text.minor(file.name)
            _offer_encodings(file.file_id, encoding)
        raise


def _offer_columns(place: DeltaGenerator, file_id: str, columns: Sequence[str], current: str | None) -> None:
    names = {name: files.column_in_words(name) for name in columns}
    with place:
        _offer("column", file_id, say("Claims are in the column"), names, current)


def _offer_encodings(file_id: str, current: str | None) -> None:
    names = {code: say(name) for code, name in files.ENCODINGS.items()}
    if current:
        names.setdefault(current, current.upper())
    _offer("encoding", file_id, say("Encoding (pick another if the text looks wrong)"), names, current)


def _offer(what: str, file_id: str, label: str, names: dict[str, str], current: str | None) -> None:
    """The choice is kept apart from its widget, which shows what was found until the editor picks."""
    key = f"{what}-{file_id}"

    def keep() -> None:
        st.session_state[f"chosen-{key}"] = st.session_state[key]
        if what == "encoding":  # the headers may now read otherwise
            st.session_state.pop(f"chosen-column-{file_id}", None)

    st.session_state[key] = current
    st.selectbox(
        label,
        names,
        format_func=names.__getitem__,
        key=key,
        on_change=keep,
        placeholder=say("Choose one"),
        width=320,
    )


def _chosen(what: str, file_id: str) -> str | None:
    return cast(str | None, st.session_state.get(f"chosen-{what}-{file_id}"))
