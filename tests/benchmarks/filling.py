"""Fills a database with checked and decided claims, through the store's own functions."""

import random
from itertools import cycle

from tests.benchmarks.common import rows
from xval.core.adjudication import Adjudication
from xval.core.answer import Claim
from xval.core.clock import now
from xval.core.decisions import Action, Decision, Judgement, Mark
from xval.core.guards import Trip
from xval.core.result import Attempt, EvidenceSpan, Review
from xval.core.runs import RunOptions
from xval.core.sentences import split_sentences
from xval.core.source import Source
from xval.core.verdicts import Reason, Status, Verdict
from xval.store import cases, claims, runs, sources
from xval.workflows.workspace import open_workspace

MODELS = {"gemini": "gemini-3.8-flash", "claude": "claude-sonnet-5"}


def fill(data, total):
    """Runs of 50 claims, each on a source of its own, and every other one a draft. A third end up labelled."""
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
            sources.save(db, source, "")
            draft = (
                {"draft_id": runs.create_draft(db, "", str(number)), "version": 1, "draft_text": text}
                if number % 2
                else {}
            )
            run_id = runs.create(
                db,
                RunOptions(checkers=list(MODELS)),
                [source.hash],
                owner="",
                title=f"Run {number}",
                fingerprint=str(number),
                state="done",
                **draft,
            )
            cases.refresh(
                db, [_claim(db, generator, run_id, source, span, at) for at, span in enumerate(chosen)]
            )


def _claim(db, generator, run_id, source, span, position):
    quote, place = source.text[span.start : span.end], {"source_hash": source.hash, **span._asdict()}
    words = f"{quote} ({position})"
    case_id = cases.ensure(db, Claim(words), [source.hash], cases.Marks("", spot_check_rate=0.1))
    claim_id, reviews = claims.add(db, run_id, case_id, words), []
    for seat, (checker, model) in enumerate(MODELS.items()):
        verdict = generator.choices(list(Verdict), [5, 1, 2])[0]
        answer = {
            "verdict": verdict,
            "evidence_quote": quote,
            "explanation": "The source says so in these words.",
        }
        spans, attempts = [EvidenceSpan(source=0, **place)], [Attempt(at=now(), model=model)]
        reviews.append(
            Review(checker=checker, model=model, anchored=True, spans=spans, attempts=attempts, **answer)
        )
        claims.save_review(db, claim_id, seat, reviews[-1])
    agreed = Adjudication(Status.AGREEMENT, verdict)
    outcome = agreed if reviews[0].verdict == verdict else agreed.with_doubt(Trip(Reason.DISAGREEMENT))
    claims.save_adjudication(db, claim_id, outcome, reviews)
    if position % 3 == 0:
        given = {"verdict": verdict, "marks": [Mark(**place)], "judgements": list(map(Judgement.of, reviews))}
        cases.record(db, case_id, Decision(action=Action.CHOOSE, person="a", name="A", at=now(), **given))
    return case_id
