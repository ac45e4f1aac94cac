"""The claims that a submission holds, each with its citations and with the id that it had in earlier versions."""

from collections.abc import Container, Iterator, Mapping, Sequence

from xval.checkers.masking import Masker
from xval.core.cases import Claim, words_key
from xval.core.checks import Entry, Version
from xval.core.citing.citations import Cite
from xval.core.drafts import Sentence, draft_sentences, prose_of, words_at
from xval.core.editing.identity import identified, with_added_claims
from xval.core.errors import InputError
from xval.core.limits import CLAIMS_PER_RUN, require_within
from xval.core.result import ClaimResult
from xval.core.source import Source, Span
from xval.core.translation import to_say
from xval.store import claims, facts
from xval.store.database import Connection
from xval.workflows.checking.submission import Submission

_MOST_JOINED = 8


def entries_of(
    db: Connection,
    submission: Submission,
    previous: Version | None,
    masker: Masker,
    citations: Sequence[Cite],
) -> list[Entry]:
    """`citations` are the draft's, matched to its sources."""
    if draft := submission.draft:
        # A private value that was cut in two could no longer be masked.
        sentences = draft_sentences(draft.text, masker.mask(prose_of(draft.text)).values)
        if not sentences:
            raise InputError("The draft has no sentence to check.")
        by_key = {cite.key: cite for cite in citations}
        entries = [Entry(None, s.claim, s.span, cites=_cites(s, by_key)) for s in sentences]
    else:
        entries = [Entry(None, Claim(text)) for text in submission.claims]
    if not previous:
        return entries

    added = list(submission.added or []) if draft else []
    old = [e for e in claims.entries(db, previous.id) if e.is_sentence or previous.draft_text is None]
    if draft and previous.draft_text:
        entries = _as_decided(db, entries, draft.text, previous, old)
    in_use = {entry.id for entry in added}
    past = {
        words_key(row["text"]): row["id"]
        for row in claims.past_of(db, previous.check_id)
        if not row["part_of"] and row["id"] not in in_use
    }
    entries = with_added_claims(identified(entries, old, past), added, old)
    require_within(to_say("The check"), len(entries), CLAIMS_PER_RUN, "claims")
    return entries


def with_markup(entries: Sequence[Entry], draft: Source | None) -> list[str]:
    """The sentences as they are stored, where that is not as they read. Their wording can be secret in both forms."""
    stored = (
        (draft.text[slice(*e.span)], e.claim.text) for e in entries if draft and e.span and e.is_sentence
    )
    return [text for text, words in stored if text.split() != words.split()]


def _cites(sentence: Sentence, by_key: Mapping[str, Cite]) -> tuple[Cite, ...]:
    """Each keeps its own address, whose fragment may point at a part of the page."""
    known = (citation for citation in sentence.citations if citation.key in by_key)
    return tuple(by_key[each.key].model_copy(update={"url": each.url, "note": each.note}) for each in known)


def _as_decided(
    db: Connection, entries: list[Entry], draft: str, previous: Version, old: Sequence[Entry]
) -> list[Entry]:
    """A claim from format 1 has its markup among its words. If people have acted on it, it keeps those words.

    Otherwise it would count as reworded, and what they decided would lapse.
    """
    before = previous.draft_text or ""
    if previous.setup and all(
        words_at(before, entry.span) == entry.claim.text for entry in old if entry.span
    ):
        return entries
    states = facts.of_version(db, previous.id)
    acted_on = [s.claim for s in states if s.claim.is_sentence and (s.bearing_steps or draft == before)]
    read_now = {sentence.claim for sentence in draft_sentences(before)}
    kept = {words_at(before, claim.draft_span): claim for claim in acted_on if claim.draft_span}

    return list(_with_kept_words(entries, kept, read_now))


def _with_kept_words(
    entries: list[Entry], kept: Mapping[str, ClaimResult], before: Container[Claim]
) -> Iterator[Entry]:
    """`kept` is keyed by how each claim reads. Markup could hide a sentence's end, so that may be several."""
    at = 0
    while at < len(entries):
        runs = (entries[at : at + size] for size in range(_MOST_JOINED, 0, -1))
        run = next((run for run in runs if _words(run) in kept), [entries[at]])
        first, last, at = run[0], run[-1], at + len(run)
        if not (then := kept.get(_words(run))) or not first.span or not last.span:
            yield first
            continue
        claim = Claim(then.claim, then.context if first.claim in before else first.claim.context)
        cites = tuple(dict.fromkeys(cite for entry in run for cite in entry.cites))
        yield Entry(None, claim, Span(first.span.start, last.span.end), cites=cites)


def _words(entries: Sequence[Entry]) -> str:
    return " ".join(entry.claim.text for entry in entries)
