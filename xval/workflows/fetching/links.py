"""The addresses in what an editor hands in: given as a source, given as the draft, or cited by the draft."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from xval.core.citing.addresses import FILE_ENDING, cited_address, page_key
from xval.core.citing.citations import Citation, Cite, distinct, matched
from xval.core.citing.unavailable import Unavailable, UnavailableError
from xval.core.drafts import draft_citations
from xval.core.errors import InputError
from xval.core.limits import DRAFT_CHARACTERS, require_within
from xval.core.notices import Code, Notice, Progress, notice
from xval.core.source import Source
from xval.core.translation import to_say
from xval.workflows.checking.submission import Submission, version_before
from xval.workflows.fetching.snapshots import Outcome, fetch, fetch_all, site_of
from xval.workflows.workspace import Workspace

# By citation key: a snapshot, the editor's own copy, or why there is neither
Outcomes = Mapping[str, Outcome]

_MOST_AT_ONE_PRESS = 200
_ADDRESS = re.compile(
    r"""[<"']?((?:[a-z]{3,9}://|www\.[\w-]+\.|doi:|(?:[\w-]{1,63}\.){1,6}[a-z]{2,12}/)\S+?)[>"']?[,;.]?""",
    re.I,
)
_BULLET_OR_LABEL = re.compile(
    r"[-*•·,;:]|\d{1,3}[.)]|\[\d{1,3}\]|(?:source|link|url|see|출처|링크)s?:?", re.I
)
# A word, or a line that is the address of a file with spaces in its name.
_PIECE = re.compile(
    rf"^https?://\S{{1,500}}(?: [^\s:]{{1,80}}){{1,8}}{FILE_ENDING}(?= *\r?$)|[^\s\ufeff\u200b]+", re.I | re.M
)


def addresses_in(text: str) -> list[str]:
    """The addresses that a text consists of. Empty if it says anything else."""
    addresses = []
    for piece in _PIECE.finditer(text):
        if address := _ADDRESS.fullmatch(piece[0].replace(" ", "%20")):
            addresses.append(cited_address(address[1]))
        elif not _BULLET_OR_LABEL.fullmatch(piece[0]):
            return []
    return addresses


def as_source(address: str) -> Source:
    """An address that was given as one, in the form in which a pasted one is handed in."""
    written = "%20".join(address.split())
    written = written if addresses_in(written) else f"https://{written}"
    if not addresses_in(written):
        raise UnavailableError(Unavailable.NOT_WEB, address)
    return Source(written)


def refuse_addresses(texts: Iterable[Source], way_out: str) -> None:
    """Nothing is fetched unasked, and an address is never checked as if it were the text."""
    for text in texts:
        if addresses := addresses_in(text.text):
            raise InputError(
                "{name} gives an address, and not the text. {way_out}",
                name=text.name or addresses[0],
                way_out=InputError(way_out),
            )


def draft_address(submission: Submission) -> str | None:
    addresses = addresses_in(submission.draft.text) if submission.draft else []
    return addresses[0] if len(addresses) == 1 else None


def source_addresses(submission: Submission) -> list[Citation]:
    return distinct(Citation(url=url) for source in submission.sources for url in addresses_in(source.text))


def citations_of(submission: Submission) -> list[Cite]:
    """What the draft cites, matched to the sources at hand."""
    if not submission.draft or draft_address(submission):
        return []
    require_within(to_say("The draft"), len(submission.draft.text), DRAFT_CHARACTERS, "characters")
    return matched(draft_citations(submission.draft.text), submission.sources, submission.cited)


