"""The entry point: sign-in, then navigation. As an `st.App`, no page can be reached around it."""

import streamlit as st

from xval.core.errors import InputError
from xval.core.translation import say, say_as
from xval.ui import access, header, server, session, text


def main() -> None:
    st.set_page_config(page_title="xval", layout="wide")
    text.load_styles()
    with text.errors_shown():
        admitted = access.admit()
        pages = [
            st.Page("pages/check.py", title=say_as("page", "Check"), default=True),
            st.Page(
                "pages/review.py", title=session.review_title() if admitted else say_as("page", "Review")
            ),
            st.Page("pages/for_you.py", title=session.for_you_title() if admitted else say("For you")),
            st.Page("pages/drafts.py", title=say_as("page", "Drafts")),
            st.Page("pages/ask.py", title=say_as("page", "Ask")),
            st.Page("pages/dataset.py", title=say_as("page", "Dataset")),
            st.Page("pages/quality.py", title=say_as("page", "Quality")),
            st.Page("pages/settings.py", title=say_as("page", "Settings")),
        ]
        page = st.navigation(pages, position="top" if admitted else "hidden")
        header.show(admitted)
        if admitted:
            _run(page)
        else:
            access.show_door()


def _run(page: st.Page) -> None:
    try:
        page.run()
    except InputError as error:
        text.notice(str(error), "error")
        if st.query_params:  # a link to something that has gone, which the navigation would only open again
            st.page_link(page, icon=":material/arrow_back:")


app = st.App(
    main,
    secrets=access.sign_in_secrets(),
    lifespan=server.lifespan,
    routes=server.ROUTES,
    middleware=server.MIDDLEWARE,
)
