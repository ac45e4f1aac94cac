"""A version against the one before, claim by claim."""

import streamlit as st

from xval.core.markup import differences, escape, table
from xval.ui import text
from xval.workflows.checking.results import View
from xval.workflows.reviewing import versions
from xval.workflows.workspace import Workspace


def show(workspace: Workspace, view: View) -> None:
    changes = versions.changes(workspace, view)
    if not changes:
        text.minor("No claim changed, and there are no findings.")
        return
    findings = [change.finding for change in changes]
    text.minor(
        "Findings: "
        + ", ".join(
            f"{findings.count(kind)} {kind}"
            for kind in ("fixed", "waived", "checked elsewhere", "still open", "new")
        )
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