def with_outcomes(submission: Submission, outcomes: Outcomes) -> Submission:
    """With snapshots in place of the sources that are addresses, and for what the draft cites.

    An address that has none is left out of the sources: `require_sources` reports it.
    """
    sources = []
    for source in submission.sources:
        pages = [outcomes.get(page_key(address)) for address in addresses_in(source.text)] or [source]
        sources += [_marked_like(source, page) for page in pages if isinstance(page, Source)]
    cited = dict(submission.cited)
    for cite in citations_of(replace(submission, sources=sources)):
        outcome = outcomes.get(cite.key)
        if isinstance(outcome, Source):
            replaced, cited[cite.key] = cited.get(cite.key), outcome.hash
            sources = [s for s in sources if s.hash != replaced or replaced in cited.values()]
            sources += [] if any(source.hash == outcome.hash for source in sources) else [outcome]
        elif outcome and cite.source is None:
            cited[cite.key] = outcome
    return replace(submission, sources=sources, cited=cited)


def require_sources(given: Submission, outcomes: Outcomes) -> None:
    """Raises InputError if an address that was given as a source gave none, or if there is nothing to check against."""
    missing = [(link, outcomes.get(link.key)) for link in source_addresses(given)]
    if failures := [
        str(UnavailableError(why, link.label)) for link, why in missing if isinstance(why, Unavailable)
    ]:
        raise InputError("\n".join(failures))
    whole = with_outcomes(given, outcomes)
    unread = [] if whole.sources else citations_of(whole)
    if any(cite.unavailable for cite in unread) and not wanted(given, outcomes, cited=True):
        causes = "\n".join(f"{cite.label}: {cite.why_unread}" for cite in unread)
        raise InputError(
            "Nothing that the draft cites could be read, so there is nothing to check it against.\n{causes}\n"
            "Give a saved copy of a page, or another source.",
            causes=causes,
        )


def wanted(given: Submission, outcomes: Outcomes, cited: bool) -> list[str]:
    """The addresses that have not been tried: those given as sources, and with `cited` those that have no source."""
    links: list[Citation] = [*source_addresses(given)]
    if cited:
        links += [
            c
            for c in citations_of(with_outcomes(given, outcomes))
            if c.on_the_web and c.source is None and not c.unavailable
        ]
    addresses = [link.label for link in distinct(links) if link.key not in outcomes]
    require_within(to_say("The check"), len(addresses), _MOST_AT_ONE_PRESS, "addresses to fetch")
    return addresses


def exposure(workspace: Workspace, submission: Submission, addresses: Iterable[str]) -> Notice | None:
    """What to say before these are fetched for a confidential check."""
    sites = sorted(set(filter(None, map(site_of, addresses))))
    if sites and _is_confidential(workspace, submission):
        return notice(Code.SITES_WILL_SEE, sites=", ".join(sites))
    return None


def with_draft_fetched(workspace: Workspace, submission: Submission, warn: Progress) -> Submission:
    if not submission.draft or not (address := draft_address(submission)):
        return submission
    if warning := exposure(workspace, submission, [address]):
        warn(warning)
    return replace(submission, draft=_marked_like(submission.draft, fetch(address, as_draft=True)))


def with_pages_fetched(
    workspace: Workspace, given: Submission, cited: bool, warn: Progress, report: Progress = lambda _: None
) -> Submission:
    """Fetches the sources that are addresses, and with `cited` what the draft cites. `warn` is called first."""
    addresses = wanted(given, {}, cited)
    if not addresses:
        return given
    if warning := exposure(workspace, given, addresses):
        warn(warning)
    outcomes = {page_key(address): outcome for address, outcome in fetch_all(addresses, report).items()}
    require_sources(given, outcomes)
    return with_outcomes(given, outcomes)


def _marked_like(given: Source, page: Source) -> Source:
    if not (given.confidential or given.official):
        return page
    return replace(page, confidential=given.confidential or page.confidential, official=given.official)


def _is_confidential(workspace: Workspace, submission: Submission) -> bool:
    texts = [*submission.sources, *([submission.draft] if submission.draft else [])]
    if submission.options.confidential or any(text.confidential for text in texts):
        return True
    with workspace.database.read() as db:
        previous = version_before(db, workspace.person, submission)
    words = [submission.draft.text] if submission.draft else submission.claims
    return bool(previous and previous.confidential) or not workspace.may_leave(words, submission.sources)
