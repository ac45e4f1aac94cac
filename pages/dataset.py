from functools import partial

import streamlit as st

from xval.core.translation import say, say_as, say_count
from xval.ui import session, text
from xval.ui.dataset import correcting, filters, tables
from xval.ui.files import downloads
from xval.workflows.dataset import exporting, importing

PER_PAGE = 25
FORMATS = {"CSV": ".csv", "JSONL": ".jsonl", "Parquet": ".parquet"}

workspace = session.workspace()

top = st.container(horizontal=True, vertical_alignment="center")
top.header(say("Golden dataset"))
with (
    top.popover(say_as("button", "Import"), key="importing"),
    st.form("import", border=False, clear_on_submit=True),
):
    kinds = ["csv", "tsv", "txt", "xlsx", "xls", "ods", "jsonl", "parquet"]
    upload = st.file_uploader(say("A file with source, claim and label"), kinds, key="import-file")
    if st.form_submit_button(say("Import these cases"), key="import-cases"):
        with text.errors_shown(), st.spinner(say("Importing…")):
            if upload:
                text.notice(str(importing.import_bytes(workspace, upload.name, upload.getvalue())), "success")
            else:
                text.notice(say("Choose a file first."), "warning")

wanted = filters.show()
correcting.show_receipt()

balance = exporting.balance(workspace, wanted)
total = sum(cases for *_, cases in balance)
if not total:
    text.notice(say("No labelled case matches. Decide claims on the Check or Review page, or import a file."))
    st.stop()

with top:
    for name, suffix in FORMATS.items():
        lines = partial(exporting.export_lines, workspace, wanted, suffix)
        downloads.offer(say("Download {format}", format=name), f"xval-dataset{suffix}", lines)

tables.balance(balance)

with st.container(horizontal=True, vertical_alignment="center"):
    text.minor(
        say_count(
            "{count:,} labelled case. Downloads hold all that match the filters.",
            "{count:,} labelled cases, the latest decision first. Downloads hold all that match the filters.",
            total,
        )
    )
    page = filters.page(-(-total // PER_PAGE))

if case_id := tables.cases(exporting.browse(workspace, wanted, (page - 1) * PER_PAGE, PER_PAGE)):
    correcting.open_dialog(case_id)
