"""Finds out whether the database, text recognition, the keys and the model ids work, with one tiny request a key."""

from dataclasses import replace
from typing import NamedTuple

from xval.checkers import ondevice
from xval.checkers.contract import CONTRACT, review_exchange
from xval.checkers.providers import PROVIDERS
from xval.checkers.quotes import QuoteFinder
from xval.checkers.roster import HOW_TO_GET_CHECKERS, Checker, checker_named
from xval.core.cases import Claim
from xval.core.errors import XvalError
from xval.core.source import Excerpt, Source
from xval.core.verdicts import Failure
from xval.documents.scans import language_data
from xval.settings import variable_of
from xval.workflows.workspace import Workspace

_SAMPLE = "The bridge opened in May."
_SECONDS = 30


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
    checkers = [checker_named(name, workspace.settings, workspace.keys) for name in PROVIDERS]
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
    gateway = replace(
        workspace.gateway("doctor"), seconds=min(_SECONDS, workspace.settings.request_seconds), tries=1
    )
    finder = QuoteFinder([Source(_SAMPLE)], gateway.renderer)
    exchange = review_exchange(CONTRACT, finder, [Excerpt(0, 0, len(_SAMPLE))], {1: Claim(_SAMPLE)})
    try:
        reply, _ = gateway.send(checker, exchange.request([1]))
    except XvalError as error:
        return Diagnosis(checker.name, False, str(error))
    if not reply.problem:
        return Diagnosis(checker.name, True, f"{checker.model} answered.")
    failure, detail = reply.problem
    advice = {
        Failure.AUTHENTICATION: f"Check the key in {checker.provider.key_variable}, or in Settings.",
        Failure.UNKNOWN_MODEL: f"Check {checker.model} in {variable_of(f'{checker.name}_model')}, or in Settings.",
        Failure.CONNECTION: f"Check the network, and {checker.provider.url_variable} if it is set.",
        Failure.BAD_RESPONSE: f"Check for a proxy or a login page, and {checker.provider.url_variable} if it is set.",
    }
    return Diagnosis(
        checker.name, False, f"{failure.words}{detail and f' ({detail})'}. {advice.get(failure, '')}".strip()
    )
