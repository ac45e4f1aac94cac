"""A version of a draft against the one before, sentence by sentence."""

import streamlit as st

from xval.core.markup import differences, escape, table
from xval.core.result import Result
from xval.core.runs import Run
from xval.ui import text
from xval.workflows.reviewing import drafts
from xval.workflows.workspace import Workspace


def show(workspace: Workspace, run: Run, result: Result) -> None:
    changes = drafts.changes(workspace, run, result)
    if not changes:
        text.minor("No sentence changed, and there are no findings.")
        return
    findings = [change.finding for change in changes]
    text.minor(
        "Findings: " + ", ".join(f"{findings.count(kind)} {kind}" for kind in ("fixed", "still open", "new"))
    )
    rows = [
        (
            escape(finding.capitalize()),
            differences(before, after) or "<i>not there</i>",
            "<i>unchanged</i>" if before == after else differences(after, before) or "<i>deleted</i>",
        )
        for before, after, finding in changes
    ]
    st.html(table(["Finding", "Before", "Now"], rows))
