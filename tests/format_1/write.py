"""Wrote xval.sql and expected.json. It runs against the release with format 1, and not against this code:

    git worktree add ../format-1 7708594 && cd ../format-1 && PYTHONPATH=. python ../xval/tests/format_1/write.py

The providers and the on-device models are simulated.
"""

import json
import os
import sqlite3
import tempfile
from pathlib import Path
from types import SimpleNamespace

from xval.core.answer import Answer
from xval.core.decisions import Action, Mark

import xval
from tests.standin import StandIn, literal_judge
from tests.support import (
    ALSO_TRUE,
    FALSE,
    SOURCE,
    TRUE,
    UNKNOWN,
    act,
    decide,
    finished,
    numbered,
    workspace_of,
)
from xval.checkers import ondevice
from xval.store import questions, runs
from xval.workflows.checking import results
from xval.workflows.dataset import exporting, importing
from xval.workflows.reviewing import deciding, drafts
from xval.workflows.reviewing.desk import lane_sizes, open_desk
from xval.workflows.upkeep import preferences

standin, home = StandIn(), Path(tempfile.mkdtemp())
os.environ.update(
    standin.environment, XVAL_HOME=str(home), XVAL_SPOT_CHECK_RATE="0", XVAL_MASTER_KEY="format 1"
)
ondevice.installed = lambda: True
ondevice.judge = lambda _, claims, texts, __: (
    (at, Answer(**literal_judge(SimpleNamespace(source=" ".join(texts)), claim.text)))
    for at, claim in enumerate(claims)
)
os.environ["XVAL_USER"] = "Writer"

# A list with every kind of decision
depot = " ".join(numbered(12))
listed = xval.check(
    xval.Source(depot, name="depot.txt", title="The depot"), numbered(12), mask_terms=["Roe"]
).claims
decide(
    "A", listed[0], "supported", "Plain.", marks=(Mark(source_hash=xval.Source(depot).hash, start=4, end=9),)
)
decide("B", listed[0], "supported", "Agreed.")
for name, verdict in [("A", "supported"), ("B", "contradicted")]:
    decide(name, listed[1], verdict)
    decide(name, listed[2], verdict)
decide("Expert", listed[2], "not_enough_information", "판정합니다.", ruling=True)
act("A", listed[3], Action.REFER, "Please look.")
act("A", listed[4], Action.WAIVE, "Common knowledge.")
deciding.undo(workspace_of("A"), decide("A", listed[5], "contradicted").saved)
decide("A", listed[6], "contradicted")
act("B", listed[6], Action.REOPEN)
decide("B", listed[6], "supported")
deciding.approve_in_bulk(workspace_of("A"), [listed[7].case_id])
deciding.mark_high_risk(workspace_of("A"), open_desk(workspace_of("A"), listed[8].case_id), True)
decide("A", listed[9], "supported")
act("A", listed[9], Action.SECOND_OPINION)
act("A", listed[10], Action.REFER)
decide("Expert", listed[10], "supported", ruling=True)
xval.check(depot, numbered(12)[3:5])

# A draft in three versions, with split claims, an added claim, a removal and a sign-off
standin.extract = lambda sentence: [ALSO_TRUE, UNKNOWN] if sentence == TRUE else []
first = xval.check_draft(SOURCE, f"{TRUE} {FALSE}", name="story")
decide("A", first.claims[1], "supported", "A split claim.")
act("A", first.claims[2], Action.WAIVE, "A waived split claim.")
act("A", first.claims[3], Action.REFER)
fixed = f"{TRUE} {FALSE.replace('900', '450')}\n\nThe ferry to Oakley sank."
second = xval.check_draft(SOURCE, fixed, name="story")
decide("B", second.claims[3], "supported")
act("B", second.claims[4], Action.REMOVE, "Cut in the layout.")
third = xval.check_draft([SOURCE, "An annex."], fixed, name="story")
drafts.add_claim(workspace_of("Writer"), third.run_id, "Tolls ended after the flood.", third.claims[3])
finished(third.run_id)
drafts.sign_off(workspace_of("Chief"), third.run_id)

