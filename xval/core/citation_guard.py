"""Whether a sentence's own citations bear it out, and whether a person who cleared it saw those citations."""

from collections.abc import Collection, Iterable, Sequence

from xval.core.citations import Cite, cited_sources
from xval.core.guards import Trip
from xval.core.result import ClaimResult
from xval.core.review import Review
from xval.core.source import Excerpt, Source
from xval.core.terms import terms
from xval.core.verdicts import Reason, Status, Verdict

_SLIGHT_WORD = 4  # bytes. Words up to this length are mostly "with", "that" and the like.


def citation_trips(
    claim: str, cites: Sequence[Cite], answered: Sequence[Review], sources: Sequence[Source]
) -> list[Trip]:
    """A sentence whose citations all went unread is judged on the other sources, and may clear on them."""
    verdicts, cited = {review.verdict for review in answered}, cited_sources(cites)
    if Verdict.NOT_ENOUGH_INFORMATION in verdicts and (unread := [c for c in cites if c.source is None]):
        return [Trip(Reason.CITATION_UNAVAILABLE, ", ".join(dict.fromkeys(cite.label for cite in unread)))]
    supporting = [review for review in answered if review.verdict == Verdict.SUPPORTED and review.spans]
    if not cited or not supporting or any(rests_on(cited, claim, r.spans, sources) for r in supporting):
        return []
    others = sorted({span.source for review in supporting for span in review.spans}.difference(cited))
    names = (sources[at].title or sources[at].name or sources[at].url or f"#{at + 1}" for at in others)
    return [Trip(Reason.CITATION_NOT_SUPPORTING, ", ".join(names))]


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
