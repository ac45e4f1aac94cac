"""Checks as rows of a list, and the dialog that changes a check's title, writer, checker and due date."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

import streamlit as st

from xval.core.clock import readable
from xval.core.markup import escape
from xval.core.progress import Summary
from xval.ui import session, text
from xval.workflows.reviewing import overview
from xval.workflows.reviewing.overview import DETAIL_CHARACTERS, Details, Row

_STYLES = Path(__file__).with_name("check_list.css").read_text(encoding="utf-8")


def badge(summary: Summary) -> str:
    return f'<span class="xval-state {summary.tone}">{summary.in_words}</span>'


def show(rows: Sequence[Row]) -> None:
    headings = "".join(f"<span>{name}</span>" for name in ("Title", "State", "Writer", "Checker", "Due"))
    st.html(f'<style>{_STYLES}</style><div class="xval-check headings">{headings}</div>')
    for row in rows:
        with st.container(horizontal=True, vertical_alignment="center", key=f"check-{row.check_id}"):
            st.html(_cells(row))
            st.page_link("pages/check.py", label="Open", query_params={"run": str(row.version_id)})
            st.page_link(
                "pages/drafts.py", label=f"Versions ({row.number})", query_params={"draft": str(row.check_id)}
            )
            if st.button("Details", key=f"details-{row.check_id}", type="tertiary"):
                edit_details(row.check_id, row.details)


@st.dialog("Title, writer, checker and due date")
def edit_details(check_id: int, shown: Details) -> None:
    people = list(dict.fromkeys(filter(None, [shown.checker, *overview.colleagues(session.workspace())])))
    with st.form("details", border=False):
        title = st.text_input("Title", shown.title, DETAIL_CHARACTERS)
        writer = st.text_input("Writer", shown.writer, DETAIL_CHARACTERS)
        checker = st.selectbox(
            "Checker",
            people,
            0 if shown.checker else None,
            accept_new_options=True,
            placeholder="Choose or type a name",
        )
        due = st.date_input("Due", date.fromisoformat(shown.due) if shown.due else None, format="YYYY-MM-DD")
        undated = bool(shown.due) and st.checkbox("No due date")
        if st.form_submit_button("Save", type="primary"):
            with text.errors_shown():
                given = Details(title, writer, checker or "", due.isoformat() if due and not undated else "")
                overview.describe(session.workspace(), check_id, shown, given)
                st.rerun()


def _cells(row: Row) -> str:
    details, summary = row.details, row.summary
    assert summary
    kind = "Draft" if row.is_draft else "List of claims"
    about = " · ".join([kind, *(["confidential"] if row.confidential else []), readable(row.created_at)])
    is_late = details.due and details.due < date.today().isoformat() and not summary.signed_off
    cells = [
        f"<b>{escape(details.title)}</b><small>{about}</small>",
        f"{badge(summary)}<small>{summary.counts_in_words}</small>",
        escape(details.writer),
        escape(details.checker),
        f"<b>{details.due}</b><small>overdue</small>" if is_late else details.due,
    ]
    return f'<div class="xval-check">{"".join(f"<span>{cell}</span>" for cell in cells)}</div>'