# A rejected split claim, two void sign-offs, and pages that someone read
standin.extract = lambda sentence: ["Tolls ended.", "There was a flood."] if "flood" in sentence else []
decide(
    "A",
    xval.check_draft(SOURCE, "Tolls ended after the flood.", name="tolls").claims[2],
    "contradicted",
    "No.",
)
for name in ("reopened", "extended"):
    void = xval.check_draft(f"{SOURCE} It was {name}.", ALSO_TRUE, name=name)
    drafts.sign_off(workspace_of("Chief"), void.run_id)
    if name == "reopened":
        act("A", void.claims[0], Action.REOPEN)
        decide("A", void.claims[0], "supported")
    else:
        drafts.add_claim(workspace_of("Writer"), void.run_id, TRUE)
        finished(void.run_id)
scan = xval.check(xval.Source(f"{TRUE} A scan.", page_starts=(0, 500), unread_pages=(2,)), [TRUE])
results.vouch_for_unread(workspace_of("A"), scan.run_id)

# Confidential work: a list with a shared claim, and a draft as the page marked it
memo = "Zebulon took the money in cash. Zebulon left town."
secret = xval.check(memo, ["Zebulon took the money in cash.", "Zebulon left town."], confidential=True).claims
decide("Writer", secret[0], "supported", "A secret note.")
act("Writer", secret[1], Action.REFER, share_with="Expert")
xval.check_draft(
    "The Quillon ledger lists two payments.", xval.Source("Quillon paid twice.", confidential=True)
)

# A mark that was taken off in the second version, and waived lists whose checkers were named
for sources, high_risk in [([f"{SOURCE} Risky."], True), ([f"{SOURCE} Risky.", "An annex."], False)]:
    risky = xval.check_draft(sources, ALSO_TRUE, name="risky").claims[0]
    deciding.mark_high_risk(workspace_of("A"), open_desk(workspace_of("A"), risky.case_id), high_risk)
for checkers in ("gemini,claude", "openai,claude"):
    act("A", xval.check(f"{SOURCE} By {checkers}.", [UNKNOWN], checkers=checkers).claims[0], Action.WAIVE)

# One claim, checked openly by two people and then in confidence by the second
for name in ("Early", "Marker"):
    os.environ["XVAL_USER"] = name
    both = xval.check_draft("Yarrow paid twice. Yarrow left.", "Yarrow paid twice.", name="open")
    if name == "Early":
        decide(name, both.claims[0], "supported", "An early note.")
drafts.sign_off(workspace_of("Chief"), both.run_id)
marked = xval.check("Yarrow paid twice. Yarrow left.", ["Yarrow paid twice."], confidential=True)
decide("Marker", marked.claims[0], "supported", "The informant is the driver.")
os.environ["XVAL_USER"] = "Writer"

row = {
    "source": "가 원문입니다.",
    "claim": "주장",
    "label": "nei",
    "reviewer": "C",
    "decided_at": "2026-05-01",
}
importing.import_bytes(workspace_of("Writer"), "x.jsonl", json.dumps(row).encode())
preferences.save_key(workspace_of("Writer"), "openai", "a-saved-test-key")
preferences.save_settings(workspace_of("Writer"), {"monthly_limit": 75})

writer = workspace_of("Writer")
with writer.database.write() as db:
    questions.save_stop(
        db, questions.add_or_resume(db, writer.person, "Why?", questions.AskOptions()), "It stopped."
    )
    states = [
        drafts.state_of(db, runs.load(db, id))
        for (id,) in db.execute("SELECT id FROM runs WHERE owner = 'writer'").fetchall()
    ]
shown = {"claim", "final_verdict", "settled_by", "waived", "covered", "high_risk"}
expected = {
    "labels": [
        json.loads(line)
        for line in exporting.export_lines(writer, exporting.Selection(with_confidential=True), ".jsonl")
    ],
    "runs": {
        state.run.id: {
            "gate": state.result.gate,
            "signed_off": state.signed_off,
            "cost": state.result.usage.cost,
            "claims": [claim.model_dump(include=shown) for claim in state.result.claims],
        }
        for state in states
        if not state.run.superseded
    },
    "queues": lane_sizes(writer),
}
here = Path(__file__).parent
(here / "expected.json").write_text(json.dumps(expected, ensure_ascii=False) + "\n", encoding="utf-8")
dump = [*sqlite3.connect(home / "xval.db").iterdump(), "PRAGMA user_version = 1;"]
(here / "xval.sql").write_text("\n".join(dump) + "\n", encoding="utf-8")
