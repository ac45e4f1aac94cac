"""A version against the one before, claim by claim."""

from collections import Counter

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
    findings = Counter(change.finding for change in changes if change.finding)
    if findings:
        text.minor("Findings: " + ", ".join(f"{number} {kind}" for kind, number in findings.items()))
    rows = [
        (
            escape(finding.capitalize()),
            differences(before, after) or "<i>not there</i>",
            "<i>unchanged</i>" if before == after else differences(after, before) or "<i>deleted</i>",
        )
        for before, after, finding in changes
    ]
    st.html(table(["Finding", "Before", "Now"], rows))
