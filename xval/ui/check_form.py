"""The form on the Check page: sources, claims or a draft, and options."""

from dataclasses import replace
from typing import Any, NamedTuple

import streamlit as st

from xval.core.checks import Author, Options, Version
from xval.core.errors import InputError
from xval.core.source import Source
from xval.settings import listed
from xval.ui import session, uploads
from xval.workflows import files
from xval.workflows.checking import examples
from xval.workflows.checking.submission import Submission
from xval.workflows.reviewing.editing import for_editing
from xval.workflows.upkeep import library
from xval.workflows.workspace import Workspace

CLAIMS, DRAFT = "Claims", "Draft"
_DETAILS = {"title": "Title", "publisher": "Publisher", "date": "Date", "url": "URL"}


class Base(NamedTuple):
    """The version that the form is an edit of."""

    version: Version
    content: Submission

    @property
    def listed_claims(self) -> str:
        return "\n".join(" ".join(claim.split()) for claim in self.content.claims)


def version_being_edited(workspace: Workspace) -> Base | None:
    """It is in the link, so that a reload fills the form again, and in the session, for coming back."""
    state = st.session_state
    if state.pop("edit_saved", False):
        _reset()
    version_id = session.number_in_link("edit") or state.get("editing")
    if not version_id:
        return None
    try:
        base = Base(*for_editing(workspace, version_id))
    except InputError:
        state.pop("editing", None)  # the text stays, and can be checked anew
        st.query_params.pop("edit", None)
        raise
    if state.get("editing") != version_id:
        _fill(base.version.options, base.version.draft_text, base.listed_claims, base.version.source_hashes)
        state["sources_shown"] = base.content.sources
    state["editing"], st.query_params["edit"] = version_id, str(version_id)
    return base


def note_saved() -> None:
    """After an edit the form starts empty, so that its text cannot become a second check by mistake."""
    st.session_state["edit_saved"] = bool(st.session_state.pop("editing", None))


def clear() -> None:
    _reset()
    st.query_params.pop("edit", None)


def start_with_draft(draft: str) -> None:
    if st.session_state.pop("edit_saved", False) or "editing" in st.session_state:
        _reset()
    st.session_state.update(mode=DRAFT, draft=draft)


def _reset() -> None:
    _fill(Options(), None, "", [])
    st.session_state.pop("editing", None)


def _fill(options: Options, draft: str | None, claims: str, picked: list[str]) -> None:
    st.session_state.update(
        mode=CLAIMS if draft is None else DRAFT,
        draft=draft or "",
        claims=claims,
        source="",
        picked=picked,
        source_names={},
        checkers=",".join(options.checkers),
        mask_terms=", ".join(options.mask_terms),
        **options.model_dump(include={"high_risk", "confidential", "author"}),
    )
    st.session_state["secret-pasted"] = False


def load_example(language: str) -> None:
    st.session_state.update(examples.example(language)._asdict(), picked=[])


