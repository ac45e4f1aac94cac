"""One source as it was read, with the details that the editor can add."""

from dataclasses import replace
from typing import Any

import streamlit as st

from xval.core.source import Source
from xval.core.translation import say, to_say
from xval.ui.files import uploads

_DETAILS = {
    "title": to_say("Title"),
    "publisher": to_say("Publisher"),
    "date": to_say("Date"),
    "url": to_say("URL"),
}


def described(source: Source, key: str) -> Source:
    uploads.preview(source, key)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        details: dict[str, Any] = {
            name: st.text_input(
                say(label),
                getattr(source, name),
                2_000,
                f"{name}-{source.hash}",
                persist_state="session",
                disabled=name == "url" and bool(source.fetched_at),
            )
            for name, label in _DETAILS.items()
        }
        official = st.checkbox(
            say("Official"), source.official, f"official-{source.hash}", persist_state="session"
        )
        # Keyed by the field and not by the text, so that an edit cannot drop the mark.
        secret = st.checkbox(
            say("Confidential source"),
            source.confidential,
            f"secret-{key}",
            disabled=source.confidential,
            persist_state="session",
        )
    return replace(source, **details, official=official, confidential=secret or source.confidential)
