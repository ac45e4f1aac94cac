"""Refuses input that is empty, broken or past a limit, before anything is stored or sent."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from xval.core import limits
from xval.core.cases import tidy
from xval.core.errors import EmptyInputError, InputError
from xval.core.source import Source
from xval.core.translation import to_say

_MOST_SOURCES = 200
_THE_CLAIM = to_say("The claim")


def checked_claim(text: str, what: str = _THE_CLAIM, **values: object) -> str:
    limits.require_within(what, len(text.strip()), limits.CLAIM_CHARACTERS, "characters", **values)
    _require_text(text, what, **values)
    return text.strip()


def checked_claims(given: Sequence[str]) -> list[str]:
    """Without blank lines. A claim that is listed twice stands once, where it came first."""
    texts = [text for text in given if text.strip()]
    if not texts:
        raise EmptyInputError("There is no claim to check. Enter at least one, each on its own line.")
    limits.require_within(to_say("The list"), len(texts), limits.CLAIMS_PER_RUN, "claims")
    distinct: dict[str, str] = {}
    for number, text in enumerate(texts, 1):
        distinct.setdefault(tidy(text), checked_claim(text, to_say("Claim {number}"), number=number))
    return list(distinct.values())


def checked_draft(draft: Source) -> Source:
    limits.require_within(to_say("The draft"), len(draft.text), limits.DRAFT_CHARACTERS, "characters")
    _require_text(draft.text, to_say("The draft"))
    return draft


def checked_source(source: Source) -> Source:
    limits.require_within(to_say("The source"), len(source.text), limits.SOURCE_CHARACTERS, "characters")
    _require_text(
        source.text, to_say("The source {name}") if source.name else to_say("The source"), name=source.name
    )
    return source


def checked_sources(given: Sequence[Source]) -> list[Source]:
    """Each e-mail is followed by its attachments, which are confidential if it is.

    A source that is given twice stands once, and is confidential if either copy is.
    """
    if not given:
        raise EmptyInputError("There is no source. Paste one, or upload a file.")
    # The form gives an attachment once more, with the details that the editor added.
    described = {source.hash: source for source in map(checked_source, reversed(given))}
    unique: dict[str, Source] = {}
    for source in (each for outer in given for each in _with_attachments(outer, described)):
        if known := unique.get(source.hash):
            attachments = known.attachments or source.attachments
            source = replace(source if source.confidential else known, attachments=attachments)
        unique[source.hash] = source
    given = list(unique.values())
    limits.require_within(to_say("The check"), len(given), _MOST_SOURCES, "sources")
    limits.require_within(
        to_say("The source text"), sum(len(s.text) for s in given), limits.SOURCE_CHARACTERS, "characters"
    )
    return given


def _with_attachments(source: Source, described: Mapping[str, Source]) -> Iterator[Source]:
    yield source
    for attachment in source.attachments:
        attachment = replace(described.get(attachment.hash, attachment), attachments=attachment.attachments)
        secret = source.confidential or attachment.confidential
        yield from _with_attachments(replace(attachment, confidential=secret), described)


def _require_text(text: str, what: str, **values: object) -> None:
    named = InputError(what, **values)  # so that it is translated along with the refusal
    if not text.strip():
        raise EmptyInputError("{what} is empty. Enter some text.", what=named)
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InputError(
            "{what} holds a broken character at position {position:,}. Remove it.",
            what=named,
            position=error.start,
        ) from None
