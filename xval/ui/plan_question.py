"""Asks whether a key is on a paid plan, and on an unpaid one, whether the provider may read this person's texts."""

from collections.abc import Callable, Iterable

import streamlit as st

from xval.checkers.roster import Checker
from xval.core.translation import say, to_say
from xval.ui import session, text
from xval.workflows.plans import Word

_QUESTIONS = {
    None: to_say(
        "Is the {provider} key on a paid plan? On the unpaid one, {company} may read what is sent and train on "
        "it, so nothing is sent until you answer. The key's plan is shown at {console}."
    ),
    Word.SHOWN_UNPAID: to_say(
        "{provider}'s own answer shows that the key is on the unpaid plan. {company} may read what is sent and "
        "train on it, including what was sent before. Nothing more is sent unless you agree."
    ),
    Word.UNPAID: to_say(
        "The {provider} key is on the unpaid plan, so {company} may read your drafts and sources, and train on "
        "them. Nothing is sent unless you agree. For unpublished text, use a paid key."
    ),
}
_PAID_NOW = to_say("The key is on a paid plan now")
_ABOUT_THE_PLAN = {Word.PAID: to_say("Yes, it is paid"), Word.UNPAID: to_say("No, or I am not sure")}
_ON_THE_UNPAID_PLAN = {Word.AGREED: to_say("I agree that {company} may read it"), Word.PAID: _PAID_NOW}


def ask(checkers: Iterable[Checker], then: Callable[[], object] = lambda: None) -> bool:
    """Returns whether there is anything to ask. `then` runs once an answer allows sending."""
    plans = session.workspace().plans
    checker = next((one for one in checkers if one.key and not plans.of(one).is_settled), None)
    if checker is None:
        return False
    provider, word = checker.provider, plans.of(checker).word
    names = {"provider": provider.label, "company": provider.company, "console": provider.console}

    def answer(said: Word) -> None:
        with text.errors_shown():
            session.workspace().plans.say(checker, said)
            if session.workspace().plans.of(checker).is_settled:
                then()

    text.notice(say(_QUESTIONS[word], **names), "warning")
    with st.container(horizontal=True):
        for said, label in (_ON_THE_UNPAID_PLAN if word else _ABOUT_THE_PLAN).items():
            st.button(say(label, **names), on_click=answer, args=[said])
    return True


def show_answer(checker: Checker) -> None:
    """On the Settings page, where an answer can be taken back."""
    if not checker.provider.plan_variable or ask([checker]):
        return
    plans, company = session.workspace().plans, checker.provider.company
    plan = plans.of(checker)
    if plan.is_unpaid:
        text.minor(
            say(
                "The key is on the unpaid plan, and it is agreed that {company} may read what you send.",
                company=company,
            )
        )
    else:
        text.minor(say("The key is on a paid plan."))
    if plan.by_environment:
        return text.minor(
            say("Set by {variable} in the environment.", variable=checker.provider.plan_variable)
        )
    changes = (
        {say("Withdraw my agreement"): Word.WITHDRAWN, say(_PAID_NOW): Word.PAID}
        if plan.is_unpaid
        else {say("The key is not on a paid plan"): Word.UNPAID}
    )
    for label, word in changes.items():
        if st.button(label):
            plans.say(checker, word)
            st.rerun()
