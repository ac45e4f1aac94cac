"""A progress bar for work that the page waits for."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from xval.core.notices import Notice, Progress


@contextmanager
def bar() -> Iterator[Progress]:
    """It follows notices with `done` and `total`, and leaves the page with the block."""
    place = st.empty()

    def show(notice: Notice) -> None:
        done, total = int(notice.values.get("done", 0)), int(notice.values.get("total", 0))
        place.progress(done / total if total else 0.0, str(notice))

    yield show
    place.empty()
