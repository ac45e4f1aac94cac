"""The two questions about confidential work: may this text leave the computer, and who may see it?"""

from collections.abc import Collection, Iterable, Sequence
from itertools import groupby

from xval.core.cases import words_key
from xval.core.checks import Version
from xval.core.sentences import split_sentences
from xval.core.source import Source

_TELLING_WORDS = 3
_COPIED_IN_A_ROW = 5
_SOURCES_KNOWN = 400

_known_prints: dict[str, list[str]] = {}


def sentence_prints(text: str) -> list[str]:
    """A fingerprint for each sentence. A bare heading such as "Key findings" stands in many texts, and has none."""
    sentences = (text[start:end] for start, end in split_sentences(text))
    return [words_key(s) for s in sentences if len(s.split()) >= _TELLING_WORDS or s[-1] in ".!?。"]


def claim_prints(claim: str, sources: Sequence[Source]) -> list[str]:
    """A claim too short to be known on its own is known by the sources that it is checked against."""
    return sentence_prints(claim) or [words_key(f"{claim} {source.wording}") for source in sources]


def source_prints(source: Source) -> list[str]:
    """Asked for at each request, so it is worked out once. Only the fingerprints are kept, not the text."""
    if (prints := _known_prints.get(source.hash)) is None:
        if len(_known_prints) >= _SOURCES_KNOWN:
            _known_prints.clear()
        prints = _known_prints[source.hash] = sentence_prints(source.text)
    return prints


def is_copy(source: Source, secrets: Collection[str]) -> bool:
    """Whether a source repeats confidential text. A sentence or two that they share is mere quotation."""
    secret = [print_ in secrets for print_ in source_prints(source)]
    longest = max((len(list(run)) for is_secret, run in groupby(secret) if is_secret), default=0)
    return 2 * sum(secret) > len(secret) or longest >= _COPIED_IN_A_ROW


def viewers_of(version: Version, versions: Sequence[Version], worked_openly: Iterable[str]) -> set[str]:
    """Who may see a version of a confidential check. "" stands for the admins.

    Whoever worked on the check before it was marked goes on seeing the versions from that time.
    """
    viewers = {other.person for other in versions if other.private} | {version.owner}
    if not version.private:
        viewers |= {*worked_openly, *(other.person for other in versions)}
    return viewers if version.private_to is None else (viewers - {""}) | {version.private_to}
