"""The list of what the draft cites, and of the sources that are addresses."""

import streamlit as st

from xval.core.citing.citations import Cite, matched
from xval.core.source import Source
from xval.core.translation import say, say_time
from xval.ui import text
from xval.ui.check_form import pages, supplying
from xval.ui.check_form.details import described
from xval.workflows.checking.submission import Submission
from xval.workflows.fetching import links
from xval.workflows.workspace import Workspace

_ROWS = 300


def show(workspace: Workspace, given: Submission) -> None:
    outcomes = pages.kept().outcomes
    whole = links.with_outcomes(given, outcomes)
    known = {key: got.hash if isinstance(got, Source) else got for key, got in outcomes.items()}
    cited, typed = links.citations_of(whole), matched(links.source_addresses(given), whole.sources, known)
    rows = {cite.key: cite for cite in (*cited, *typed)}
    if not rows:
        return
    failed = [cite for cite in rows.values() if cite.unavailable]
    unread_first = sorted(rows.values(), key=lambda cite: (not cite.unavailable, cite.source is not None))
    with st.expander(_counted(cited, typed, len(failed)), expanded=bool(failed)):
        listing, beside = st.columns([3, 2], gap="medium")
        with listing.container(key="citations"):
            text.table(
                [say("Citation"), say("Source")], ([c.label, _state(c, whole)] for c in unread_first[:_ROWS])
            )
        with beside:
            # With each page that fails or is supplied, the choice moves to the first that is still unavailable.
            labels = {cite.label: cite for cite in unread_first}
            chosen = labels[st.selectbox(say("Look at, or supply"), labels, key=f"citation-{len(failed)}")]
            supplying.offer(workspace, given, chosen, failed)
        page = outcomes.get(chosen.key)
        if isinstance(page, Source) and all(page.hash != listed.hash for listed in given.sources):
            pages.kept().described[page.hash] = described(page, f"page-{page.hash}")


def _counted(cited: list[Cite], typed: list[Cite], failed: int) -> str:
    supplied, read = (sum(cite.source is not None for cite in cites) for cites in (cited, typed))
    counts = []
    if cited:
        counts.append(say("{cited:,} cited, {supplied:,} supplied", cited=len(cited), supplied=supplied))
    if typed:
        counts.append(say("{read:,} of {total:,} source addresses read", read=read, total=len(typed)))
    if failed:
        counts.append(say("{count:,} unavailable", count=failed))
    return ", ".join(counts)


def _state(cite: Cite, whole: Submission) -> str:
    if cite.unavailable:
        return f"✗ {cite.unavailable.words}"
    if cite.source is None:
        return say("Not fetched yet") if cite.on_the_web else say("No address to fetch. Give a copy.")
    source = whole.sources[cite.source]
    if source.archived_at:
        return say(
            "✓ {name} (archived copy from {time})", name=source.label, time=say_time(source.archived_at)
        )
    if source.fetched_at:
        return say("✓ {name} (fetched {time})", name=source.label, time=say_time(source.fetched_at))
    return f"✓ {source.label}"
