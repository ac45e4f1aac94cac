"""Two people act at random, often on screens that are out of date. What must always hold is checked at each step."""

import json
import random
import sqlite3
from contextlib import suppress
from dataclasses import dataclass, replace

import pytest

import xval
from tests.support import latest_views, workspace_of
from tests.test_dataset import exported
from xval.core.checks import Options
from xval.core.errors import InputError, NotAllowedError
from xval.core.history.log import Action, Means
from xval.core.verdicts import Queue, Verdict
from xval.store import checks, index, queue
from xval.workflows.checking import check
from xval.workflows.checking.preparation import prepare
from xval.workflows.checking.results import show_version, view_of
from xval.workflows.checking.runner import execute
from xval.workflows.checking.submission import Submission
from xval.workflows.reviewing import deciding, editing, excusing, inbox, overview, report, undoing, versions
from xval.workflows.reviewing.desk import Filter, open_case, open_claim
from xval.workflows.upkeep import deleting, library

PEOPLE = ("Editor A", "Expert B")
SENTENCES = [
    "The Harbour Bridge opened in 1998.",
    "The Harbour Bridge carries 450 buses.",
    "The Harbour Bridge carries 900 buses.",
    "It was closed for repairs.",
    "The Oakley Ferry sank at night.",
]
SOURCES = [
    f"{SENTENCES[0]} {SENTENCES[1]} A report. Its end.",
    f"{SENTENCES[0]} {SENTENCES[3]} The minutes. Their end.",
    f"{SENTENCES[4]} The Harbour Bridge carries 700 buses. A letter. Signed.",
]


def assert_index_is_as_rebuilt():
    def tables(db):
        return {
            name: list(map(tuple, db.execute(f"SELECT * FROM {name}")))
            for name in ("cases", "versions", "claims", "queue_sizes")
        }

    stored, copy = workspace_of("").database.connect(), sqlite3.connect(":memory:")
    stored.backup(copy)
    copy.row_factory = sqlite3.Row
    copy.executescript(
        """UPDATE cases SET queue = 'expert', urgency = 9, reasons = '?', viewers = '["?"]', not_for = '[]',
                            people = '', label = '?', decided_by = '?', scorecard = '?', calls = '?',
                            decided = '?', labellers = '?', language = '?', error_kind = '?',
                            precedence = -1, repeats = 1;
           UPDATE versions SET viewers = '["?"]';
           UPDATE claims SET scorecard = '?';
           UPDATE queue_sizes SET cases = -1"""
    )
    index.rebuild(copy)
    before = sqlite3.connect(":memory:")
    stored.backup(before)
    for db in (before, copy):
        db.execute("UPDATE cases SET stamp = 0")
    assert tables(before) == tables(copy)


@dataclass(frozen=True)
class Rejection:
    """Kept by the test itself, apart from all that xval derives."""

    gesture: str
    check_id: int
    words: str
    sources: frozenset
    person: str


