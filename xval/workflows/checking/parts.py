"""The step before a draft is checked: a model lists the separate claims in each compound sentence.

Every sentence is checked in its own words whatever happens here, so this step can add but never lose.
"""

from collections.abc import Sequence

from xval.checkers.contract import as_item
from xval.checkers.extraction import INSTRUCTIONS, extraction_exchange
from xval.checkers.gateway import Gateway
from xval.checkers.messages import digest
from xval.checkers.repair import obtain
from xval.checkers.roster import Checker
from xval.core.answer import Claim
from xval.core.limits import CLAIM_CHARACTERS, CLAIMS_PER_RUN
from xval.core.result import ClaimResult
from xval.core.runs import Author, Run
from xval.core.source import Span
from xval.store import answers, cases, claims, runs
from xval.store.database import Connection
from xval.workflows.threads import in_parallel
from xval.workflows.workspace import Workspace

SENTENCES_PER_REQUEST = 8
_MOST_PARTS = 8


def extractor_among(checkers: Sequence[Checker], author: Author) -> Checker | None:
    return next(
        (checker for checker in checkers if not checker.on_device and not checker.is_family_of(author)), None
    )


def case_marks(workspace: Workspace, run: Run) -> cases.Marks:
    options = run.options
    return cases.Marks(
        run.owner,
        options.high_risk,
        run.confidential,
        options.example,
        workspace.settings.spot_check_rate,
        options.mask_terms,
    )


def add_part(
    db: Connection,
    workspace: Workspace,
    run: Run,
    sentence: ClaimResult | None,
    text: str,
    **links: int | None,
) -> int:
    case_id = cases.ensure(db, Claim(text), run.source_hashes, case_marks(workspace, run))
    span = (
        Span(sentence.draft_span.start, sentence.draft_span.end) if sentence and sentence.draft_span else None
    )
    return claims.add(db, run.id, case_id, text, span, part_of=sentence.id if sentence else None, **links)


def extract_parts(workspace: Workspace, run: Run, gateway: Gateway, extractor: Checker | None) -> None:
    with workspace.database.read() as db:
        present = claims.of_run(db, run.id)
        earlier = [v for v in runs.versions(db, run.draft_id or 0) if v.id < run.id]
        previous = {c.claim: c.id for c in claims.of_run(db, earlier[-1].id) if c.part_of} if earlier else {}
    sentences = [claim for claim in present if claim.is_sentence]
    found = (
        _extracted(workspace, gateway, extractor, sentences) if extractor else {s.id: [] for s in sentences}
    )

    there = {(claim.part_of or claim.id, claim.claim) for claim in present}
    room, unsplit = CLAIMS_PER_RUN - len(present), len(sentences) - len(found)
    with workspace.database.write() as db:
        for sentence in sentences:
            texts = dict.fromkeys(gateway.renderer.masker.unmask(text) for text in found.get(sentence.id, []))
            usable = [
                text
                for text in texts
                if text and (sentence.id, text) not in there and len(text) <= CLAIM_CHARACTERS
            ]
            if len(usable) > min(room, _MOST_PARTS):
                unsplit += 1
            elif len(texts) > 1:
                room -= len(usable)
                for text in usable:
                    add_part(db, workspace, run, sentence, text, previous_id=previous.get(text))
        note = f"{unsplit} of the sentences could not be split into claims. Each is checked as a whole."
        runs.change(db, run.id, extracted=True, notes=run.notes + [note] * bool(unsplit))


def _extracted(
    workspace: Workspace, gateway: Gateway, extractor: Checker, sentences: list[ClaimResult]
) -> dict[int, list[str]]:
    asked = digest(extractor.spec, extractor.provider.endpoint, INSTRUCTIONS)
    keys = {
        s.id: digest(asked, gateway.renderer.as_json(as_item(Claim(s.claim, s.context)))) for s in sentences
    }
    with workspace.database.read() as db:
        known = answers.find(db, keys.values())

    def ask(group: list[ClaimResult]) -> None:
        numbered = {id: Claim(sentence.claim, sentence.context) for id, sentence in enumerate(group, 1)}
        for outcomes in obtain(gateway, extractor, extraction_exchange(numbered), list(numbered)):
            with workspace.database.write() as db:
                for id, outcome in outcomes.items():
                    if outcome.value:
                        key = keys[group[id - 1].id]
                        known[key] = outcome.value.claims
                        answers.keep(db, key, group[id - 1].case_id, known[key])

    new = [sentence for sentence in sentences if keys[sentence.id] not in known]
    groups = [new[at : at + SENTENCES_PER_REQUEST] for at in range(0, len(new), SENTENCES_PER_REQUEST)]
    in_parallel(ask, groups, extractor.concurrency)
    return {id: known[key] for id, key in keys.items() if key in known}
