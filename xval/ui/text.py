"""Shows text as text. Streamlit's own messages, captions and labels read Markdown, which corrupts evidence."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

import streamlit as st

from xval.core.errors import XvalError
from xval.core.text import markup
from xval.workflows.threads import error_in_words, log_error

Kind = Literal["info", "success", "warning", "error"]

_STYLES = Path(__file__).with_name("styles.css").read_text(encoding="utf-8")


def load_styles() -> None:
    st.html(f"<style>{_STYLES}</style>")


def notice(message: str, kind: Kind = "info") -> None:
    role = "alert" if kind == "error" else "status"
    st.html(f'<div class="xval-notice {kind}" role="{role}">{markup.escape(message)}</div>')


def minor(message: str) -> None:
    st.html(f'<div class="xval-minor">{markup.escape(message)}</div>')


def passage(words: str) -> None:
    """A long text, exactly as it is, in a box that scrolls."""
    st.html(f'<div class="xval-passage">{markup.escape(words)}</div>')


def table(header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    st.html(markup.table(header, (map(markup.escape, row) for row in rows)))


@contextmanager
def errors_shown() -> Iterator[None]:
    """An error ends the block with a message on the page. It never reaches Streamlit, which would log its text."""
    try:
        yield
    except Exception as error:
        notice(explained(error), "error")


def explained(error: Exception) -> str:
    if not isinstance(error, XvalError):
        log_error(error)
    return error_in_words(error)
