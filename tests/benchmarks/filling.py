"""Fills a database with checked and decided claims, through the store's own functions."""

import random
from itertools import cycle

from tests.benchmarks.common import rows
from xval.core.cases import Claim
from xval.core.checks import Entry, RunState
from xval.core.clock import now
from xval.core.evidence.adjudication import Adjudication
from xval.core.evidence.guards import Trip
from xval.core.history.log import Action, Step
from xval.core.review import Attempt, Review
from xval.core.source import Excerpt, Source
from xval.core.text.sentences import split_sentences
from xval.core.verdicts import Reason, Status, Verdict
from xval.store import cases, checks, claims, index, log, sources
from xval.workflows.workspace import open_workspace

MODELS = {"gemini": "gemini-3.8-flash", "claude": "claude-sonnet-5"}


def fill(data, total):
    """Checks of 50 claims, each on a source of its own, and every other one a draft. A third end up labelled."""
    generator, database = random.Random(1), open_workspace().database
    texts = cycle(
        [
            (row["source"], [s for s in split_sentences(row["source"]) if s.end - s.start < 400])
            for row in rows(data, "wice")
        ]
    )
    for number in range(total // 50):
        text, spans = next(texts)
        source, chosen = Source(f"{text}\nCopy {number}"), generator.choices(spans, k=50)
        with database.write() as db:
            sources.save(db, source, "", None, [])
            origin = cases.Origin(sources.set_of(db, [source.hash]), [source.hash], "", None, False, 0.1)
            check_id = checks.create(db, "", "")
            version_id = _version(db, check_id, origin, number, text if number % 2 else None)
            entries = [Entry(None, Claim(f"{source.text[a:b]} ({at})")) for at, (a, b) in enumerate(chosen)]
            case_ids = [cases.ensure(db, entry.claim, origin) for entry in entries]
            ids = claims.add(db, version_id, entries, case_ids)
            for at, (id, case_id, span) in enumerate(zip(ids, case_ids, chosen, strict=True)):
                reviews = _reviews(db, generator, (version_id, id), source, span)
                if at % 3 == 0:
                    _decide(db, reviews, case_id=case_id, check_id=check_id, version_id=version_id)
            index.refresh_check(db, check_id)
            index.refresh_claims(db, version_id, ids)


def _version(db, check_id, origin, number, draft):
    row = {"check_id": check_id, "number": 1, "created_at": now(), "person": "", "name": "", "private": False}
    row |= {
        "source_set": origin.source_set,
        "text_hash": str(number),
        "title": f"Check {number}",
        "setup": "",
    }
    row |= {"options": {}, "checkers": list(MODELS), "economy": False, "notes": [], "state": RunState.DONE}
    return checks.add_version(db, row | {"draft_unread_pages": [], "draft_text": draft})


def _reviews(db, generator, place, source, span):
    reviews = []
    for seat, (checker, model) in enumerate(MODELS.items()):
        review = Review(
            checker=checker,
            model=model,
            verdict=generator.choices(list(Verdict), [5, 1, 2])[0],
            evidence=[source.text[span.start : span.end]],
            explanation="The source says so in these words.",
            anchored=True,
            spans=[Excerpt.of([source], 0, span)],
            attempts=[Attempt(at=now(), model=model)],
        )
        claims.save_review(db, place, seat, review)
        reviews.append(review)
    differ = Adjudication(Status.HUMAN_REVIEW, None, (Trip(Reason.DISAGREEMENT),))
    claims.save_adjudication(
        db, place, Adjudication(Status.AGREEMENT) if reviews[0].verdict == review.verdict else differ
    )
    return reviews


def _decide(db, reviews, **where):
    said = [review.as_decided() for review in reviews]
    given = {"verdict": reviews[-1].verdict, "marks": reviews[-1].spans, "reviews": said}
    log.append(db, Step(action=Action.CHOOSE, person="a", name="A", gesture=str(where), **given, **where))
