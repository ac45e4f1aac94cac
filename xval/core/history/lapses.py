"""Whether a decision still holds once its claim has become another case, in a later version."""

import re
from collections.abc import Sequence

from xval.core.cases import Case, Claim, tidy
from xval.core.drafts import points_back
from xval.core.history.log import Action, Step
from xval.core.review import Review
from xval.core.text.terms import terms
from xval.core.translation import to_say
from xval.core.verdicts import Verdict, Worded

_YEAR = re.compile(r"(?:19|20)\d\d")
_NAME = re.compile(r"\b[A-Z]\w*|\b(?:19|20)\d\d\b|[가-힣]{2,}(?=[은는이가]\s)")
_UP_TO_LAST_STOP = re.compile(r"^[^|]*[.!?]\s")


class Lapse(Worded):
    REWORDED = "reworded", to_say("the words have changed")
    OTHER_SUBJECT = "other_subject", to_say("the text that it refers to has changed")
    EVIDENCE_GONE = "evidence_gone", to_say("the source of its evidence is no longer in the check")
    NEW_EVIDENCE = "new_evidence", to_say("a new source has evidence against it")
    UNREAD_SOURCE = "unread_source", to_say("a new source has not been read for it")


def lapse_of(step: Step, then: Case, now: Case, reviews: Sequence[Review], checked: bool) -> Lapse | None:
    """Why a verdict or waiver on `then` does not hold for `now`, or None if it does.

    `reviews` are the answers on `now` so far, and `checked` says that no more are to come.
    """
    if then.id == now.id:
        return None
    added = set(now.source_hashes) - set(then.source_hashes)
    if step.rejects:
        if then.words != now.words:
            return Lapse.REWORDED
        found = any(r.verdict != Verdict.NOT_ENOUGH_INFORMATION and _quotes(r, added) for r in reviews)
        return Lapse.NEW_EVIDENCE if found and step.verdict == Verdict.NOT_ENOUGH_INFORMATION else None

    if tidy(then.claim.text) != tidy(now.claim.text):
        return Lapse.REWORDED
    if step.action != Action.WAIVE and not evidence_of(step, then) <= set(now.source_hashes):
        return Lapse.EVIDENCE_GONE
    against = [r for r in reviews if r.verdict == Verdict.CONTRADICTED or r.conflicting_spans]
    if added and any(_quotes(review, added) or not review.anchored for review in against):
        return Lapse.NEW_EVIDENCE
    if not _same_subject(step, then.claim, now.claim, reviews if checked else []):
        return Lapse.OTHER_SUBJECT
    if added and not (checked and any(review.verdict for review in reviews)):
        return Lapse.UNREAD_SOURCE
    return None


def evidence_of(step: Step, case: Case) -> set[str]:
    """The sources that a verdict rests on: all of them, unless it marks its evidence."""
    return {mark.source_hash for mark in step.marks} or set(case.source_hashes)


def _quotes(review: Review, source_hashes: set[str]) -> bool:
    return any(span.source_hash in source_hashes for span in review.spans + review.conflicting_spans)


def _same_subject(step: Step, then: Claim, now: Claim, reviews: Sequence[Review]) -> bool:
    """In doubt it is not the same: renewing an approval takes one key, and a wrong one clears a false claim."""
    if terms(then.context) == terms(now.context):
        return True
    expected = {None, Verdict.SUPPORTED, *(review.verdict for review in step.reviews)}
    if points_back(now.text) or any(review.verdict not in expected for review in reviews):
        return False
    if _without_amounts(then.context) == _without_amounts(now.context):
        return True
    if "|" in now.text:  # a row refers to its table's caption and header, and to whom the text is about
        tables = {_UP_TO_LAST_STOP.sub("", claim.context) for claim in (then, now)}
        return len(tables) == 1 and _names(then.context) == _names(now.context)
    return bool(reviews) and all(review.verdict == Verdict.SUPPORTED for review in reviews)


def _without_amounts(text: str) -> list[str]:
    """A year stays, since the next sentence may be about that year."""
    return [term for term in terms(text) if not term.isdigit() or _YEAR.fullmatch(term)]


def _names(text: str) -> set[str]:
    return set(_NAME.findall(text)) - {"The", "A", "An"}
