"""The entry point: sign-in, then navigation. As an `st.App`, no page can be reached around it."""

import streamlit as st

from xval.ui import access, server, session, text


def main() -> None:
    st.set_page_config(page_title="xval", layout="wide")
    text.load_styles()
    with text.errors_shown():
        admitted = access.admit()
        pages = [
            st.Page("pages/check.py", title="Check", default=True),
            st.Page("pages/review.py", title=session.review_title() if admitted else "Review"),
            st.Page("pages/for_you.py", title=session.for_you_title() if admitted else "For you"),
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


app = st.App(
    main,
    secrets=access.sign_in_secrets(),
    lifespan=server.lifespan,
    routes=server.ROUTES,
    middleware=server.MIDDLEWARE,
)
