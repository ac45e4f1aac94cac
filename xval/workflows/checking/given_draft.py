"""A draft that a program has read as a source, whose text has no links."""

from dataclasses import replace

from xval.core.drafts import draft_citations, draft_sentences
from xval.core.editing.matching import match
from xval.core.result import Result
from xval.core.source import Source, Span
from xval.documents.drafts.reading import read_draft


def with_citations(given: Source) -> Source:
    """Its file read again as a draft, if the text is still the file's and that finds more citations."""
    if not given.original or given.original[0] != given.hash:
        return given
    draft = read_draft(given.name, given.original[1], given.encoding or None, address=given.url)
    found, known = ({citation.key for citation in draft_citations(each.text)} for each in (draft, given))
    return given if found <= known else replace(draft, title=given.title, confidential=given.confidential)


def pointing_into(text: str, result: Result) -> Result:
    """The result with each `draft_span` in `text`, which the program holds, and not in the stored Markdown."""
    own, sentences = draft_sentences(text), [claim for claim in result.claims if claim.is_sentence]
    twins = match([each.claim.text for each in own], [claim.claim for claim in sentences], any_in_place=True)
    spans, span = {}, Span(0, 0)
    for claim, twin in zip(sentences, twins.predecessors, strict=True):
        span = spans[claim.draft_span] = Span(span.end, span.end) if twin is None else own[twin].span
    moved = [claim.model_copy(update={"draft_span": spans.get(claim.draft_span)}) for claim in result.claims]
    return result.model_copy(update={"claims": moved})
