"""The entry point: sign-in, then navigation. As an `st.App`, no page can be reached around it."""

import streamlit as st

from xval.core.settlement import Lane
from xval.ui import access, server, session, text
from xval.workflows.reviewing.desk import lane_sizes


def main() -> None:
    st.set_page_config(page_title="xval", layout="wide")
    text.load_styles()
    with text.errors_shown():
        admitted = access.admit()
        pages = [
            st.Page("pages/check.py", title="Check", default=True),
            st.Page("pages/review.py", title=_review_title() if admitted else "Review"),
            st.Page("pages/drafts.py", title="Drafts"),
            st.Page("pages/ask.py", title="Ask"),
            st.Page("pages/dataset.py", title="Dataset"),
            st.Page("pages/quality.py", title="Quality"),
            st.Page("pages/settings.py", title="Settings"),
        ]
        page = st.navigation(pages, position="top" if admitted else "hidden")
        if admitted:
            access.show_identity()
            page.run()
        else:
            access.show_door()


def _review_title() -> str:
    sizes = lane_sizes(session.workspace())
    for_experts = f" + {sizes[Lane.EXPERT]:,} for experts" if sizes[Lane.EXPERT] else ""
    return f"Review ({sizes[Lane.WAITING]:,}{for_experts})"


app = st.App(
    main,
    secrets=access.sign_in_secrets(),
    lifespan=server.lifespan,
    routes=server.ROUTES,
    middleware=server.MIDDLEWARE,
)
