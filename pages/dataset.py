from functools import partial

import streamlit as st

from xval.core.log import VERDICT_ACTIONS
from xval.core.markup import escape, table
from xval.core.verdicts import Verdict
from xval.ui import downloads, session, text
from xval.workflows.dataset import exporting, importing
from xval.workflows.dataset.record import Record

PER_PAGE = 25

workspace = session.workspace()


def row(case_id: int, record: Record) -> list[str]:
    marks = {
        record.decided_by.replace("_", " "): True,
        "example": record.example,
        "confidential": record.confidential,
    }
    return [
        f'<a href="/review?case={case_id}&list=decided" target="_blank">{escape(record.claim)}</a>',
        f'<span class="xval-state {record.label}">{record.label.words}</span>',
        *map(
            escape,
            [record.evidence[:160], record.reviewer, record.note[:160], ", ".join(filter(marks.get, marks))],
        ),
        record.decided_at[:10],
    ]


top = st.container(horizontal=True, vertical_alignment="center")
top.header("Golden dataset")
with top.popover("Import"), st.form("import", border=False, clear_on_submit=True):
    upload = st.file_uploader("A file with source, claim and label", ["csv", "tsv", "txt", "xlsx", "jsonl"])
    if st.form_submit_button("Import these cases") and upload:
        with text.errors_shown():
            text.notice(str(importing.import_bytes(workspace, upload.name, upload.getvalue())), "success")

with st.container(horizontal=True, vertical_alignment="bottom"):
    wanted = exporting.Selection(
        search=st.text_input("Search claims"),
        label=st.selectbox("Label", list(Verdict), None, lambda verdict: verdict.words, placeholder="Any"),
        decided_by=st.selectbox(
            "Decided by", VERDICT_ACTIONS, None, lambda how: how.replace("_", " "), placeholder="Any"
        ),
        reviewer=st.text_input("Reviewer"),
        evidence_only=st.checkbox("No bulk or examples"),
        with_confidential=st.checkbox("With confidential"),
    )

total = exporting.count(workspace, wanted)
if not total:
    text.notice("No labelled case matches. Decide claims on the Check or Review page, or import a file.")
    st.stop()

with top:
    for suffix in (".csv", ".jsonl"):
        lines = partial(exporting.export_lines, workspace, wanted, suffix)
        downloads.offer(f"Download {suffix[1:].upper()}", f"xval-dataset{suffix}", lines)

with st.container(horizontal=True, vertical_alignment="center"):
    text.minor(f"{total:,} labelled cases, the newest first. Downloads hold all that match the filters.")
    page = st.pagination(-(-total // PER_PAGE)) if total > PER_PAGE else 1

records = exporting.browse(workspace, wanted, (page - 1) * PER_PAGE, PER_PAGE)
header = ["Claim", "Label", "Evidence", "Reviewer", "Note", "How", "When"]
st.html(table(header, (row(*record) for record in records)))
