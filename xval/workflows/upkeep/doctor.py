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
from xval.core.adjudication import Adjudicator
from xval.core.cases import Claim
from xval.core.errors import XvalError
from xval.core.source import Excerpt, Source
from xval.core.verdicts import Failure, Verdict
from xval.documents.scans import language_data
from xval.settings import listed, variable_of
from xval.workflows.engine.reviews import as_given, review_of
from xval.workflows.engine.tasks import Task
from xval.workflows.workspace import Workspace

_CLAIM = "The bridge carries 450 buses a day."
_SOURCE = f"Work on the harbour ended in May. {_CLAIM} It has no tolls."


class Diagnosis(NamedTuple):
    subject: str
    ok: bool | None  # None where there is nothing to try
    message: str

    def __str__(self) -> str:
        sign = {True: "ok", False: "PROBLEM", None: "not set up"}[self.ok]
        return f"{self.subject}: {sign}. {self.message}"


def diagnose(workspace: Workspace) -> list[Diagnosis]:
    faults = workspace.database.faults()
    damaged = f"{workspace.database.path} is damaged ({faults[0]}). Restore a backup." if faults else ""
    diagnoses = [
        Diagnosis("database", not faults, damaged or f"{workspace.database.path} is sound and writable.")
    ]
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
    for checker in checkers:
        no_key = Diagnosis(
            checker.name, None, f"No key. Set {checker.provider.key_variable}, or add one in Settings."
        )
        diagnoses.append(_try(workspace, checker) if checker.key else no_key)
    if ondevice.installed():
        diagnoses.append(Diagnosis("on-device", True, "Installed. The models download on first use."))
    elif any(checker.key for checker in checkers):
        diagnoses.append(Diagnosis("on-device", None, "Not installed. Confidential checks need it."))
    else:
        diagnoses.append(Diagnosis("on-device", False, HOW_TO_GET_CHECKERS))
    folder = language_data.folder()
    ocr = f"English and Korean language data is in {folder}." if folder else language_data.HOW_TO_GET
    return [*diagnoses, Diagnosis("text recognition", True if folder else None, ocr)]


def _try(workspace: Workspace, checker: Checker) -> Diagnosis:
    """The claim takes a check's whole path: the contract, repairs, anchoring and the ledger."""
    # The sample is nobody's secret, so a plan need not be known yet.
    gateway = replace(replace(workspace, visit_keys=None).gateway("doctor"), tries=1, pauses=False)
    finder = QuoteFinder([Source(_SOURCE)], gateway.renderer)
    task = Task(1, 0, Claim(_CLAIM), finder)
    exchange = review_exchange(CONTRACT, finder, [Excerpt(0, 0, len(_SOURCE))], {1: task.claim})
    try:
        (outcomes,) = obtain(gateway, checker, exchange, [1])
    except XvalError as error:
        return Diagnosis(checker.name, False, str(error))
    if problem := outcomes[1].problem:
        return Diagnosis(checker.name, False, _explained(checker, problem))
    review = review_of(task, checker, [as_given(outcomes[1])], "")
    found = Adjudicator(finder.sources, finder.facts, heed_doubts=False).adjudicate(task.claim, [review])
    model = review.model_served or checker.model
    if review.verdict != Verdict.SUPPORTED or not all(figure.way for figure in found.figures):
        return Diagnosis(checker.name, False, f"{model} could not show that a plainly true claim is true.")
    lines = [f"{model} checked a claim, and its quote and figure hold."]
    if len(review.attempts) > 1:
        lines.append("Its first reply had to be repaired.")
    limits = ", ".join(f"{amount:,} {unit}" for unit, amount in pace_of(checker).limits.items())
    lines.append(f"Limits: {limits}." if limits else "It named no limits.")
    if not workspace.plans.can_ask and (warning := workspace.plans.warning(checker)):
        lines.append(str(warning))
    return Diagnosis(checker.name, True, " ".join(lines))


def _explained(checker: Checker, problem: Problem) -> str:
    (failure, detail), provider = problem, checker.provider
    account = f"The account's limits are at {provider.console}."
    advice = {
        Failure.AUTHENTICATION: f"Check the key in {provider.key_variable}, or in Settings.",
        Failure.UNKNOWN_MODEL: f"Check {checker.model} in {variable_of(f'{checker.name}_model')}, or in Settings.",
        Failure.CONNECTION: f"Check the network, and {provider.url_variable} if it is set.",
        Failure.BAD_RESPONSE: f"Check for a proxy or a login page, and {provider.url_variable} if it is set.",
        Failure.SMALL_CONTEXT: "Start its server with a larger context: see docs/providers.md.",
        Failure.RATE_LIMIT: f"A check would wait for its turn. {account}",
        Failure.DAILY_QUOTA: account,
        Failure.NO_CREDIT: account,
    }
    return f"{failure.words}{detail and f' ({detail})'}. {advice.get(failure, '')}".strip()
