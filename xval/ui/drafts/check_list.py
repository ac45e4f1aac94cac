"""Checks as rows of a list, and the dialog that changes a check's title, writer, checker and due date."""

from collections.abc import Sequence
from datetime import date, datetime
from pathlib import Path

import streamlit as st

from xval.core.history.progress import Summary
from xval.core.text import markup
from xval.core.text.markup import escape
from xval.core.translation import (
    reader,
    say,
    say_as,
    say_date,
    say_time,
)
from xval.ui import naming, session, text
from xval.workflows.reviewing import overview
from xval.workflows.reviewing.overview import DETAIL_CHARACTERS, Details, Row

_STYLES = Path(__file__).with_name("check_list.css").read_text(encoding="utf-8")


def badge(summary: Summary) -> str:
    return markup.badge(summary.tone, summary.in_words)


def show(rows: Sequence[Row]) -> None:
    names = say("Title"), say("State"), say("Writer"), say_as("person", "Checker"), say("Due")
    headings = "".join(f"<span>{escape(name)}</span>" for name in names)
    st.html(f'<style>{_STYLES}</style><div class="xval-check headings">{headings}</div>')
    for row in rows:
        with st.container(horizontal=True, vertical_alignment="center", key=f"check-{row.check_id}"):
            st.html(_cells(row))
            st.page_link(
                "pages/check.py", label=say_as("button", "Open"), query_params={"run": str(row.version_id)}
            )
            st.page_link(
                "pages/drafts.py",
                label=say("Versions ({count})", count=row.number),
                query_params={"draft": str(row.check_id)},
            )
            if st.button(say("Details"), key=f"details-{row.check_id}", type="tertiary"):
                edit_details(row.check_id, row.details)


def edit_details(check_id: int, shown: Details) -> None:
    st.dialog(say("Title, writer, checker and due date"))(_details_form)(check_id, shown)


@text.errors_shown()
def _details_form(check_id: int, shown: Details) -> None:
    people = list(dict.fromkeys(filter(None, [shown.checker, *overview.colleagues(session.workspace())])))
    with st.form("details", border=False):
        title = st.text_input(say("Title"), shown.title, DETAIL_CHARACTERS)
        writer = st.text_input(say("Writer"), shown.writer, DETAIL_CHARACTERS)
        checker = st.selectbox(
            say_as("person", "Checker"),
            people,
            0 if shown.checker else None,
            accept_new_options=True,
            placeholder=say("Choose or type a name"),
        )
        due = st.date_input(
            say("Due"), date.fromisoformat(shown.due) if shown.due else None, format="YYYY-MM-DD"
        )
        undated = bool(shown.due) and st.checkbox(say("No due date"))
        naming.ask_in_form()
        if st.form_submit_button(say("Save"), type="primary"):
            given = Details(title, writer, checker or "", due.isoformat() if due and not undated else "")
            overview.describe(session.workspace(), check_id, shown, given)
            st.rerun()


def _cells(row: Row) -> str:
    details, summary = row.details, row.summary
    assert summary
    kind = say("Draft") if row.is_draft else say("List of claims")
    about = " · ".join([kind, *([say("confidential")] if row.confidential else []), say_time(row.created_at)])
    due = details.due and escape(say_date(date.fromisoformat(details.due)))
    if due and details.due < datetime.now(reader().zone).date().isoformat() and not summary.signed_off:
        late = escape(say("overdue"))
        due = f"<b>{due}</b><small>{late}</small>"
    cells = [
        f"<b>{escape(details.title)}</b><small>{escape(about)}</small>",
        f"{badge(summary)}<small>{escape(summary.counts_in_words)}</small>",
        escape(details.writer),
        escape(details.checker),
        due,
    ]
    return f'<div class="xval-check">{"".join(f"<span>{cell}</span>" for cell in cells)}</div>'
