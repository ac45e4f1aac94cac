"""On the form: what the on-device models have yet to download, and how long that takes."""

from collections.abc import Sequence

import streamlit as st

from xval.checkers.roster import Checker
from xval.core.translation import say
from xval.ui import text
from xval.workflows.checking import warming
from xval.workflows.checking.preparation import Prepared

_LOOK_SECONDS = 1


def show(checkers: Sequence[Checker], prepared: Prepared | None) -> None:
    """Downloading begins once the form could be run, and the run takes it over."""
    warming.warm_up(checkers, [entry.claim.text for entry in prepared.entries] if prepared else [])
    if warming.to_download(checkers):
        st.fragment(_progress, run_every=_LOOK_SECONDS if warming.is_under_way() else None)(checkers)


def _progress(checkers: Sequence[Checker]) -> None:
    if under_way := warming.downloads():
        text.minor(" ".join([*map(str, under_way), say("You can run the check already.")]))
    elif missing := warming.to_download(checkers):
        text.minor("\n".join(map(_what_it_takes, missing)))


def _what_it_takes(checker: Checker) -> str:
    if not (size := checker.local_model.download_mb):
        return say("{model} downloads once, from Hugging Face.", model=checker.model)
    return say(
        "{model} downloads once, from Hugging Face: {size} MB, which takes about {seconds} s at 100 Mbit/s.",
        model=checker.model,
        size=size,
        seconds=round(size * 8 // 100, -1),
    )
