"""Finds out whether the database, text recognition, the keys and the model ids work, with one claim for each key."""

from dataclasses import replace
from typing import NamedTuple

from xval.checkers import ondevice
from xval.checkers.contract import CONTRACT, review_exchange
from xval.checkers.messages import Problem
from xval.checkers.pace import pace_of
from xval.checkers.providers import PROVIDERS
from xval.checkers.quotes import QuoteFinder
from xval.checkers.repair import obtain
from xval.checkers.roster import HOW_TO_GET_CHECKERS, Checker, checker_named
from xval.core.cases import Claim
from xval.core.errors import XvalError
from xval.core.evidence.adjudication import Adjudicator
from xval.core.source import Excerpt, Source
from xval.core.translation import say, say_list, to_say
from xval.core.verdicts import Failure, Verdict
from xval.documents.scans import language_data
from xval.settings import listed, variable_of
from xval.workflows.engine.reviews import as_given, review_of
from xval.workflows.engine.tasks import Task
from xval.workflows.workspace import Workspace

_CLAIM = "The bridge carries 450 buses a day."
_SOURCE = f"Work on the harbour ended in May. {_CLAIM} It has no tolls."


_DATABASE, _ON_DEVICE, _RECOGNITION = to_say("database"), to_say("on-device"), to_say("text recognition")
_SIGNS = {
    True: to_say("{subject}: ok. {message}"),
    False: to_say("{subject}: PROBLEM. {message}"),
    None: to_say("{subject}: not set up. {message}"),
}
_ACCOUNT = to_say("The account's limits are at {console}.")
_ADVICE = {
    Failure.AUTHENTICATION: to_say("Check the key in {key_variable}, or in Settings."),
    Failure.UNKNOWN_MODEL: to_say("Check {model} in {model_variable}, or in Settings."),
    Failure.CONNECTION: to_say("Check the network, and {url_variable} if it is set."),
    Failure.BAD_RESPONSE: to_say("Check for a proxy or a login page, and {url_variable} if it is set."),
    Failure.SMALL_CONTEXT: to_say("Start its server with a larger context: see docs/providers.md."),
    Failure.RATE_LIMIT: to_say("A check would wait for its turn. The account's limits are at {console}."),
    Failure.DAILY_QUOTA: _ACCOUNT,
    Failure.NO_CREDIT: _ACCOUNT,
}


class Diagnosis(NamedTuple):
    subject: str
    ok: bool | None  # None where there is nothing to try
    message: str

    def __str__(self) -> str:
        return say(_SIGNS[self.ok], subject=say(self.subject), message=self.message)


def diagnose(workspace: Workspace) -> list[Diagnosis]:
    # A provider is tried with the models that the settings pair, or else with its default one.
    paired = [
        checker_named(spec, workspace.settings, workspace.keys)
        for spec in listed(workspace.settings.checkers)
    ]
    checkers = [
        checker
        for name in PROVIDERS
        for checker in [one for one in paired if one.name == name]
        or [checker_named(name, workspace.settings, workspace.keys)]
    ]
    return [
        _database(workspace),
        *(_try(workspace, checker) for checker in checkers),
        _on_device(has_keys=any(checker.key for checker in checkers)),
        _recognition(),
    ]


def _database(workspace: Workspace) -> Diagnosis:
    path = workspace.database.path
    if faults := workspace.database.faults():
        return Diagnosis(
            _DATABASE,
            False,
            say("{path} is damaged ({fault}). Restore a backup.", path=path, fault=faults[0]),
        )
    return Diagnosis(_DATABASE, True, say("{path} is sound and writable.", path=path))


def _on_device(*, has_keys: bool) -> Diagnosis:
    if ondevice.installed():
        return Diagnosis(_ON_DEVICE, True, say("Installed. The models download on first use."))
    if has_keys:
        return Diagnosis(_ON_DEVICE, None, say("Not installed. Confidential checks need it."))
    return Diagnosis(_ON_DEVICE, False, say(HOW_TO_GET_CHECKERS))


def _recognition() -> Diagnosis:
    if folder := language_data.folder():
        return Diagnosis(
            _RECOGNITION, True, say("English and Korean language data is in {folder}.", folder=folder)
        )
    return Diagnosis(_RECOGNITION, None, say(language_data.HOW_TO_GET))


def _try(workspace: Workspace, checker: Checker) -> Diagnosis:
    """The claim takes a check's whole path: the contract, repairs, anchoring and the ledger."""
    if not checker.key:
        advice = say(
            "No key. Set {variable}, or add one in Settings.", variable=checker.provider.key_variable
        )
        return Diagnosis(checker.name, None, advice)
    # The sample is nobody's secret, so a plan need not be known yet.
    gateway = replace(replace(workspace, visit_keys=None).gateway("doctor"), tries=1, pauses=False)
    finder = QuoteFinder([Source(_SOURCE)], gateway.renderer)
    task = Task(1, 0, Claim(_CLAIM), finder)
    exchange = review_exchange(CONTRACT, finder, [Excerpt(0, 0, len(_SOURCE))], {1: task.claim})
    try:
        (outcomes,) = obtain(gateway, checker, exchange, [1])
    except XvalError as error:
        return Diagnosis(checker.name, False, str(error))
    if (problem := outcomes[1].problem) and not outcomes[1].value:
        return Diagnosis(checker.name, False, _explained(checker, problem))
    review = review_of(task, checker, [as_given(outcomes[1])], "")
    found = Adjudicator(finder.sources, finder.facts, heed_doubts=False).adjudicate(task.claim, [review])
    model = review.model_served or checker.model
    if problem or review.verdict != Verdict.SUPPORTED or not all(figure.way for figure in found.figures):
        return Diagnosis(
            checker.name, False, say("{model} could not show that a plainly true claim is true.", model=model)
        )
    lines = [say("{model} checked a claim, and its quote and figure hold.", model=model)]
    if len(review.attempts) > 1:
        lines.append(say("Its first reply had to be repaired."))
    limits = [say(unit.message, limit=limit) for unit, limit in pace_of(checker).limits.items()]
    lines.append(say("Limits: {limits}.", limits=say_list(limits)) if limits else say("It named no limits."))
    if not workspace.plans.can_ask and (warning := workspace.plans.warning(checker)):
        lines.append(str(warning))
    return Diagnosis(checker.name, True, " ".join(lines))


def _explained(checker: Checker, problem: Problem) -> str:
    (failure, detail), provider = problem, checker.provider
    advice = say(
        _ADVICE.get(failure, ""),
        console=provider.console,
        key_variable=provider.key_variable,
        url_variable=provider.url_variable,
        model=checker.model,
        model_variable=variable_of(f"{checker.name}_model"),
    )
    return f"{failure.words}{detail and f' ({detail})'}. {advice}".strip()
