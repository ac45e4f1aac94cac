"""Whether a sentence's own citations bear it out, and whether a person who cleared it saw those citations."""

from collections.abc import Collection, Iterable, Sequence

from xval.core.citing.addresses import SHORT_PAGE
from xval.core.citing.citations import Cite, cited_sources
from xval.core.evidence.guards import Trip
from xval.core.result import ClaimResult
from xval.core.review import Review
from xval.core.source import Excerpt, Source
from xval.core.text.terms import terms
from xval.core.verdicts import Reason, Status, Verdict

_SLIGHT_WORD = 4  # bytes. Words up to this length are mostly "with", "that" and the like.


def citation_trips(
    claim: str,
    cites: Sequence[Cite],
    answered: Sequence[Review],
    sources: Sequence[Source],
    general: Collection[int],
) -> list[Trip]:
    """A sentence whose citations all went unread may clear on other sources, since nothing speaks against them.

    One without citations is taken to rest on the `general` sources: those that no sentence cites.
    """
    verdicts, cited = {review.verdict for review in answered}, cited_sources(cites)
    supporting = [review for review in answered if review.verdict == Verdict.SUPPORTED and review.spans]
    found_nothing, unread = Verdict.NOT_ENOUGH_INFORMATION in verdicts, [c for c in cites if c.source is None]
    elsewhere = bool(cited and supporting) and not any(
        rests_on(cited, claim, r.spans, sources) for r in supporting
    )
    trips = []
    if found_nothing and unread:
        trips.append(
            Trip(Reason.CITATION_UNAVAILABLE, ", ".join(dict.fromkeys(cite.label for cite in unread)))
        )
    elif elsewhere:
        others = {span.source for review in supporting for span in review.spans}.difference(cited)
        trips.append(Trip(Reason.CITATION_NOT_SUPPORTING, _names(others, sources)))

    # A wall that was not recognised must not pass for a source that was read and found wanting.
    silent = (cited if cites else general) if found_nothing else cited if elsewhere else []
    against = [span.source for r in answered if r.verdict == Verdict.CONTRADICTED for span in r.spans]
    doubtful = {at for at in (*silent, *against) if sources[at].maybe_partial}
    doubtful |= {at for at in silent if found_nothing and _is_a_short_page(sources[at])}
    return [*trips, Trip(Reason.PAGE_IN_DOUBT, _names(doubtful, sources))] if doubtful else trips


def _is_a_short_page(source: Source) -> bool:
    return bool(source.fetched_at) and not source.page_starts and len(source.text) < SHORT_PAGE


def _names(positions: Iterable[int], sources: Sequence[Source]) -> str:
    return ", ".join(
        sources[at].title or sources[at].name or sources[at].url or f"#{at + 1}" for at in sorted(positions)
    )


def rests_on(
    cited: Collection[int], claim: str, evidence: Sequence[Excerpt], sources: Sequence[Source]
) -> bool:
    """Whether the cited sources are quoted, and the quotes from others show no more of the claim than those do."""

    def shown_by(excerpts: Iterable[Excerpt]) -> set[str]:
        quoted = {term for e in excerpts for term in terms(sources[e.source].text[e.start : e.end])}
        return {t for t in quoted.intersection(terms(claim)) if t.isdigit() or len(t.encode()) > _SLIGHT_WORD}

    own = [excerpt for excerpt in evidence if excerpt.source in cited]
    return bool(own) and shown_by(evidence) <= shown_by(own)


def cleared_with_other_citations(claim: ClaimResult, seen: Sequence[Sequence[Cite]]) -> bool:
    """`seen` has the citations that the claim had at each approval or waiver of it.

    Where the models find support in the new ones, nobody need look again. Nor do they where the claim had
    none before, unless the new ones are known to be wrong.
    """
    agreed = claim.status == Status.AGREEMENT and claim.reviews[0].verdict == Verdict.SUPPORTED
    if not claim.cites or agreed or _signature(claim.cites) in map(_signature, seen):
        return False
    return any(seen) or claim.status == Status.PENDING or Reason.CITATION_NOT_SUPPORTING in claim.reasons


def _signature(cites: Sequence[Cite]) -> set[tuple[str, bool]]:
    return {(cite.key, cite.source is None) for cite in cites}
