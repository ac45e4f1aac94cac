"""A version against the one before, claim by claim."""

from collections import Counter

import streamlit as st

from xval.core.text.markup import differences, escape, table
from xval.core.translation import say
from xval.ui import text
from xval.workflows.checking.results import View
from xval.workflows.reviewing import versions
from xval.workflows.workspace import Workspace


def show(workspace: Workspace, view: View) -> None:
    changes = versions.changes(workspace, view)
    if not changes:
        text.minor(say("No claim changed, and there are no findings."))
        return
    findings = Counter(change.finding for change in changes if change.finding)
    if findings:
        counts = ", ".join(f"{kind.words} {number:,}" for kind, number in findings.items())
        text.minor(say("Findings: {counts}", counts=counts))
    absent, same, deleted = (
        f"<i>{escape(words)}</i>" for words in (say("not there"), say("unchanged"), say("deleted"))
    )
    rows = [
        (
            escape(finding.words if finding else ""),
            differences(before, after) or absent,
            same if before == after else differences(after, before) or deleted,
        )
        for before, after, finding in changes
    ]
    st.html(table([say("Finding"), say("Before"), say("Now")], rows))
