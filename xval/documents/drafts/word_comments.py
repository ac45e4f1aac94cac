"""Makes a writer's comment that lies over several sentences a citation of each."""

from itertools import count

from xval.core.source import Span
from xval.core.text.sentences import split_sentences
from xval.documents.writers.own_comments import without_own_comments
from xval.documents.writers.package import Package
from xval.documents.writers.word_text import WordText

_LONGEST_STRETCH = 5_000  # characters. A comment on more than that is about the story, and no citation.


def with_comments_by_sentence(data: bytes) -> bytes:
    """For reading only. Word marks a comment where it ends, so that mark is repeated in its other sentences."""
    data = without_own_comments(data)
    package = Package(data)
    if not package.related("comments"):
        return data
    document = WordText(package)
    wanted = [
        (id, sentence)
        for id, edges in document.commented.items()
        if edges[-1] - edges[0] <= _LONGEST_STRETCH
        for sentence in _all_but_the_last(document.text, Span(edges[0], edges[-1]))
        if document.is_in_body(sentence)
    ]
    runs = document.runs_of({sentence for _, sentence in wanted}, count())
    for id, sentence in wanted:
        last = runs[sentence][1]
        last.append(last.makeelement(f"{document.w}commentReference", {f"{document.w}id": id}))
    return package.saved() if wanted else data


def _all_but_the_last(text: str, stretch: Span) -> list[Span]:
    """A selection may take in the full stop of the sentence before, which does not count."""
    found = [Span(stretch.start + a, stretch.start + b) for a, b in split_sentences(text[slice(*stretch)])]
    return [span for span in found if any(map(str.isalnum, text[slice(*span)]))][:-1]
