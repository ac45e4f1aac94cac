"""All that the form holds, as named parts that can be stored and put back."""

import json
import re
from collections.abc import Mapping

import streamlit as st
from pydantic import ConfigDict, TypeAdapter

from xval.core.checks import Author, Options
from xval.core.source import Source
from xval.ui.check_form import pages
from xval.ui.files import held_files, upload_readings
from xval.ui.files.held_files import Upload
from xval.workflows.checking.unsent import FIELDS, HELD
from xval.workflows.fetching.snapshots import Outcome

CLAIMS, DRAFT = "Claims", "Draft"

Part = str | Upload | Outcome

_FIELD = re.compile(
    r"mode|draft|claims|picked|checkers|mask_terms|high_risk|confidential|author|pasted_texts|source(-\d+)?"
    r"|(title|publisher|date|url|official|secret|chosen)-.+"
)
_OUTCOME: TypeAdapter[Outcome] = TypeAdapter(
    Outcome, config=ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")
)


def fill(options: Options, draft: str | None = None, claims: str = "", picked: tuple[str, ...] = ()) -> None:
    """Everything else is emptied."""
    state = st.session_state
    for key in [key for key in map(str, state) if _FIELD.fullmatch(key)]:
        del state[key]
    state.update(
        mode=CLAIMS if draft is None else DRAFT,
        source="",
        draft=draft or "",
        claims=claims,
        picked=list(picked),
        source_names={},
        pasted_texts=1,
        checkers=list(options.checkers),
        mask_terms=", ".join(options.mask_terms),
        **options.model_dump(include={"high_risk", "confidential", "author"}),
    )
    held_files.replace_all()
    pages.forget()


def pasted_keys() -> list[str]:
    """Of the fields for pasted sources."""
    return ["source", *(f"source-{n}" for n in range(2, st.session_state.get("pasted_texts", 1) + 1))]


def add_pasted_text() -> None:
    number = len(pasted_keys()) + 1
    st.session_state.update({"pasted_texts": number, f"source-{number}": ""})


def parts() -> dict[str, Part]:
    state, kept = st.session_state, pages.kept()
    fields = {key: state[key] for key in sorted(map(str, state)) if _FIELD.fullmatch(key)}
    return {
        FIELDS: json.dumps(fields | {HELD: _held_hashes()}),
        **{json.dumps(["file", file.slot, file.file_id, file.name]): file for file in held_files.of()},
        **{json.dumps(["page", key]): outcome for key, outcome in kept.as_described.items()},
        **{json.dumps(["draft", address]): draft for address, draft in kept.drafts.items()},
    }


def _held_hashes() -> list[str]:
    """So that deleting a source reaches the forms that have a copy of it."""
    pasted = [Source(st.session_state.get(key, "")) for key in pasted_keys()]
    found = [*pasted, *upload_readings.finished(), *pages.kept().outcomes.values()]
    sources = [one for one in found if isinstance(one, Source)]
    for source in sources:  # the list grows, since an attachment may have its own
        sources += source.attachments
    return sorted({source.hash for source in sources})


def encoded(name: str, part: Part) -> bytes:
    if isinstance(part, Upload):
        return part.data
    return str(part).encode() if name == FIELDS else _OUTCOME.dump_json(part)  # type: ignore[arg-type]


def put_back(stored: Mapping[str, bytes]) -> None:
    fill(Options())
    fields, kept, uploads = json.loads(stored[FIELDS]), pages.kept(), []
    st.session_state.update(fields, author=Author(fields["author"]))
    for name, content in stored.items():
        match json.loads(name) if name != FIELDS else None:
            case ["file", slot, file_id, file_name]:
                uploads.append(Upload(slot, file_id, file_name, content))
            case ["page", key]:
                kept.outcomes[key] = _OUTCOME.validate_json(content)
            case ["draft", address] if isinstance(draft := _OUTCOME.validate_json(content), Source):
                kept.drafts[address] = draft
    held_files.replace_all(uploads)


def label() -> str:
    """Its first words, or else a file's name. Empty for a form with neither."""
    state = st.session_state
    texts = [state.get(key, "") for key in (state["mode"].lower(), "draft", "claims", *pasted_keys())]
    names = [file.name for file in held_files.of()]
    return next((" ".join(text[:200].split())[:70] for text in [*texts, *names] if text[:200].strip()), "")
