"""Asks whether a key is on a paid plan, and on an unpaid one, whether the provider may read this person's texts."""

from collections.abc import Callable, Iterable

import streamlit as st

from xval.checkers.roster import Checker
from xval.ui import session, text
from xval.workflows.plans import Word


def ask(checkers: Iterable[Checker], then: Callable[[], object] = lambda: None) -> bool:
    """Returns whether there is anything to ask. `then` runs once an answer allows sending."""
    plans = session.workspace().plans
    checker = next((one for one in checkers if one.key and not plans.of(one).is_settled), None)
    if checker is None:
        return False
    name, company, word = checker.provider.label, checker.provider.company, plans.of(checker).word

    def answer(label: str, said: Word) -> None:
        def say() -> None:
            with text.errors_shown():
                session.workspace().plans.say(checker, said)
                if session.workspace().plans.of(checker).is_settled:
                    then()

        st.button(label, on_click=say)

    if word is None:
        question = (
            f"Is the {name} key on a paid plan? On the unpaid one, {company} may read what is sent and train on "
            f"it, so nothing is sent until you answer. The key's plan is shown at {checker.provider.console}."
        )
    elif word == Word.SHOWN_UNPAID:
        question = (
            f"{name}'s own answer shows that the key is on the unpaid plan. {company} may read what is sent and "
            "train on it, including what was sent before. Nothing more is sent unless you agree."
        )
    else:
        question = (
            f"The {name} key is on the unpaid plan, so {company} may read your drafts and sources, and train on "
            "them. Nothing is sent unless you agree. For unpublished text, use a paid key."
        )
    text.notice(question, "warning")
    with st.container(horizontal=True):
        if word is None:
            answer("Yes, it is paid", Word.PAID)
            answer("No, or I am not sure", Word.UNPAID)
        else:
            answer(f"I agree that {company} may read it", Word.AGREED)
            answer("The key is on a paid plan now", Word.PAID)
    return True


def show_answer(checker: Checker) -> None:
    """On the Settings page, where an answer can be taken back."""
    if not checker.provider.plan_variable or ask([checker]):
        return
    plans, company = session.workspace().plans, checker.provider.company
    plan = plans.of(checker)
    if plan.is_unpaid:
        text.minor(f"The key is on the unpaid plan, and it is agreed that {company} may read what you send.")
    else:
        text.minor("The key is on a paid plan.")
    if plan.by_environment:
        return text.minor(f"Set by {checker.provider.plan_variable} in the environment.")
    changes = (
        {"Withdraw my agreement": Word.WITHDRAWN, "The key is on a paid plan now": Word.PAID}
        if plan.is_unpaid
        else {"The key is not on a paid plan": Word.UNPAID}
    )
    for label, word in changes.items():
        if st.button(label):
            plans.say(checker, word)
            st.rerun()