class Newsroom:
    def __init__(self, seed, standin):
        self.chance, self.standin = random.Random(seed), standin
        self.screens = {name: [] for name in PEOPLE}  # each a version as it was when it was opened
        self.rejections = []

    def step(self):
        name = self.chance.choice(PEOPLE)
        actions = [
            self.start,
            self.look,
            self.look,
            self.edit,
            self.edit,
            self.change_sources,
            self.change_claim,
        ]
        actions += [self.decide] * 5 + [
            self.act,
            self.act,
            self.check_elsewhere,
            self.undo,
            self.sign_off,
            self.approve_all,
            self.delete,
        ]
        action = (
            self.chance.choice(actions) if self.screens[name] else self.chance.choice([self.start, self.look])
        )
        with suppress(InputError, NotAllowedError):
            action(workspace_of(name))

    # What people do

    def start(self, workspace):
        secret = self.chance.random() < 0.25
        sentences = self.chance.sample(SENTENCES, 2)
        texts = self.chance.sample(SOURCES, self.chance.randint(1, 2))
        if secret:
            sentences, texts = [self.secret(workspace)], [f"{self.secret(workspace)} A memo."]
        as_draft = self.chance.random() < 0.6
        self.submit(
            workspace,
            Submission(
                [xval.Source(text) for text in texts],
                [] if as_draft else sentences,
                xval.Source(" ".join(sentences)) if as_draft else None,
                Options(confidential=secret, high_risk=self.chance.random() < 0.15),
            ),
        )

    def look(self, workspace):
        if found := latest_views(workspace):
            self.screens[workspace.person.name].append(self.chance.choice(found))

    def edit(self, workspace):
        view = self.screen(workspace)
        content = editing.for_editing(workspace, view.version.id)[1]
        sentences = [claim.claim for claim in view.result.claims if claim.is_sentence or not content.draft]
        at, secret = self.chance.randrange(len(sentences) + 1), view.version.private_to == workspace.person.id
        new = self.secret(workspace) if secret else self.chance.choice(SENTENCES)
        sentences[at : at + self.chance.randint(0, 1)] = self.chance.choice([[new], [new], []])
        changes = {"draft": xval.Source(" ".join(sentences))} if content.draft else {"claims": sentences}
        self.submit(workspace, replace(content, added=None, **changes))

    def change_sources(self, workspace):
        content = editing.for_editing(workspace, self.screen(workspace).version.id)[1]
        if content.options.confidential:
            other = xval.Source(f"{self.secret(workspace)} More.")
        else:
            other = xval.Source(self.chance.choice(SOURCES))
        kept = [source for source in content.sources if source.hash != other.hash]
        self.submit(
            workspace, replace(content, sources=kept if len(kept) < len(content.sources) else [*kept, other])
        )

    def change_claim(self, workspace):
        desk = self.desk(workspace)
        words = self.secret(workspace) if desk.confidential else self.chance.choice(SENTENCES)
        receipt = self.chance.choice(
            [
                lambda: editing.remove_claim(workspace, desk, "Cut."),
                lambda: editing.reword_claim(workspace, desk, words),
                lambda: editing.add_claim(workspace, desk.state.facts.version_id, words, desk.claim),
            ]
        )()
        self.follow(workspace, receipt)

    def decide(self, workspace):
        desk, verdict = (
            self.desk(workspace),
            self.chance.choice([*Verdict, Verdict.SUPPORTED, Verdict.CONTRADICTED]),
        )
        as_expert = desk.may_rule and self.chance.random() < 0.5
        note = self.secret(workspace) if desk.confidential else ""
        if not deciding.decide(workspace, desk, verdict, note, as_expert=as_expert).saved:
            return
        # A ruling answers every rejection of those words, and a verdict its maker's own.
        rules = as_expert or desk.rules
        self.forget(lambda r: r.words == desk.claim.claim and (rules or r.person == workspace.person.id))
        if (
            verdict == Verdict.CONTRADICTED
            and not desk.state.facts.retired
            and (rules or not self.ever_ruled(desk))
        ):
            gesture = undoing.last_undoable(workspace).gesture
            sources = frozenset(desk.sources)
            self.rejections.append(
                Rejection(gesture, desk.state.facts.check_id, desk.claim.claim, sources, workspace.person.id)
            )

    def act(self, workspace):
        desk = self.desk(workspace)
        actions = [
            Action.WAIVE,
            Action.WAIVE,
            Action.REFER,
            Action.REOPEN,
            Action.HIGH_RISK,
            Action.NOT_HIGH_RISK,
        ]
        action = self.chance.choice([*actions, Action.NOTE, Action.SECOND_OPINION, Action.ASK_BACK])
        receipt = deciding.act(
            workspace, desk, action, self.secret(workspace) if desk.confidential else "Why."
        )
        if receipt.saved and action == Action.REOPEN:
            self.forget(lambda rejection: rejection.words == desk.claim.claim)
        if receipt.saved and action == Action.WAIVE:
            self.forget_own(workspace, desk)
        if desk.renewable and not desk.renewable.verdict and deciding.renew(workspace, desk).saved:
            self.forget_own(workspace, desk)

    def check_elsewhere(self, workspace):
        desk = self.desk(workspace)
        note = self.secret(workspace) if desk.confidential else self.chance.choice(SENTENCES)
        record = self.chance.choice([[], [xval.Source(f"{note} So they said in a call.")]])
        receipt = excusing.check_elsewhere(workspace, [desk], Means.CALL, note, *record)
        if receipt.saved:
            self.forget_own(workspace, desk)
        self.follow(workspace, receipt)

    def undo(self, workspace):
        where = self.chance.choice([None, self.screen(workspace).version.check_id])
        if step := undoing.last_undoable(workspace, where):
            self.follow(workspace, undoing.undo(workspace, step))
            self.forget(lambda rejection: rejection.gesture == step.gesture)

    def sign_off(self, workspace):
        versions.sign_off(workspace, self.screen(workspace).version.id)

    def approve_all(self, workspace):
        deciding.approve_in_bulk(workspace, deciding.agreed_cases(workspace, Filter()))

    def delete(self, workspace):
        if self.chance.random() < 0.5 and (found := deleting.deletable_sources(workspace)):
            hash = self.chance.choice(sorted(source.hash for source in found))
            assert deleting.delete_sources(workspace, [hash])
            self.forget(lambda rejection: hash in rejection.sources)

    def secret(self, workspace):
        return f"The Secret{workspace.person.name[-1]} Fund paid {self.chance.choice(['Roe', 'Doe', 'Poe'])}."

    def screen(self, workspace):
        return self.chance.choice(self.screens[workspace.person.name][-3:])

    def desk(self, workspace):
        view = self.screen(workspace)
        state = self.chance.choice(view.states)
        if self.chance.random() < 0.3:
            return open_case(workspace, state.case.id)
        return open_claim(workspace, view.version, state)

    def submit(self, workspace, submission):
        result = check.check(workspace, prepare(workspace, submission))
        self.screens[workspace.person.name].append(show_version(workspace, result.run_id))

    def follow(self, workspace, receipt):
        if receipt.version_id:
            execute(workspace, receipt.version_id)
            self.screens[workspace.person.name].append(show_version(workspace, receipt.version_id))

    def forget(self, answered):
        self.rejections = [rejection for rejection in self.rejections if not answered(rejection)]

    def forget_own(self, workspace, desk):
        """A person may let stand what they themselves rejected."""
        self.forget(lambda r: (r.words, r.person) == (desk.claim.claim, workspace.person.id))

    def ever_ruled(self, desk):
        """A vote does not outrank a ruling, so the test does not count one on words that were ever ruled on."""
        with workspace_of("").database.read() as db:
            sql = "SELECT 1 FROM steps JOIN cases ON cases.id = case_id WHERE action = 'expert_ruling' AND claim = ?"
            return bool(db.execute(sql, [desk.claim.claim]).fetchone())

    # What must hold

    def verify(self):
        assert_index_is_as_rebuilt()
        assert "Secret" not in json.dumps([call.body for call in self.standin.calls])
        for name, other in (PEOPLE, PEOPLE[::-1]):
            workspace = workspace_of(name)
            views = latest_views(workspace)
            with workspace.database.read() as db:
                queued = {kind: queue.matching(db, workspace.person, Filter(kind), -1) for kind in Queue}
            for view in views:
                self.verify_gate(view)
                for claim in view.result.claims:
                    if not claim.cleared and claim.final_verdict is None and not view.version.superseded:
                        assert claim.case_id in queued[Queue.WAITING] + queued[Queue.EXPERT]
            desks = [open_case(workspace, id) for ids in queued.values() for id in ids]
            shown = [(view.version, view.result) for view in views] + library.stored_sources(workspace)
            shown += [(desk.claim, desk.state.history, desk.rejected_elsewhere) for desk in desks]
            shown += [
                (item.step, item.desk.claim)
                for item in inbox.items(workspace) + inbox.for_any_expert(workspace)
            ]
            shown += (rows := overview.list_checks(workspace, overview.Wanted(), 100))
            assert [row.summary for row in rows] == [view.summary for view in views]
            self.verify_screens_catch_up(workspace)
            shown += [report.report_html(workspace, view.version.id) for view in views[:1]]
            assert (
                f"Secret{other[-1]}" not in str(shown) + exported(name=name, with_confidential=True).decode()
            )

    def verify_screens_catch_up(self, workspace):
        """Reading only what has changed since a screen was drawn gives the same as reading it all."""
        with workspace.database.read() as db:
            for screen in self.screens[workspace.person.name][-3:]:
                for id in checks.visible_among(db, [screen.version.id], workspace.person):
                    version = checks.unguarded(db, id)
                    caught_up, afresh = view_of(db, version, earlier=screen), view_of(db, version)
                    assert (caught_up.result, caught_up.revision) == (afresh.result, afresh.revision)

    def verify_gate(self, view):
        for rejection in self.rejections:
            for claim in view.result.claims:
                if (claim.claim, view.version.check_id) == (
                    rejection.words,
                    rejection.check_id,
                ) and claim.cleared:
                    # Only a person who read the same words later, as another claim, may differ.
                    reading = view.states[view.result.claims.index(claim)].standing.last_reading
                    assert reading and sum(other.claim == claim.claim for other in view.result.claims) > 1
        assert not view.signed_off or view.result.gate == "pass"


@pytest.mark.parametrize("seed", range(8))
def test_nothing_is_lost_cleared_or_leaked_whatever_two_people_do(standin, local, seed):
    newsroom = Newsroom(seed, standin)
    for _ in range(60):
        newsroom.step()
        newsroom.verify()
    with workspace_of("").database.read() as db:
        assert (
            db.execute("SELECT seq FROM sqlite_sequence WHERE name = 'steps'").fetchone()[0] > 5
            and standin.calls
        )
