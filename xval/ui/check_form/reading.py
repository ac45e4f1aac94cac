"""Reads the fields into a submission, and shows each source and the draft as they were read."""

from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from xval.core.checks import Author, Options
from xval.core.source import Source
from xval.core.translation import say
from xval.settings import listed
from xval.ui.check_form.contents import CLAIMS, DRAFT, pasted_keys
from xval.ui.check_form.details import described
from xval.ui.check_form.state import Base
from xval.ui.files import held_files, uploads
from xval.workflows import files
from xval.workflows.checking.submission import Submission
from xval.workflows.fetching.links import addresses_in
from xval.workflows.upkeep import library
from xval.workflows.workspace import Workspace


def submission(workspace: Workspace, base: Base | None, beside_run: DeltaGenerator) -> Submission:
    """Addresses are still as they were typed."""
    state = st.session_state
    options = Options(
        checkers=state["checkers"],
        high_risk=state["high_risk"],
        confidential=state["confidential"],
        mask_terms=listed(state["mask_terms"]),
        economy=base.version.options.economy if base else None,
        author=state["author"] if state["mode"] == DRAFT else Author.PERSON,
    )
    about_upload = st.container()  # a question about the claims goes above the sources
    own = {source.hash: source for source in base.content.sources} if base else {}
    given = [
        (f"picked-{hash}", own.get(hash) or library.pick_source(workspace, hash), False)
        for hash in state.get("picked", [])
    ]
    given += [(key, Source(state[key]), False) for key in pasted_keys() if state[key].strip()]
    given += [
        (key, source, True) for key, source in uploads.sources_in(held_files.of("source_files")).items()
    ]
    unique = {source.hash: (key, source, uploaded) for key, source, uploaded in given}
    addresses = {hash: source for hash, (_, source, _) in unique.items() if addresses_in(source.text)}
    texts = (item for hash, item in unique.items() if hash not in addresses)
    sources = [*(_listed(number, *item) for number, item in enumerate(texts, 1)), *addresses.values()]

    upload = next(iter(held_files.of(f"{state['mode'].lower()}_file")), None)
    entered = Submission(sources, options=options)
    if base:
        entered = replace(
            entered, base_id=base.version.id, sources_shown=state["sources_shown"], cited=base.content.cited
        )
    if state["mode"] == CLAIMS:
        with about_upload:
            return replace(
                entered,
                claims=_typed_claims(base) + (uploads.claims_in(upload, beside_run) if upload else []),
            )
    if not upload:
        return replace(entered, draft=_typed_draft(base))
    with about_upload:
        return replace(entered, draft=uploads.draft_in(upload))


def _typed_claims(base: Base | None) -> list[str]:
    """A line that was not touched stays exactly as it was stored, even if it looks like a numbered item."""
    if base is None:
        return files.claims_from_text(st.session_state["claims"])
    stored = dict(zip(base.listed_claims.split("\n"), base.content.claims, strict=False))
    lines = st.session_state["claims"].split("\n")
    return [
        claim
        for line in lines
        for claim in ([stored[line]] if line in stored else files.claims_from_text(line))
    ]


def _typed_draft(base: Base | None) -> Source:
    typed, before = st.session_state["draft"], base.content.draft if base else None
    # A browser's field changes line ends, which is no edit.
    if before and before.text.splitlines() == typed.splitlines():
        return before
    return replace(before, text=typed) if before else Source(typed)


def _listed(number: int, key: str, source: Source, uploaded: bool) -> Source:
    with st.expander(
        say("Source {number}: the text that was read, and its details", number=number), expanded=uploaded
    ):
        return described(source, key)
