"""The report's audit trail: a row for each claim with its evidence and decisions, and what was corrected."""

from collections.abc import Iterator

from xval.core.cases import tidy
from xval.core.history.log import Step
from xval.core.history.settlement import ClaimState
from xval.core.history.states import State, state_of
from xval.core.ledger.lines import in_words
from xval.core.ledger.models import Way
from xval.core.places import place_of
from xval.core.queries.findings import Queries
from xval.core.result import ClaimResult
from xval.core.source import merged
from xval.core.text.markup import by_source, differences, escape, marked_claim, table
from xval.core.translation import say
from xval.core.verdicts import Reason, Status
from xval.store import checks, claims
from xval.workflows.checking.results import View
from xval.workflows.workspace import Workspace


def tagged(tag: str, words: str) -> str:
    return f"<{tag}>{escape(words)}</{tag}>"


class Trail:
    def __init__(self, workspace: Workspace, view: View) -> None:
        with workspace.database.read() as db:
            versions = checks.versions(db, view.version.check_id, workspace.person)
            self._first = {entry.id: entry.claim.text for entry in claims.entries(db, versions[0].id)}
        self._view, self._first_number = view, versions[0].number
        self._numbers = {version.id: version.number for version in versions}

    def corrections(self) -> str:
        """What has been reworded, taken out or added since the check began. Empty if nothing has."""
        now = {claim.id: claim.claim for claim in self._view.result.claims}
        pairs = ((then, now.get(id or 0, "")) for id, then in self._first.items())
        rows = [
            [differences(then, words), differences(words, then)]
            if words
            else [escape(then), escape(say("Taken out."))]
            for then, words in pairs
            if tidy(then) != tidy(words)
        ]
        rows += [
            [escape(say("Not there.")), escape(words)] for id, words in now.items() if id not in self._first
        ]
        header = [say("Version {number}", number=self._first_number), say("Now")]
        return tagged("h2", say("Corrections")) + table(header, rows) if rows else ""

    def table(self, queries: Queries) -> str:
        findings = {query.state.claim.id: query.number for query in queries.asked}
        present = {state_of(claim) for claim in self._view.result.claims}
        legend = [f"{state.sign} {state.words}." for state in State if state in present]
        legend.append(say("Where a row names no checker, both agreed. A number in brackets is a source's."))
        rows = "".join(self._row(state, findings.get(state.claim.id)) for state in self._view.states)
        return f'<p class="minor">{escape(" ".join(legend))}</p><table class="trail">{rows}</table>'

    def _row(self, settled: ClaimState, finding: int | None) -> str:
        claim, state = settled.claim, state_of(settled.claim)
        remarks = [say("Finding {number}.", number=finding) if finding else "", *self._remarks(claim)]
        minor = (f'<span class="minor">{escape(remark)}</span>' for remark in remarks if remark)
        shown = " · ".join([*self._evidence(settled), *minor])
        steps = "".join(f"<p>{escape(self._step(settled, step))}</p>" for step in settled.history)
        return (
            f'<tr class="{state}"><th title="{escape(state.words)}">{state.sign}</th>'
            f"<td>{marked_claim(claim, claim.claim)}</td>"
            f"<td>{shown}{steps}</td></tr>"
        )

    def _evidence(self, settled: ClaimState) -> Iterator[str]:
        """Words that both checkers quoted stand once."""
        sources = self._view.sources
        quoted = [
            span for review in settled.claim.reviews for span in review.spans + review.conflicting_spans
        ]
        quoted += [mark for vote in settled.standing.counted if vote.marked_by_person for mark in vote.marks]
        for hash, excerpts in by_source(each for each in quoted if each.source_hash in sources).items():
            source, number = sources[hash], list(sources).index(hash) + 1
            for start, end in merged(excerpt.span for excerpt in excerpts):
                place = escape(f"[{number}] {place_of(source, start)}")
                yield f'“{escape(source.text[start:end])}” <span class="place">{place}</span>'

    def _remarks(self, claim: ClaimResult) -> Iterator[str]:
        if claim.part_of:
            yield say("Added under a sentence.")
        for reason, words in zip(claim.reasons, claim.reasons_in_words, strict=True):
            yield reason.words if reason == Reason.DOUBT else words  # a doubt is in a model's words
        yield from (in_words(figure) for figure in claim.figures if figure.way != Way.PRINTED)
        if printed := [figure.written for figure in claim.figures if figure.way == Way.PRINTED]:
            yield say("As printed: {figures}", figures=", ".join(printed))
        for cite in claim.cites:
            if cite.source is None:
                yield say("Cites {citation}, unread", citation=cite.label)
            else:
                yield say("Cites [{number}]", number=cite.source + 1)
        agreed = claim.status == Status.AGREEMENT and claim.reviews[0].verdict == claim.final_verdict
        if claim.vouched_for or not (agreed or claim.set_aside):
            yield from (f"{review.checker}: {review.outcome_in_words}" for review in claim.reviews)

    def _step(self, settled: ClaimState, step: Step) -> str:
        words, version = settled.step_in_words(step), self._view.version
        holds = step in settled.standing.counted or step == settled.standing.waiver
        if not holds or step.version_id in (None, version.id):
            return words
        if number := self._numbers.get(step.version_id or 0):
            return f"{say('Carried over from version {number}.', number=number)} {words}"
        return (
            words
            if step.check_id == version.check_id
            else f"{say('Carried over from another check.')} {words}"
        )