def inputs(workspace: Workspace, base: Base | None) -> None:
    """The fields. What is typed in them survives errors and visits to other pages."""
    left, right = st.columns(2, gap="medium")
    with left:
        st.text_area(
            "Source", key="source", height=228, placeholder="Paste the source here", persist_state="session"
        )
        st.file_uploader("Source files", files.SUFFIXES, accept_multiple_files=True, key="source_files")
        names = _stored_source_names(workspace, base)
        if names:
            st.multiselect(
                "Stored sources",
                names,
                format_func=names.__getitem__,
                key="picked",
                persist_state="session",
                placeholder="Use a stored source again",
                label_visibility="collapsed",
            )
    with right:
        st.session_state.setdefault("mode", CLAIMS)
        mode = st.radio(
            "What to check",
            [CLAIMS, DRAFT],
            key="mode",
            disabled=bool(base),
            horizontal=True,
            label_visibility="collapsed",
            persist_state="session",
        )
        hint = "One claim a line" if mode == CLAIMS else "Paste the draft here. Every sentence is checked."
        st.text_area(
            mode,
            key=mode.lower(),
            height=172,
            placeholder=hint,
            label_visibility="collapsed",
            persist_state="session",
        )
        st.file_uploader(f"{mode} file", [*files.SUFFIXES], key=f"{mode.lower()}_file")
        with st.container(horizontal=True, vertical_alignment="center"):
            st.checkbox(
                "High-risk",
                key="high_risk",
                disabled=bool(base and base.version.options.high_risk),
                help="Nothing is settled until a person has read it.",
                persist_state="session",
            )
            st.checkbox(
                "Confidential",
                key="confidential",
                disabled=bool(base and base.version.options.confidential),
                help="Covers the text and the sources that you bring. None of it leaves this computer, now or later.",
                persist_state="session",
            )
            with st.popover("More options"):
                st.text_area(
                    "Names and terms to mask",
                    key="mask_terms",
                    height=80,
                    help="Separated by commas.",
                    persist_state="session",
                )
                st.text_input(
                    "Checkers", key="checkers", placeholder="gemini,claude", persist_state="session"
                )
                st.selectbox(
                    "Who wrote the draft",
                    list(Author),
                    format_func=lambda author: author.words,
                    key="author",
                    persist_state="session",
                )


def _stored_source_names(workspace: Workspace, base: Base | None) -> dict[str, str]:
    """The browser sends a choice back by its name, so each source keeps one name of its own until the form is reset."""
    names = {source.hash: source.in_words for source in library.stored_sources(workspace)}
    for source in base.content.sources if base else []:
        names.setdefault(source.hash, source.label)
    for hash in st.session_state.get("picked", []):
        names.setdefault(hash, f"Source {hash[:8]}")
    shown: dict[str, str] = st.session_state.setdefault("source_names", {})
    for hash, name in names.items():
        if hash not in shown:
            shown[hash] = f"{name} {hash[:8]}" if name in shown.values() else name
    return {hash: shown[hash] for hash in names}


def submission(workspace: Workspace, base: Base | None) -> Submission:
    """Reads the fields, and shows each source as it was read."""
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
    given += [("pasted", Source(state["source"]), False)] if state["source"].strip() else []
    given += [(key, source, True) for key, source in uploads.sources_in(state["source_files"]).items()]
    unique = {source.hash: (key, source, uploaded) for key, source, uploaded in given}
    sources = [_described(number, *item) for number, item in enumerate(unique.values(), 1)]

    upload = state.get(f"{state['mode'].lower()}_file")
    entered = Submission(sources, options=options)
    if base:
        entered = replace(entered, base_id=base.version.id, sources_shown=state["sources_shown"])
    if state["mode"] == CLAIMS:
        with about_upload:
            return replace(
                entered, claims=_typed_claims(base) + (uploads.claims_in(upload) if upload else [])
            )
    if not upload:
        return replace(entered, draft=_typed_draft(base))
    with about_upload.expander(
        "The draft, as it was read. It is checked in place of any pasted one.", expanded=True
    ):
        uploads.preview(uploads.read(upload), "draft")
    return replace(entered, draft=uploads.read(upload))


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


def _described(number: int, key: str, source: Source, uploaded: bool) -> Source:
    with st.expander(f"Source {number}: the text that was read, and its details", expanded=uploaded):
        uploads.preview(source, key)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            details: dict[str, Any] = {
                name: st.text_input(
                    label, getattr(source, name), 500, f"{name}-{source.hash}", persist_state="session"
                )
                for name, label in _DETAILS.items()
            }
            official = st.checkbox(
                "Official", source.official, f"official-{source.hash}", persist_state="session"
            )
            # Keyed by the field and not by the text, so that an edit cannot drop the mark.
            secret = st.checkbox(
                "Confidential source",
                source.confidential,
                f"secret-{key}",
                disabled=source.confidential,
                persist_state="session",
            )
    return replace(source, **details, official=official, confidential=secret or source.confidential)
